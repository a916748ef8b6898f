#pragma once

#include "check/proof/handles.h"
#include "check/proof/program_facts.h"
#include "check/proof/smt.h"
#include "check/solver.h"

#include <llvm/ADT/DenseSet.h>

namespace sigilc::check {

/// Runs one declaration on symbolic values, in evaluation order, and proves each obligation as it meets it. A fact
/// is recorded under the condition that execution got there, so branches share one set of facts.
class Prover {
public:
  /// With a summary so far, it only extends that and reports nothing.
  Prover(Context& context, Z3& z3, ProgramFacts& facts, std::optional<HandleSummary> summary = std::nullopt);

  enum class Outcome : uint8_t { Done, NeedsEntryCheck };

  Outcome proveFunction(const Function& function);
  void proveValue(llvm::ArrayRef<Binding> bindings, const Expr& value, const Type* type);
  const HandleSummary& getSummary() const { return summary_; }

private:
  /// Source text and what it stands for, to be shown in a counter-example.
  struct Mention {
    std::string text;
    Term term;
  };

  struct Obligation {
    Code code;
    Range range;
    std::string claim;
    std::string advice = {};
    Range clause = {};
    std::vector<Mention> mentions = {};
  };

  /// A function's result is held to `ensures` arm by arm, which keeps each question small and points at the arm.
  enum class Role : uint8_t { Operand, Result };

  using Locals = llvm::DenseMap<const Local*, Term>;

  /// A call, as far as protocol handles are concerned.
  struct HandleCall {
    Range range;
    llvm::StringRef callee;
    llvm::ArrayRef<Term> arguments{};
    llvm::ArrayRef<const Type*> types{};
    llvm::ArrayRef<const Type*> typeArguments{};
    /// Terms with a lower index are older than the arguments' expressions.
    size_t firstTerm = 0;
  };

  /// A function that may be called later. It is run once, for any arguments.
  struct Callback {
    TypeList argumentTypes{};
    const Type* resultType = nullptr;
    /// It is called only if this holds.
    Term condition = nullptr;
    bool isRepeated = true;

    size_t firstTerm = 0;
    size_t logStart = 0;
    /// The item and the accumulator, whose handles no other call has.
    llvm::SmallVector<const Root*, 2> ownedRoots{};
    /// Of the handles in the accumulator, or in a function value's arguments. `result` takes it to be the initial one.
    Term argumentState = nullptr;
    /// The handles in its results, and those from outside whose states it uses.
    Root result{};
    Footprint dependencies{};
  };

  /// Narrows the path for as long as it lives.
  class Branch {
  public:
    Branch(Prover& prover, Term condition) : prover_(prover), outer_(prover.path_) {
      prover.path_ = prover.terms_.both(outer_, condition);
      prover.conditions_.push_back(condition);
    }
    Branch(const Branch&) = delete;
    Branch& operator=(const Branch&) = delete;
    ~Branch() {
      prover_.path_ = outer_;
      prover_.conditions_.pop_back();
    }

  private:
    Prover& prover_;
    Term outer_;
  };

  // obligations.cpp
  void assume(Term fact) { smt_.assume(terms_.implies(path_, fact)); }
  /// Reports the obligation unless `goal` is certain here.
  void prove(Term goal, llvm::function_ref<Obligation()> describe);
  SmtScope::Answer canFail(Term goal);
  bool isCertain(Term claim) { return canFail(claim) == SmtScope::Answer::Impossible; }
  std::string counterExample(Term goal, llvm::ArrayRef<Mention> mentions);
  /// The value of a contract, constraint or constant, which has no obligations of its own.
  Term evaluateClause(const Expr& clause, Locals locals, std::vector<Mention>* mentions = nullptr);
  std::string clauseText(const Expr& clause) const;
  /// Whether the value is known to exist. A clause is never run, so a call in it may have no result.
  bool isEvaluated(const Expr& expr) const;
  /// The run-time types of a declaration's type arguments, in terms of the declaration that is being proved.
  TypeList resolveTypeArguments(llvm::ArrayRef<const Type*> arguments);

  // refinements.cpp
  /// Any value of the type.
  Term arbitrary(const Type* type);
  /// Records what the type says of the value, and gives the value.
  Term typed(Term value, const Type* type);
  /// Proves the `where` clauses of `to` that `from` does not already have, at the outermost level.
  void proveConstraints(Term value, const Type* from, const Type* to, Range range);
  /// Proves that a value of type `from` is also a `to`, all the way down.
  void conform(Term value, const Type* from, const Type* to, Range range);
  void conformParts(Term value, const Type* from, const Type* to, Range range);

