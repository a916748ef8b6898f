#pragma once

#include "check/flow/summary.h"
#include "check/reference_graph.h"

namespace sigilc::check::flow {

/// What the graphs of all declarations share.
struct Analysis {
  const Program& program;
  const ReferenceGraph& references;
  /// With it, labels are followed into all that is computed from their data. Without it, resources are followed into
  /// all that holds them.
  LabelTable* labels;
  /// By node of `references`.
  std::vector<Summary> summaries{};
  llvm::DenseMap<const ExternMember*, Summary> externSummaries{};
  std::deque<Step> steps{};
  /// By token, from 1.
  std::vector<const UsingExpr*> usings{};
};

/// Adds the flows of expressions to a graph.
class Builder {
public:
  /// `signatures` are those of the declarations in `graph`, which have no summaries yet.
  Builder(Analysis& analysis, Graph& graph, const llvm::DenseMap<unsigned, Shape*>& signatures, const Module& module)
      : analysis_(analysis), types_(analysis.program.types), graph_(graph), signatures_(signatures), module_(module) {}

  void addFunction(Shape* signature, llvm::ArrayRef<const Local*> parameters, const Expr& body);
  void addTest(const Test& test);

private:
  struct BoundLocal {
    Shape* shape;
    size_t functionDepth;
  };

  Shape* evaluate(const Expr& expr);
  Shape* evaluateForm(const Expr& expr);
  Shape* evaluateLocal(const Local& local);
  Shape* evaluateReference(const Expr& name, llvm::ArrayRef<const Type*> typeArguments);
  Shape* evaluateFunctionName(const FunctionExpr& name, const Expr* handle);
  Shape* evaluateExtern(const ExternExpr& name);
  Shape* evaluateCall(const CallExpr& call);
  Shape* evaluateComposite(const Expr& expr);
  Shape* evaluateChain(const BinaryExpr& chain);
  Shape* evaluateMatch(const MatchExpr& match);
  Shape* evaluateUsing(const UsingExpr& scope);
  Shape* evaluateListOperation(const ListOperationExpr& operation);
  Shape* evaluateRegion(const RegionExpr& region);

  Shape* apply(Shape* function, llvm::ArrayRef<Shape*> arguments);
  void bind(const Pattern& pattern, Shape* value);
  /// A value of the type of `expr` that is computed from `operands`.
  Shape* derive(const Expr& expr, llvm::ArrayRef<Shape*> operands);

  Analysis& analysis_;
  TypeStore& types_;
  Graph& graph_;
  const llvm::DenseMap<unsigned, Shape*>& signatures_;
  const Module& module_;
  llvm::DenseMap<const Local*, BoundLocal> locals_;
  /// The declaration, and the lambdas that enclose the current expression.
  llvm::SmallVector<Shape*> functions_;
};

} // namespace sigilc::check::flow
