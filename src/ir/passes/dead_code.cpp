#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

bool hasOrderedPart(const Expr& expr) {
  return containsExpr(expr, [](const Expr& part) { return part.isOrdered(); });
}

class DeadValueRemover {
public:
  explicit DeadValueRemover(const Function& function) : reads_(countReads(function)) {}

  /// Works backwards, so that a value which only dead ones read dies in the same sweep.
  void sweep(Block& block) {
    Block kept;
    for (Stmt& stmt : llvm::reverse(block)) {
      sweepInside(stmt);
      if (isNeeded(stmt))
        kept.push_back(std::move(stmt));
      else
        forEachOwnExpr(stmt, [&](const Expr& expr) { forget(expr); });
    }
    block.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
  }

private:
  void sweepInside(Stmt& stmt) {
    sweep(stmt.body);
    for (Arm& arm : stmt.arms) {
      sweep(arm.body);
      sweep(arm.setup);
    }
  }

  bool isNeeded(Stmt& stmt) const {
    const bool definesVar = stmt.is(StmtKind::Let) || stmt.is(StmtKind::Assign) || stmt.is(StmtKind::Declare);
    // A region exists only as a variable, even if something that never returns keeps it from running.
    if (definesVar && reads_[static_cast<unsigned>(stmt.var)] == 0 && !stmt.value.is(Op::NewRegion))
      stmt.kind = StmtKind::Do;
    if (stmt.is(StmtKind::Do))
      return stmt.hasValue() && hasOrderedPart(stmt.value);
    return true;
  }

  void forget(const Expr& expr) {
    walkExpr(expr, [&](const Expr& part) {
      if (part.is(Op::Var))
        --reads_[part.number];
    });
  }

  std::vector<unsigned> reads_;
};

/// Finds the implicit parameters that are only ever handed on to others like them.
class IdleParameters {
public:
  explicit IdleParameters(Program& program) {
    for (auto& function : program.functions)
      for (const VarId parameter : function->parameters)
        if ((*function)[parameter].isImplicit)
          idle_.insert(&(*function)[parameter]);
    propagateToCallers(program, [&](Function& function) {
      const std::size_t before = idle_.size();
      walkStmts(function.body,
                [&](const Stmt& stmt) { forEachOwnExpr(stmt, [&](const Expr& expr) { markReads(function, expr); }); });
      return idle_.size() != before;
    });
  }

  bool empty() const { return idle_.empty(); }
  bool contains(const Function& function, VarId parameter) const { return idle_.contains(&function[parameter]); }
  bool receives(const Expr& expr, std::size_t operand) const {
    return expr.function && contains(*expr.function, parameterFor(expr, operand));
  }

private:
  void markReads(const Function& function, const Expr& expr) {
    if (expr.is(Op::Var))
      idle_.erase(&function[expr.var()]);
    for (std::size_t index = 0; index < expr.operands.size(); ++index)
      if (!receives(expr, index))
        markReads(function, expr.operands[index]);
  }

  llvm::DenseSet<const Variable*> idle_;
};

bool removeIdleParameters(Program& program) {
  const IdleParameters idle(program);
  for (auto& function : program.functions)
    walkExprs(function->body, [&](Expr& expr) {
      if (!expr.function)
        return;
      std::vector<Expr> kept;
      for (std::size_t index = 0; index < expr.operands.size(); ++index)
        if (!idle.receives(expr, index))
          kept.push_back(std::move(expr.operands[index]));
      expr.operands = std::move(kept);
    });
  for (auto& function : program.functions)
    llvm::erase_if(function->parameters, [&](VarId parameter) { return idle.contains(*function, parameter); });
  return !idle.empty();
}

} // namespace

void removeDeadValues(Function& function) { DeadValueRemover(function).sweep(function.body); }

void removeUnreachable(Program& program) {
  llvm::DenseSet<const Function*> reached;
  std::vector<Function*> pending;
  const auto reach = [&](Function* function) {
    if (function && reached.insert(function).second)
      pending.push_back(function);
  };
  reach(program.main);
  for (const Test& test : program.tests)
    reach(test.entry);
  for (Function* function : program.exported)
    reach(function);
  while (!pending.empty()) {
    Function& function = *pending.back();
    pending.pop_back();
    removeDeadValues(function);
    walkExprs(function.body, [&](const Expr& expr) { reach(expr.function); });
  }
  llvm::erase_if(program.functions, [&](const auto& function) { return !reached.contains(function.get()); });
}

void removeDeadFunctions(Program& program) {
  do
    removeUnreachable(program);
  while (removeIdleParameters(program));
}

} // namespace sigilc::ir
