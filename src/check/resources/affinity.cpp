// Each declaration adds implications between facts such as "this callback may be called twice" and "this type parameter
// is copied". One search over them all then finds what holds, so recursion needs no iteration.
#include "check/resources/affinity.h"

#include "check/type_search.h"

namespace sigilc::check {
namespace {

using llvm::cast;
using llvm::dyn_cast;

using Fact = unsigned;
constexpr Fact falseFact = 0;
constexpr Fact trueFact = 1;

class Implications {
public:
  /// The first of `count` new facts.
  Fact addFacts(size_t count) {
    facts_.resize(facts_.size() + count);
    return facts_.size() - count;
  }

  void addImplication(Fact premise, Fact conclusion, Range range) {
    if (premise != falseFact) {
      facts_[premise].conclusions.emplace_back(conclusion, range);
    }
  }

  void solve() {
    facts_[trueFact].holds = true;
    for (std::deque<Fact> pending{trueFact}; !pending.empty(); pending.pop_front()) {
      for (auto [conclusion, range] : facts_[pending.front()].conclusions) {
        if (!std::exchange(facts_[conclusion].holds, true)) {
          facts_[conclusion].cause = range;
          pending.push_back(conclusion);
        }
      }
    }
  }

  bool holds(Fact fact) const { return facts_[fact].holds; }
  /// Invalid for a fact that holds by itself, or for a reason in the library.
  Range getCause(Fact fact) const { return facts_[fact].cause; }

private:
  struct Entry {
    llvm::SmallVector<std::pair<Fact, Range>, 0> conclusions;
    bool holds = false;
    Range cause{};
  };

  std::vector<Entry> facts_{2};
};

bool callsCallbacksOnce(const ExternMember& member) {
  return member.kind == ExternKind::Native &&
         llvm::is_contained({"clock", "fiber", "isolate", "task"}, member.provider);
}

/// The other natives only move the values of their type parameters.
bool copiesValues(const ExternMember& member) {
  return member.kind != ExternKind::Native ||
         llvm::is_contained({"await", "erase", "publish", "repeat", "tryAwait", "wait"}, member.name);
}

class AffinityChecker {
public:
  explicit AffinityChecker(Context& context)
      : context_(context), types_(context.program.types),
        ownedSearch_(context.program, [](const Type* type) { return type->is(TypeKind::Owned); }, isShareable) {
    for (const Function* function : context.program.functions) {
      firstFacts_.push_back(implications_.addFacts(function->parameters.size() + function->generics.types.size()));
    }
  }

  void addBody(const Module& module, const Expr& body, const Function* function) {
    isLibrary_ = module.isLibrary;
    function_ = function;
    locals_.clear();
    useLog_.clear();
    for (size_t index = 0; function && index < function->parameters.size(); ++index) {
      bind(*function->parameters[index], getParameterFact(*function, index));
    }
    visit(body);
  }

  Multiplicities solve() {
    implications_.solve();
    llvm::DenseSet<const void*> reported;
    for (const Violation& violation : violations_) {
      if (implications_.holds(violation.premise) && reported.insert(violation.subject).second) {
        report(violation);
      }
    }
    Multiplicities result;
    for (auto [expr, isRepeated] : functionValues_) {
      if (!implications_.holds(isRepeated)) {
        result.calledOnce.insert(expr);
      }
    }
    for (const Function* function : context_.program.functions) {
      for (unsigned index = 0; index < function->generics.types.size(); ++index) {
        if (implications_.holds(getCopyFact(*function, index))) {
          result.copiedTypeParameters.insert({function, index});
        }
      }
    }
    return result;
  }

private:
  enum class Reuse : uint8_t { OnOnePath, InClosure, InGuard, ByGeneric, ByOperator };

  /// It is an error if `premise` holds.
  struct Violation {
    Fact premise;
    Reuse kind;
    Range range;
    llvm::StringRef name;
    /// The first use, or the closure.
    Range related;
    /// Only one error is reported for each.
    const void* subject;
  };

