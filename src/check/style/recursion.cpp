// Shapes of recursion that the canonical form bans.
#include "base/components.h"
#include "check/style/rules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace sigilc::style {
namespace {

using namespace syntax;
using llvm::dyn_cast;

/// `n` if the expression is `n-1`, `n-2` and so on; else empty.
llvm::StringRef reducedName(const Expr& expr) {
  const auto* chain = dyn_cast<ChainExpr>(&expr);
  if (chain == nullptr || chain->links.size() != 1 || chain->links.front().op != BinaryOp::Subtract) {
    return "";
  }
  const auto* amount = dyn_cast<LiteralExpr>(chain->links.front().operand);
  const bool isPositive = amount != nullptr && amount->value.kind == LiteralKind::Int && amount->value.integer > 0;
  return isPositive ? bareName(*chain->first) : "";
}

bool combinesSiblings(BinaryOp op) {
  return op == BinaryOp::Add || op == BinaryOp::Multiply || op == BinaryOp::And || op == BinaryOp::Or ||
         op == BinaryOp::Append || op == BinaryOp::ListAppend;
}

/// Finds sibling self-calls that differ only in how far they reduce one name.
class BranchFinder {
public:
  BranchFinder(const FunctionDecl& function, const SourceFile& source) : function_(function), source_(source) {}

  bool branches(const ChainExpr& chain) {
    shapes_.clear();
    found_ = false;
    collect(chain);
    return found_;
  }

private:
  void collect(const Expr& expr) {
    if (const auto* chain = dyn_cast<ChainExpr>(&expr)) {
      collect(*chain->first);
      for (const ChainLink& link : chain->links) {
        if (combinesSiblings(link.op)) {
          collect(*link.operand);
        } else {
          shapes_.clear();
        }
      }
    } else if (const CallExpr* call = asCallTo(expr, function_.name.text)) {
      std::string shape;
      unsigned reductions = 0;
      for (const Expr* argument : call->arguments) {
        const llvm::StringRef reduced = reducedName(*argument);
        reductions += reduced.empty() ? 0 : 1;
        shape += reduced.empty() ? source_.text(argument->range).str() + ',' : reduced.str() + "-,";
      }
      found_ |= reductions == 1 && ++shapes_[shape] > 1;
    }
  }

  const FunctionDecl& function_;
  const SourceFile& source_;
  llvm::StringMap<unsigned> shapes_;
  bool found_ = false;
};

bool skipsListPatterns(const FunctionDecl& function) {
  const List<Parameter> parameters = function.signature.parameters;
  const auto* match = dyn_cast<MatchExpr>(function.body);
  return parameters.size() == 1 && llvm::isa<ListType>(parameters.front().type) && match != nullptr &&
         llvm::none_of(match->arms, [](const MatchArm& arm) {
           const auto* list = dyn_cast<ListPattern>(arm.pattern);
           return llvm::isa<ConstructorPattern>(arm.pattern) ||
                  (list != nullptr && (!list->elements.empty() || list->rest != nullptr));
         });
}

void checkSelfRecursion(const FunctionDecl& function, const SourceFile& source, Diagnostics& diagnostics) {
  const Name& name = function.name;
  if (llvm::isa<FunctionType>(function.signature.result)) {
    diagnostics
        .error(Code::RecursionReturnsFunction, name.range, "`" + name.text + "` calls itself and returns a function")
        .help("pass the state as a parameter, and return the value itself");
  }
  if (skipsListPatterns(function)) {
    diagnostics
        .error(Code::NonStructuralRecursion, name.range, "`" + name.text + "` recurses without taking its list apart")
        .help("match on `[]` and `[first,.rest]`");
  }
  const bool isClone = reportListHelperClone(function, diagnostics);
  BranchFinder finder(function, source);
  const ChainExpr* branching = nullptr;
  walk(*function.body, {.expr = [&](const Expr& expr) {
    const auto* chain = dyn_cast<ChainExpr>(&expr);
    if (chain == nullptr) {
      return;
    }
    if (branching == nullptr && finder.branches(*chain)) {
      branching = chain;
    }
    if (!isClone && chain->links.front().op == BinaryOp::ListAppend && asCallTo(*chain->first, name.text)) {
      diagnostics.error(Code::AppendToRecursion, chain->first->range, "`" + name.text + "` appends to its own result")
          .help("build the list in an accumulator parameter");
    }
  }});
  if (branching != nullptr) {
    diagnostics
        .error(Code::BranchingRecursion, branching->range, "`" + name.text + "` calls itself twice over the same range")
        .help("carry the running values in the parameters of a helper that calls itself once");
  }
}

void reportCircle(const File& file, llvm::ArrayRef<unsigned> members, Diagnostics& diagnostics) {
  const auto names = llvm::map_range(members, [&](unsigned index) { return file.decls[index]->name.text; });
  diagnostics
      .error(Code::MutualRecursion, file.decls[members.front()]->name.range,
             "these functions call each other: `" + llvm::join(names, "`, `") + "`")
      .help("merge them into one, with a parameter for the state");
}

} // namespace

void checkRecursion(const File& file, Diagnostics& diagnostics) {
  llvm::StringMap<unsigned> functions;
  for (unsigned index = 0; index < file.decls.size(); ++index) {
    if (llvm::isa<FunctionDecl>(file.decls[index])) {
      functions[file.decls[index]->name.text] = index;
    }
  }
  Adjacency callees(file.decls.size());
  for (const auto& entry : functions) {
    const unsigned caller = entry.second;
    const auto& function = *llvm::cast<FunctionDecl>(file.decls[caller]);
    const auto noteCall = [&](const Expr& expr) {
      const auto* call = dyn_cast<CallExpr>(&expr);
      if (const auto callee = call != nullptr ? functions.find(bareName(*call->callee)) : functions.end();
          callee != functions.end()) {
        callees[caller].push_back(callee->second);
      }
    };
    walk(*function.body, {.expr = noteCall});
    if (llvm::is_contained(callees[caller], caller)) {
      checkSelfRecursion(function, *file.source, diagnostics);
    }
  }
  for (const Component& component : findComponents(callees)) {
    if (component.nodes.size() > 1) {
      reportCircle(file, component.nodes, diagnostics);
    }
  }
}

} // namespace sigilc::style