  // values.cpp
  bool isBool(const Type* type) { return types_.shape(type)->is(TypeKind::Bool); }
  Term literal(const Literal& value, const Type* type);
  Term compound(llvm::ArrayRef<Term> parts, std::optional<unsigned> tag = std::nullopt);
  Term selectPart(Term whole, unsigned index, const Type* type, Selector::Kind kind = Selector::Kind::Field);
  Term partOf(Term whole, unsigned index, const Type* type, Selector::Kind kind = Selector::Kind::Field) {
    return typed(selectPart(whole, index, type, kind), type);
  }
  Term restOf(Term list, unsigned count, const Type* type);
  Term tagOf(Term value);
  Term lengthOf(Term value);
  Term listOf(llvm::ArrayRef<Term> items);
  Term itemAt(Term list, Term index, const Type* type);
  /// Some item of the list; meaningful only if it has one.
  Term anyItem(Term list, const Type* type);
  Term withLength(Term length);
  Term equality(Term left, Term right, const Type* type);
  Term arithmetic(BinaryOperator op, Term left, Term right);
  Term division(BinaryOperator op, Term left, Term right);
  Term comparison(BinaryOperator op, Term left, Term right);
  Term floatOperation(BinaryOperator op, Term left, Term right);

  // expressions.cpp
  Term evaluate(const Expr& expr) { return flow(expr, expr.type); }
  /// Evaluates an expression whose value must be a `target`.
  Term flow(const Expr& expr, const Type* target, Role role = Role::Operand);
  Term flowLeaf(const Expr& expr, const Type* target);
  /// Builds a value for `target` piece by piece; null if the expression does not build one.
  Term build(const Expr& expr, const Type* target);
  Term compute(const Expr& expr);
  TermList flowAll(Exprs exprs, llvm::function_ref<const Type*(size_t)> targetAt);
  Term evaluateConstant(const Constant& constant);
  Term useConstant(const ConstantExpr& name);
  Term buildMap(const MapExpr& map, const Type* shape);
  Term evaluateChain(const BinaryExpr& chain);
  Term evaluateLink(const BinaryExpr& link, Term left);
  Term joinLists(const BinaryExpr& chain, const Type* element);
  Term evaluateMatch(const MatchExpr& match, const Type* target, Role role);
  /// Binds the pattern's names, and gives the condition for it to fit.
  Term matchPattern(const Pattern& pattern, Term value);
  void bind(const Local& local, Term value);

  // calls.cpp
  Term evaluateCall(const CallExpr& call);
  Term callFunction(const FunctionExpr& name, llvm::ArrayRef<Term> arguments, Range range, size_t firstTerm,
                    bool isDirect);
  /// Calls a function value with the handles `closure`.
  Term callValue(const Footprint& closure, const HandleCall& call, const Type* result);
  Term makeCallTerm(const FunctionExpr& name, llvm::ArrayRef<Term> arguments);
  void proveRequires(const FunctionExpr& name, const Locals& parameters, Range range, bool isDirect);
  void noteIfOutermost(const Expr& value);
  bool mayCheckAtRunTime(const Function& callee, Term goal);
  void proveEnsures(Term result, Range range);
  void proveDescent(const Function& callee, const Locals& parameters, Range range);

  // callbacks.cpp
  /// Proves that calling a function expression is safe for these arguments, if it is ever called.
  void applyLater(const Expr& function, Callback& callback, llvm::function_ref<TermList()> makeArguments);
  /// Likewise for each item of a list, after an accumulator if it has an `initial` value.
  Callback applyToItems(Term items, const Expr& list, const Expr& function, const Type* result,
                        std::optional<Term> initial = std::nullopt);
  /// Whether only one call of the callback can reach the handle.
  static bool isLocalTo(const Callback& callback, Location* location);
  Root makeArgumentRoot(const Footprint& parents, Term state);
  void describeResult(Callback& callback, const Footprint& footprint, Range range);
  void refuseRepeatedWrites(const Callback& callback);
  void finishCallback(Callback& callback);
  Term evaluateFunctionValue(const Expr& function, const Type* target);
  /// `target` is the type of the items.
  Term evaluateMap(const Expr& list, const Expr& function, const Type* target);
  Term evaluateFilter(const ListOperationExpr& operation, const Type* target);
  Term evaluateReduce(const ListOperationExpr& operation);
  Callback evaluateSpawn(const Spawn& spawn, const Type* childResult);
  Term evaluateRegion(const RegionExpr& region);