  struct LocalState {
    size_t closureDepth = 0;
    /// That it may be called twice, for a function or a list of them.
    std::optional<Fact> isRepeated;
    Range firstUse{};
    bool isInOwnGuard = false;
  };

  /// A channel may have many users, since each value in it is received once.
  static bool isShareable(const Type* type) { return type->decl && type->decl->form == TypeForm::Opaque; }

  bool isCallable(const Type* type) {
    const Type* shape = types_.shape(type);
    return (shape->is(TypeKind::List) ? types_.shape(shape->element()) : shape)->is(TypeKind::Function);
  }

  static void forEachHeldParameter(const Type* type, llvm::function_ref<void(unsigned)> visit) {
    if (type->is(TypeKind::Parameter)) {
      visit(type->index);
    } else if (type->has(Type::HasGeneric) && !type->is(TypeKind::Function) && !isShareable(type)) {
      for (const Type* part : type->parts) {
        forEachHeldParameter(part, visit);
      }
    }
  }

  bool mayBeAffine(const Type* type) {
    bool found = ownedSearch_.holdsTarget(type);
    forEachHeldParameter(type, [&](unsigned) { found = true; });
    return found;
  }

  Fact getParameterFact(const Function& function, size_t index) const { return firstFacts_[function.index] + index; }
  Fact getCopyFact(const Function& function, size_t index) const {
    return getParameterFact(function, function.parameters.size() + index);
  }

  Range getShownRange(Range range) const { return isLibrary_ ? Range() : range; }

  /// If the violation's premise holds, a value of `type` is copied.
  void addCopy(const Type* type, const Violation& violation) {
    if (violation.premise == falseFact) {
      return;
    }
    if (!isLibrary_ && ownedSearch_.holdsTarget(type)) {
      violations_.push_back(violation);
    }
    forEachHeldParameter(type, [&](unsigned index) {
      implications_.addImplication(violation.premise, getCopyFact(*function_, index), getShownRange(violation.range));
    });
  }

  void bind(const Local& local, std::optional<Fact> isRepeated = std::nullopt) {
    isRepeated = isCallable(local.type) ? isRepeated : std::nullopt;
    if (isRepeated || mayBeAffine(local.type)) {
      locals_[&local] = {closures_.size(), isRepeated};
    }
  }

  void use(const LocalExpr& name, Fact isValueRepeated) {
    const auto found = locals_.find(name.local);
    if (found == locals_.end()) {
      return;
    }
    LocalState& state = found->second;
    const auto addReuse = [&](Fact premise, Reuse kind, Range related) {
      addCopy(name.local->type, {premise, kind, name.range, name.local->name, related, name.local});
      if (state.isRepeated) {
        implications_.addImplication(premise, *state.isRepeated, getShownRange(name.range));
      }
    };
    if (state.firstUse.valid()) {
      addReuse(trueFact, Reuse::OnOnePath, state.firstUse);
    } else {
      state.firstUse = name.range;
      useLog_.push_back(name.local);
    }
    addReuse(state.isInOwnGuard ? trueFact : falseFact, Reuse::InGuard, {});
    for (auto [isRepeated, range] : llvm::drop_begin(closures_, state.closureDepth)) {
      addReuse(isRepeated, Reuse::InClosure, range);
    }
    if (state.isRepeated) {
      implications_.addImplication(isValueRepeated, *state.isRepeated, getShownRange(name.range));
    }
  }

