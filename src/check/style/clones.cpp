// Code that repeats what the library or an operator already does.
#include "check/style/rules.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::style {
namespace {

using namespace syntax;
using llvm::dyn_cast;

bool isEmptyList(const Expr& expr) {
  const auto* list = dyn_cast<ListExpr>(&expr);
  return list != nullptr && list->elements.empty();
}

/// `x` if the expression is `[x]`; else null.
const Expr* onlyItem(const Expr& expr) {
  const auto* list = dyn_cast<ListExpr>(&expr);
  return list != nullptr && list->elements.size() == 1 ? list->elements.front() : nullptr;
}

bool matchesBool(const MatchArm& arm, bool value) {
  const auto* literal = dyn_cast<LiteralPattern>(arm.pattern);
  return arm.guard == nullptr && literal != nullptr && literal->value.kind == LiteralKind::Bool &&
         literal->value.boolean == value;
}

template <class Test>
unsigned countIn(const Expr& expr, Test test) {
  unsigned count = 0;
  walk(expr, {.expr = [&](const Expr& each) { count += test(each) ? 1 : 0; }});
  return count;
}

struct Helper {
  Code code;
  const char* name;
};

/// `λself(xs:[T])=>R match xs{[]=>base|[head,.rest]=>step}`
class ListRecursion {
public:
  static std::optional<ListRecursion> of(const FunctionDecl& function) {
    const List<Parameter> parameters = function.signature.parameters;
    const auto* match = dyn_cast<MatchExpr>(function.body);
    if (parameters.size() != 1 || !llvm::isa<ListType>(parameters.front().type) || match == nullptr ||
        bareName(*match->subject) != parameters.front().name.text || match->arms.size() != 2 ||
        match->arms[0].guard != nullptr || match->arms[1].guard != nullptr) {
      return std::nullopt;
    }
    const auto* empty = dyn_cast<ListPattern>(match->arms[0].pattern);
    const auto* split = dyn_cast<ListPattern>(match->arms[1].pattern);
    if (empty == nullptr || !empty->elements.empty() || empty->rest != nullptr || split == nullptr ||
        split->elements.size() != 1) {
      return std::nullopt;
    }
    const auto* head = dyn_cast<BindingPattern>(split->elements.front());
    const auto* rest = llvm::dyn_cast_or_null<BindingPattern>(split->rest);
    if (head == nullptr || rest == nullptr) {
      return std::nullopt;
    }
    return ListRecursion(function, head->name.text, rest->name.text, *match->arms[0].body, *match->arms[1].body);
  }

  std::optional<Helper> helper() const {
    if (isEmptyList(base_)) {
      return listHelper();
    }
    if (isBool(base_, true) && joinsTestAndRest(BinaryOp::And)) {
      return Helper{Code::AllClone, "§list.all"};
    }
    if (isBool(base_, false) && joinsTestAndRest(BinaryOp::Or)) {
      return Helper{Code::AnyClone, "§list.any"};
    }
    const Expr* kept = keptBranch();
    if (asCallTo(base_, "None") != nullptr && kept != nullptr && asCallTo(*kept, "Some") != nullptr &&
        takesHead(*kept)) {
      return Helper{Code::FindClone, "§list.find"};
    }
    if (!llvm::isa<ListType>(function_.signature.result) && combinesHeadAndRest()) {
      return Helper{Code::FoldClone, "reduce … from …"};
    }
    return std::nullopt;
  }

private:
  ListRecursion(const FunctionDecl& function, llvm::StringRef head, llvm::StringRef rest, const Expr& base,
                const Expr& step)
      : function_(function), head_(head), rest_(rest), base_(base), step_(step) {}

  bool isHead(const Expr* expr) const { return expr != nullptr && bareName(*expr) == head_; }
  bool mentionsHead(const Expr& expr) const {
    return countIn(expr, [&](const Expr& each) { return isHead(&each); }) > 0;
  }
  /// `f(head)`
  bool takesHead(const Expr& expr) const {
    const auto* call = dyn_cast<CallExpr>(&expr);
    return call != nullptr && call->arguments.size() == 1 && isHead(call->arguments.front());
  }
  bool callsSelf(const Expr& expr) const { return asCallTo(expr, function_.name.text) != nullptr; }
  /// `self(rest)`
  bool recurses(const Expr& expr) const {
    const CallExpr* call = asCallTo(expr, function_.name.text);
    return call != nullptr && call->arguments.size() == 1 && bareName(*call->arguments.front()) == rest_;
  }

  /// The operands, if the expression is exactly `left op right`; else nulls.
  static std::pair<const Expr*, const Expr*> split(const Expr& expr, BinaryOp op) {
    const auto* chain = dyn_cast<ChainExpr>(&expr);
    if (chain == nullptr || chain->links.size() != 1 || chain->links.front().op != op) {
      return {};
    }
    return {chain->first, chain->links.front().operand};
  }

  bool joinsTestAndRest(BinaryOp op) const {
    const auto [left, right] = split(step_, op);
    return left != nullptr && ((takesHead(*left) && recurses(*right)) || (recurses(*left) && takesHead(*right)));
  }

  /// `kept`, if the step is `match test(head){true=>kept|false=>self(rest)}`; else null.
  const Expr* keptBranch() const {
    const auto* match = dyn_cast<MatchExpr>(&step_);
    const bool fits = match != nullptr && takesHead(*match->subject) && match->arms.size() == 2 &&
                      matchesBool(match->arms[0], true) && matchesBool(match->arms[1], false) &&
                      recurses(*match->arms[1].body);
    return fits ? match->arms[0].body : nullptr;
  }