  // footprints.cpp
  /// A value that has no location yet is a new handle.
  Location* getLocation(Term value);
  Root makeUnknownRoot();
  /// These give `value` its location, if its type may hold a handle, and return it.
  Term withRoot(Term value, const Type* type, llvm::function_ref<Root()> makeRoot);
  Term withHandlesOf(Term value, const Type* type, llvm::ArrayRef<Term> sources, const Type* sourceType);
  Term withSelection(Term part, const Type* type, Term whole, Selector selector);
  /// `arms` has the conditions and results of a match.
  Term withAlternatives(Term value, const Type* type, llvm::ArrayRef<std::pair<Term, Term>> arms);
  Footprint getFootprint(Term value, const Type* type);
  void collectHandles(Term value, const Type* type, Footprint& footprint, unsigned depth = 0);

  // states.cpp
  void refuseStates(Range range, const llvm::Twine& message, const llvm::Twine& help);
  /// Where the goal depends on states that no clause can name, makes them the callers' obligation.
  void assumeInitialStates(Term goal);
  void forEachTestedHandle(const Expr* clause, const Locals& locals, llvm::function_ref<void(Location*)> visit);
  void writeState(const Access& access);
  void freezeHandles(const Footprint& footprint);
  /// Proves that the function values in a footprint may still be called.
  void proveDependencies(const Footprint& footprint, Range range);
  Footprint resolvePaths(const std::set<HandlePath>& paths, const HandleCall& call);
  Footprint getFootprint(const HandleCall& call);
  /// `function` is null if the callee is not known.
  void passHandles(const Function* function, const HandleCall& call);
  void applySummary(const HandleSummary& summary, const HandleCall& call);
  Root makeResultRoot(const HandleSummary& summary, const HandleCall& call);
  /// A library function or extern cannot change a state, and may return any handle that it is given.
  Root makeLibraryResultRoot(const Function* function, const HandleCall& call);
  void locateConstant(const Constant& constant, Term value);
  void grantTransitions(Range range);
  void summarizeContract(const Contract& contract);
  void summarizeResult(Term result, const Type* type, Range range);

  Context& context_;
  TypeStore& types_;
  ProgramFacts& facts_;
  Terms terms_;
  SmtScope smt_;

  const Function* function_ = nullptr;
  Locals parameters_;
  TermList measure_;
  /// The condition for execution to be here.
  Term path_;
  /// What the open branches have added to it.
  TermList conditions_;
  Locals locals_;
  std::vector<Mention> named_; // the locals, for counter-examples
  Outcome outcome_ = Outcome::Done;
  unsigned argumentDepth_ = 0;
  /// The callees of calls that are a whole result or binding.
  llvm::DenseSet<const Expr*> outermost_;
  unsigned clauseDepth_ = 0;
  std::vector<Mention>* mentions_ = nullptr;
  /// Within a clause: whether the value whose parts are being taken exists, and the locals for which that is unknown.
  bool isValueEvaluated_ = false;
  llvm::DenseSet<const Local*> unevaluatedLocals_;
  /// Within another declaration's clause, its type arguments.
  TypeList typeArguments_;
  llvm::DenseMap<const Type*, unsigned> typeNumbers_;

  struct Known {
    std::optional<unsigned> tag;
    TermList parts;
    /// It has no parts but these.
    bool isBuilt = false;
    Term length = nullptr;
    /// The lists that this list's items come from, beside its `parts`.
    std::optional<TermList> sources;
    std::optional<double> real;
    /// The least and greatest item of a `§numeric.range`.
    Term least = nullptr;
    Term greatest = nullptr;
  };
  llvm::DenseMap<Term, Known> known_;
  llvm::StringMap<Term> strings_;
  llvm::DenseMap<const Constant*, Term> constants_;

  Handles handles_{terms_};
  llvm::DenseMap<Term, Location*> locations_;
  Footprint frozen_;
  /// The states of the open accumulators, and whether a proof has taken each to be the initial one.
  llvm::DenseMap<Term, bool> accumulatorStates_;
  /// While a callee's `requires` is evaluated.
  const HandleCall* requiringCall_ = nullptr;
  bool isInferring_;
  HandleSummary summary_;
  llvm::DenseSet<Loc> refusedRanges_;
};

} // namespace sigilc::check