  /// `isRepeated` is the fact that the value, if it is a function or a list of them, may be called twice.
  void visit(const Expr& expr, Fact isRepeated = trueFact) {
    switch (expr.kind) {
    case ExprKind::Local: return use(cast<LocalExpr>(expr), isRepeated);
    case ExprKind::Function: return visitFunctionName(cast<FunctionExpr>(expr), isRepeated);
    case ExprKind::Extern:
      for (const Type* argument : cast<ExternExpr>(expr).arguments.types) {
        const ExternMember& member = *cast<ExternExpr>(expr).member;
        addCopy(argument,
                {copiesValues(member) ? trueFact : falseFact, Reuse::ByGeneric, expr.range, member.name, {}, &expr});
      }
      return;
    case ExprKind::Call: return visitCall(cast<CallExpr>(expr));
    case ExprKind::Lambda: return visitLambda(cast<LambdaExpr>(expr), isRepeated);
    case ExprKind::Block: return visitBlock(cast<BlockExpr>(expr), isRepeated);
    case ExprKind::Match: return visitMatch(cast<MatchExpr>(expr), isRepeated);
    case ExprKind::Binary: return visitChain(cast<BinaryExpr>(expr));
    case ExprKind::Ascribe:
    case ExprKind::List: return forEachChild(expr, [&](const Expr& child) { visit(child, isRepeated); });
    case ExprKind::Field:
    case ExprKind::Unary:
      if (isPath(expr) && !mayBeAffine(expr.type)) {
        return;
      }
      break;
    case ExprKind::Using: bind(*cast<UsingExpr>(expr).local); break;
    case ExprKind::ListOperation:
      if (cast<ListOperationExpr>(expr).op == ListOperator::Filter) {
        addCopy(expr.type, {trueFact, Reuse::ByOperator, expr.range, "filter", {}, &expr});
      }
      break;
    case ExprKind::Region:
      if (const Expr* stopOn = cast<RegionExpr>(expr).stopOn) {
        addCopy(types_.shape(cast<RegionExpr>(expr).childResult)->parts[1],
                {trueFact, Reuse::ByOperator, stopOn->range, "stopOn", {}, &expr});
      }
      break;
    default: break;
    }
    forEachChild(expr, [&](const Expr& child) { visit(child); });
  }

  void visitChain(const BinaryExpr& chain) {
    llvm::SmallVector<const Expr*, 8> operands;
    const Expr* left = &chain;
    for (; llvm::isa<BinaryExpr>(left); left = cast<BinaryExpr>(left)->left) {
      operands.push_back(cast<BinaryExpr>(left)->right);
    }
    visit(*left);
    for (const Expr* operand : llvm::reverse(operands)) {
      visit(*operand);
    }
  }

  void visitFunctionName(const FunctionExpr& name, Fact isRepeated) {
    if (isRepeated > trueFact) {
      functionValues_.emplace_back(&name, isRepeated);
    }
    for (auto [index, argument] : llvm::enumerate(name.arguments.types)) {
      addCopy(argument,
              {getCopyFact(*name.function, index), Reuse::ByGeneric, name.range, name.function->name, {}, &name});
    }
  }

  void visitCall(const CallExpr& call) {
    visit(*call.callee, falseFact);
    const Function* function = calledFunction(call);
    const auto* name = dyn_cast<ExternExpr>(call.callee);
    for (auto [index, argument] : llvm::enumerate(call.arguments)) {
      if (function && isCallable(function->type->parts[index])) {
        visit(*argument, getParameterFact(*function, index));
      } else {
        const bool isCalledOnce =
            name && callsCallbacksOnce(*name->member) && isCallable(name->member->type->parts[index]);
        visit(*argument, isCalledOnce ? falseFact : trueFact);
      }
    }
  }

  void visitLambda(const LambdaExpr& lambda, Fact isRepeated) {
    functionValues_.emplace_back(&lambda, isRepeated);
    closures_.emplace_back(isRepeated, lambda.range);
    for (const Local* parameter : lambda.parameters) {
      bind(*parameter);
    }
    visit(*lambda.body);
    closures_.pop_back();
  }

  void visitBlock(const BlockExpr& block, Fact isRepeated) {
    for (const Binding& binding : block.bindings) {
      const Local* name = binding.pattern->local;
      const Fact isNameRepeated = name && isCallable(name->type) ? implications_.addFacts(1) : trueFact;
      visit(*binding.value, isNameRepeated);
      forEachBoundLocal(*binding.pattern,
                        [&](const Local& local) { bind(local, name ? std::optional(isNameRepeated) : std::nullopt); });
    }
    visit(*block.result, isRepeated);
  }