  /// Whether one of the operands is `self(rest)`, and another mentions the head.
  bool mixes(List<const Expr*> recursing, List<const Expr*> others) const {
    return llvm::any_of(recursing, [&](const Expr* each) { return recurses(*each); }) &&
           llvm::any_of(others, [&](const Expr* each) { return mentionsHead(*each); });
  }

  bool combinesHeadAndRest() const {
    if (const auto* call = dyn_cast<CallExpr>(&step_)) {
      return countIn(step_, [&](const Expr& each) { return callsSelf(each); }) == 1 &&
             mixes(call->arguments, call->arguments);
    }
    const auto* chain = dyn_cast<ChainExpr>(&step_);
    if (chain == nullptr || precedenceOf(chain->links.back().op) < Precedence::Logical) {
      return false;
    }
    const Expr* last = chain->links.back().operand;
    return mixes(last, &step_) || (chain->links.size() == 1 && mixes(chain->first, last));
  }

  std::optional<Helper> listHelper() const {
    const Expr* kept = keptBranch();
    const auto [left, right] = split(kept != nullptr ? *kept : step_, BinaryOp::ListAppend);
    if (kept != nullptr) {
      const bool keepsHead = left != nullptr && isHead(onlyItem(*left)) && recurses(*right);
      return keepsHead ? std::optional(Helper{Code::FilterClone, "filter"}) : std::nullopt;
    }
    if (left != nullptr && recurses(*left) && isHead(onlyItem(*right))) {
      return Helper{Code::ReverseClone, "§list.reverse"};
    }
    if (left != nullptr && recurses(*right) && onlyItem(*left) != nullptr && !isHead(onlyItem(*left))) {
      return Helper{Code::MapClone, "map"};
    }
    const auto* chain = dyn_cast<ChainExpr>(&step_);
    if (chain != nullptr && chain->links.back().op == BinaryOp::ListAppend &&
        mixes(chain->links.back().operand, &step_) && (left == nullptr || !callsSelf(*left))) {
      return Helper{Code::FlatMapClone, "§list.flatMap"};
    }
    return std::nullopt;
  }

  const FunctionDecl& function_;
  llvm::StringRef head_;
  llvm::StringRef rest_;
  const Expr& base_;
  const Expr& step_;
};

const Expr& unascribed(const Expr& expr) {
  const auto* ascription = dyn_cast<AscriptionExpr>(&expr);
  return ascription != nullptr ? unascribed(*ascription->value) : expr;
}

std::vector<llvm::StringRef> namesOf(List<const Expr*> operands) {
  std::vector<llvm::StringRef> names;
  for (const Expr* operand : operands) {
    if (operand != nullptr) {
      names.push_back(bareName(unascribed(*operand)));
    }
  }
  return names;
}

/// What the function merely renames, or empty.
std::string wrappedBy(const FunctionDecl& function) {
  std::vector<llvm::StringRef> parameters;
  for (const Parameter& parameter : function.signature.parameters) {
    parameters.push_back(parameter.name.text);
  }
  const Expr& body = unascribed(*function.body);
  if (const auto* call = dyn_cast<CallExpr>(&body)) {
    const auto* callee = dyn_cast<NameExpr>(&unascribed(*call->callee));
    const Import* module = callee != nullptr ? callee->name.module : nullptr;
    if (module != nullptr && module->root == Root::Stdlib && !parameters.empty() &&
        namesOf(call->arguments) == parameters) {
      return ("§" + module->path + "." + callee->name.name.text).str();
    }
  } else if (const auto* chain = dyn_cast<ChainExpr>(&body); chain != nullptr && chain->links.size() == 1) {
    const ChainLink& link = chain->links.front();
    const std::vector<llvm::StringRef> operands = namesOf({chain->first, link.operand, link.initial});
    if (precedenceOf(link.op) == Precedence::ListOp &&
        std::is_permutation(operands.begin(), operands.end(), parameters.begin(), parameters.end())) {
      return spelling(link.op).str();
    }
  }
  return "";
}

bool countsFilteredList(const Expr& expr) {
  const auto* unary = dyn_cast<UnaryExpr>(&expr);
  const auto* chain = unary != nullptr && unary->op == UnaryOp::Length ? dyn_cast<ChainExpr>(unary->operand) : nullptr;
  return chain != nullptr && chain->links.back().op == BinaryOp::Filter;
}

} // namespace

bool reportListHelperClone(const FunctionDecl& function, Diagnostics& diagnostics) {
  const std::optional<ListRecursion> recursion = ListRecursion::of(function);
  const std::optional<Helper> helper = recursion ? recursion->helper() : std::nullopt;
  if (helper) {
    diagnostics
        .error(helper->code, function.name.range, "`" + function.name.text + "` spells out `" + helper->name + "`")
        .help(llvm::Twine("use `") + helper->name + "`");
  }
  return helper.has_value();
}

void checkLibraryUse(const File& file, Diagnostics& diagnostics) {
  for (const Decl* decl : file.decls) {
    const auto* function = dyn_cast<FunctionDecl>(decl);
    if (const std::string wrapped = function != nullptr && !function->isTransform ? wrappedBy(*function) : "";
        !wrapped.empty()) {
      diagnostics
          .error(Code::DirectWrapper, decl->name.range, "`" + decl->name.text + "` only renames `" + wrapped + "`")
          .help("use `" + wrapped + "` in its place");
    }
    walk(*decl, {.expr = [&](const Expr& expr) {
      if (countsFilteredList(expr)) {
        diagnostics.error(Code::FilterThenCount, expr.range, "this builds a list only to count it")
            .help("use `§list.countIf`");
      }
    }});
  }
}

} // namespace sigilc::style
