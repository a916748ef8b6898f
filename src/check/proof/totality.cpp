#include "check/proof/totality.h"

#include "check/proof/structural.h"
#include "check/solver.h"

namespace sigilc::check {
namespace {

void forEachExprOutsideMeasureFragment(const Function& function, llvm::function_ref<void(const Expr&)> visit) {
  for (const Expr* component : function.contract.measure) {
    forEachExprWhile(*component, [&](const Expr& expr) {
      const auto* binary = llvm::dyn_cast<BinaryExpr>(&expr);
      const bool isAllowed =
          binary ? binary->op == BinaryOperator::Add || binary->op == BinaryOperator::Subtract
                 : llvm::isa<LiteralExpr, LocalExpr, ConstantExpr, FieldExpr, UnaryExpr, AscribeExpr>(expr);
      if (!isAllowed) {
        visit(expr);
      }
      return isAllowed;
    });
  }
}

/// Visits the declarations in a type, with whether a function's parameter encloses them.
void forEachNamedDeclaration(const Type* type, bool isInParameter,
                             llvm::function_ref<void(const TypeDecl&, bool)> visit) {
  if (type->decl) {
    visit(*type->decl, isInParameter);
  }
  for (auto [index, part] : llvm::enumerate(type->parts)) {
    forEachNamedDeclaration(part, isInParameter || varianceOf(type, index) != Variance::Covariant, visit);
  }
}

/// By index: a declaration that holds a function of itself, as `t F=F(λ(F)=>Int)` does, if this one is or names one.
/// Applying such a function to itself loops without any recursive call.
std::vector<const TypeDecl*> findSelfApplicableTypes(const Program& program) {
  Adjacency named(program.typeDecls.size());
  Adjacency inParameters(program.typeDecls.size());
  for (const TypeDecl* decl : program.typeDecls) {
    for (const Type* part : contentsOf(*decl)) {
      forEachNamedDeclaration(part, false, [&](const TypeDecl& inner, bool isInParameter) {
        named[decl->index].push_back(inner.index);
        if (isInParameter) {
          inParameters[decl->index].push_back(inner.index);
        }
      });
    }
  }
  std::vector<const TypeDecl*> result(program.typeDecls.size());
  for (const Component& component : findComponents(named)) {
    const TypeDecl* found = nullptr;
    for (unsigned member : component.nodes) {
      for (unsigned inner : named[member]) {
        found = found ? found : result[inner];
      }
      if (llvm::any_of(inParameters[member],
                       [&](unsigned inner) { return llvm::binary_search(component.nodes, inner); })) {
        found = program.typeDecls[member];
      }
    }
    for (unsigned member : component.nodes) {
      result[member] = found;
    }
  }
  return result;
}

class TotalityChecker {
public:
  explicit TotalityChecker(Context& context)
      : context_(context), references_(context.getReferences()),
        selfApplicable_(findSelfApplicableTypes(context.program)),
        hasSelfApplicable_(llvm::any_of(selfApplicable_, std::identity())), mayLoop_(references_.size()) {
    // Channels can tie a function to itself too.
    const std::vector<bool> usesFibers = references_.markExternCallers(
        [](const ExternMember& member) { return member.provider == "fiber" && member.suspends; });
    for (const Component& component : references_.getComponents()) {
      for (unsigned node : component.nodes) {
        const Function* function = references_.getFunction(node);
        mayLoop_[node] =
            !(function && isProvedToReturn(*function)) &&
            (component.hasCycle || usesFibers[node] || findSelfApplication(references_.getBody(node)) ||
             llvm::any_of(references_.getReferences(node), [&](unsigned named) { return mayLoop_[named]; }));
      }
    }
  }