  void visitGuard(const Expr& guard, llvm::ArrayRef<const Local*> boundLocals) {
    for (const Local* local : boundLocals) {
      locals_[local].isInOwnGuard = true;
    }
    visit(guard);
    for (const Local* local : boundLocals) {
      locals_[local].isInOwnGuard = false;
    }
  }

  void visitMatch(const MatchExpr& match, Fact isRepeated) {
    // An arm that binds nothing affine leaves a named subject unused.
    const bool isNamed = llvm::isa<LocalExpr>(match.subject) && !isCallable(match.subject->type);
    if (!isNamed) {
      visit(*match.subject);
    }
    llvm::SmallVector<std::pair<const Local*, Range>> usesInArms;
    for (const Arm& arm : match.arms) {
      llvm::SmallVector<const Local*> affine;
      forEachBoundLocal(*arm.pattern, [&](const Local& local) {
        bind(local);
        if (locals_.contains(&local)) {
          affine.push_back(&local);
        }
      });
      if (arm.guard) {
        visitGuard(*arm.guard, affine);
      }
      const size_t logSize = useLog_.size();
      if (isNamed && !affine.empty()) {
        visit(*match.subject);
      }
      visit(*arm.body, isRepeated);
      for (; useLog_.size() > logSize; useLog_.pop_back()) {
        usesInArms.emplace_back(useLog_.back(), std::exchange(locals_[useLog_.back()].firstUse, {}));
      }
    }
    for (auto [local, range] : usesInArms) {
      if (Range& firstUse = locals_[local].firstUse; !firstUse.valid()) {
        firstUse = range;
        useLog_.push_back(local);
      }
    }
  }

  void report(const Violation& violation) {
    const std::string name = quoted(violation.name);
    const auto refuse = [&](const llvm::Twine& message) -> Diagnostic& {
      return context_.error(Code::ResourceMisuse, violation.range, message)
          .help("open it once with `using`, and pass on the name that `using` binds");
    };
    const Range cause = implications_.getCause(violation.premise);
    switch (violation.kind) {
    case Reuse::OnOnePath:
      refuse("the resource " + name + " is used twice").note(violation.related, "it is given up here");
      return;
    case Reuse::InGuard:
      refuse("the resource " + name + " is used in a guard, after which another arm may run");
      return;
    case Reuse::InClosure:
      refuse("the resource " + name + " is used in a function that may be called more than once")
          .note(cause.valid() ? cause : violation.related,
                cause.valid() ? "this use may repeat it" : "this is the function");
      return;
    case Reuse::ByGeneric:
    case Reuse::ByOperator: {
      Diagnostic& error = refuse(name + " may use a value twice, and here that value holds an `Owned`");
      if (cause.valid()) {
        error.note(cause, "this is the second use");
      }
    }
    }
  }

  Context& context_;
  TypeStore& types_;
  TypeSearch ownedSearch_;
  Implications implications_;
  /// By function: the facts of its parameters, and then those of its type parameters.
  std::vector<Fact> firstFacts_;
  std::vector<Violation> violations_;
  std::vector<std::pair<const Expr*, Fact>> functionValues_;

  bool isLibrary_ = false;
  const Function* function_ = nullptr;
  llvm::DenseMap<const Local*, LocalState> locals_;
  /// The locals that are used on the current path, in order.
  std::vector<const Local*> useLog_;
  /// The lambdas that enclose the current expression.
  llvm::SmallVector<std::pair<Fact, Range>> closures_;
};

} // namespace

Multiplicities checkAffinity(Context& context) {
  AffinityChecker checker(context);
  for (const Module& module : context.program.modules) {
    if (context.scopeOf(*module.source).isSound) {
      forEachBody(module, [&](const Expr& body, const Type*, const Function* function) {
        checker.addBody(module, body, function);
      });
    }
  }
  return checker.solve();
}

} // namespace sigilc::check
