// Lowers the body of one function or lambda.
#pragma once

#include "ir/lower/context.h"

#include <llvm/ADT/DenseSet.h>

namespace sigilc::ir {

/// Where a value goes.
struct Destination {
  StmtKind kind; // Return, Assign, or Do to drop it
  VarId var = {};
};

class BodyLowering {
public:
  BodyLowering(LoweringContext& context, Function& function, const Instantiation& instantiation);

  void lowerFunction(const check::Function& source);
  void lowerConstant(const check::Constant& source);
  void lowerTest(const check::Test& test);
  /// What the runtime calls to run `main`.
  void lowerEntry(const check::Function& main);

private:
  BodyLowering(BodyLowering& outer, Function& lambda);

  // body.cpp: statements, names and atoms.
  const check::Type* substituted(const check::Type* type) const;
  const Type* typeOf(const check::Type* type) const;
  const Type* typeOf(const check::Expr& expr) const { return typeOf(expr.type); }
  const Type* basic(TypeKind kind) const { return context_.basic(kind); }
  Expr literal(const check::Literal& value, const Type* type) const;
  Expr integer(std::int64_t value) const;
  Expr unit() const;
  Expr label(llvm::StringRef text) const;
  Expr siteOf(Range range);
  Expr read(const check::Local& local);
  Expr capture(const Expr& outerAtom, std::string name);
  void name(const check::Local& local, Expr value);
  void add(Stmt stmt);
  void add(StmtKind kind, Expr value, VarId var = {});
  VarId addAccumulator(std::string name, Expr initial);
  /// Lowers `fill` into a block of its own.
  Block nested(llvm::function_ref<void()> fill);
  void addIf(Expr test, llvm::function_ref<void()> fill);
  /// Evaluates `value` here, and gives an atom for it.
  Expr bind(Expr value);
  Expr atom(const check::Expr& expr) { return bind(compute(expr)); }
  std::vector<Expr> atoms(check::Exprs exprs);
  void send(Expr value, Destination destination);

  // expressions.cpp
  /// Evaluates all of `expr` but its outermost operation, which it gives.
  Expr compute(const check::Expr& expr);
  Expr computeAny(const check::Expr& expr);
  Expr computeList(const check::ListExpr& list);
  Expr computeMap(const check::MapExpr& map);
  Expr computeUnary(const check::UnaryExpr& unary);
  Expr computeChain(const check::BinaryExpr& last);
  Expr computeOperator(Expr left, const check::BinaryExpr& binary);
  Expr computeLogical(Expr left, const check::BinaryExpr& binary);
  Expr computeStringConcat(Expr left, const check::BinaryExpr& binary);
  Expr computeListConcat(Expr left, const check::BinaryExpr& binary);
  Expr textOf(Expr value);

  // control.cpp
  void deliver(const check::Expr& expr, Destination destination);
  Expr computeMatch(const check::MatchExpr& match);
  void addBindings(llvm::ArrayRef<check::Binding> bindings);
  /// With `declares`, the destination's variable is declared just before the branch.
  void deliverMatch(const check::MatchExpr& match, Destination destination, bool declares = false);
  void returnLogical(const check::BinaryExpr& binary);
  Expr subjectOf(const check::MatchExpr& match);
  void collectTests(const check::Pattern& pattern, const Expr& place, std::vector<Expr>& tests);
  void bindPattern(const check::Pattern& pattern, const Expr& place);

  // calls.cpp
  Instantiation instantiationOf(const check::GenericArguments& arguments) const;
  /// Evaluates a callee, unless it names a function.
  Expr calleeValue(const check::Expr& callee);
  Expr computeCall(const check::CallExpr& call);
  /// Calls a function, an extern member, or else `value`, which is what `callee` gave.
  Expr apply(const check::Expr& callee, const Expr& value, std::vector<Expr> arguments, Range use);
  Expr callFunction(const check::Function& callee, Instantiation instantiation, std::vector<Expr> arguments, Range use);
  Expr callExtern(const check::ExternMember& member, const Instantiation& instantiation, std::vector<Expr> arguments,
                  Range use);
  Expr callRuntime(std::string module, std::string name, std::vector<Expr> arguments);
  Await howToWait() const { return isPure_ ? Await::RunToEnd : Await::Suspend; }
  Expr computeFunctionValue(const check::FunctionExpr& named);
  Expr makeClosure(llvm::StringRef role, llvm::ArrayRef<const check::Local*> parameters, const check::Expr& body,
                   const Type* result, check::EffectRow effects);
  Expr computeUsing(const check::UsingExpr& scope);
  Expr computeRegion(const check::RegionExpr& region);

  // pipelines.cpp
  struct Callback {
    const check::Expr& source;
    const check::LambdaExpr* lambda;
    Expr value;
  };
  Expr computePipeline(const check::ListOperationExpr& last);
  Expr computeLoop(const check::ListOperationExpr& operation, const Expr& list);
  /// Gives the callback's result, or sends it to `destination`.
  Expr runCallback(const Callback& callback, std::vector<Expr> arguments, std::optional<Destination> destination = {});

  // entries.cpp
  void installWorld(const check::Module& module);
  void installEntry(const check::Binding& entry);
  void findDecisiveComparisons(const check::Expr& expr);
  Expr reportIfFalse(Expr comparison, const check::BinaryExpr& source);

  LoweringContext& context_;
  Function& function_;
  const Instantiation& instantiation_;
  BodyLowering* outer_ = nullptr;
  Block* block_;
  Range range_;
  /// Whether the code at hand is declared pure, in an inlined callback too.
  bool isPure_;
  llvm::DenseMap<const check::Local*, Expr> locals_;
  std::optional<Expr> callerSite_;
  std::vector<Expr> captures_;
  /// The comparisons whose sides a failed test shows.
  llvm::DenseSet<const check::Expr*> decisive_;
};

/// Whether the world that `module` runs in must be installed first.
bool hasWorld(const check::Program& program, const check::Module& module);

} // namespace sigilc::ir