  void checkFunction(const Function& function) {
    checkReferences(function);
    const Component& component = references_.getComponent(references_.getNode(function));
    if (function.contract.measure.empty() && component.hasCycle && !returnsNever(function) &&
        !passesThroughConstant(component) && (component.nodes.size() > 1 || !mapsOverOwnParts(function))) {
      context_
          .error(Code::MissingDecreases, function.nameRange,
                 quoted(function.name) + " is total and recursive, but has no `decreases`")
          .help("say what gets smaller at each call, as in `decreases n` or `decreases #items`");
    }
    forEachExprOutsideMeasureFragment(function, [&](const Expr& expr) {
      context_.error(Code::MeasureNotInFragment, expr.range,
                     "a measure is made of names, fields, literals, `#`, `+` and `-`");
    });
  }

private:
  bool returnsNever(const Function& function) const {
    return context_.program.types.shape(function.type->result())->is(TypeKind::Never);
  }
  /// One that returns Never needs no measure, so it may be an event loop.
  bool isProvedToReturn(const Function& function) const {
    return function.isTotal && (!returnsNever(function) || !function.contract.measure.empty());
  }
  /// Then the use of that constant is the error.
  bool passesThroughConstant(const Component& component) const {
    return references_.getConstant(component.nodes.back());
  }

  /// The first expression of a self-applicable type, with that type.
  std::optional<std::pair<Range, const TypeDecl*>> findSelfApplication(const Expr& body) const {
    std::optional<std::pair<Range, const TypeDecl*>> found;
    forEachExprWhile(body, [&](const Expr& expr) {
      forEachNamedDeclaration(expr.type, false, [&](const TypeDecl& decl, bool) {
        if (!found && selfApplicable_[decl.index]) {
          found.emplace(expr.range, selfApplicable_[decl.index]);
        }
      });
      return hasSelfApplicable_ && !found;
    });
    return found;
  }

  void checkReferences(const Function& function) {
    const std::string subject = "the total function " + quoted(function.name);
    const std::string makeOrdinary = "make " + quoted(function.name) + " ordinary";
    const Expr* reportedCallee = nullptr;
    forEachExpr(*function.body, [&](const Expr& expr) {
      if (const Function* callee = calledFunction(expr); callee && !callee->isTotal) {
        reportedCallee = &withoutAscriptions(*llvm::cast<CallExpr>(expr).callee);
        context_
            .error(Code::TotalCallsOrdinary, reportedCallee->range,
                   subject + " calls " + quoted(callee->module->prefix + callee->name) + ", which is ordinary")
            .help((callee->module->isLibrary ? "" : "make " + quoted(callee->name) + " total, or ") + makeOrdinary);
      }
      const std::optional<unsigned> node = references_.findNode(expr);
      if (node && mayLoop_[*node] && &expr != reportedCallee && isProvedToReturn(function)) {
        const Declaration& named = references_.getDeclaration(*node);
        context_
            .error(Code::TotalCallsOrdinary, expr.range,
                   subject + " uses " + quoted(named.module->prefix + named.name) +
                       ", which leads to recursion that no measure bounds")
            .help("name total functions directly, with a `decreases` for each recursive one, or " + makeOrdinary);
      }
    });
    if (const auto found = findSelfApplication(*function.body)) {
      context_
          .error(Code::TotalCallsOrdinary, found->first,
                 subject + " uses " + quoted(found->second->name) +
                     ", which holds a function that can be applied to itself")
          .help(makeOrdinary);
    }
  }

  Context& context_;
  const ReferenceGraph& references_;
  std::vector<const TypeDecl*> selfApplicable_;
  bool hasSelfApplicable_;
  /// By node: whether calling it, or a function in its value, may never end.
  std::vector<bool> mayLoop_;
};

} // namespace

bool hasUsableMeasure(const Function& function) {
  bool isUsable = function.isTotal || function.contract.measure.empty();
  forEachExprOutsideMeasureFragment(function, [&](const Expr&) { isUsable = false; });
  return isUsable;
}

void checkTotality(Context& context) {
  std::optional<TotalityChecker> checker;
  for (const Function* function : context.program.functions) {
    if (!context.isSoundUserCode(*function->module) || function->isDerived) {
      continue;
    }
    if (function->isTotal) {
      (checker ? *checker : checker.emplace(context)).checkFunction(*function);
    } else if (const Exprs measure = function->contract.measure; !measure.empty()) {
      context
          .error(Code::OrdinaryDecreases, measure.front()->range,
                 quoted(function->name) + " is not total, so it cannot have `decreases`")
          .help("write " + quoted("total λ" + function->name) + ", or remove the clause");
    }
  }
}

} // namespace sigilc::check
