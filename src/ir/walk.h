// Traversals of the IR. Each works on const and mutable trees alike.
#pragma once

#include "base/components.h"
#include "ir/ir.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace sigilc::ir {

/// Visits `expr` and everything in it, operands first.
template <class E, class Visit>
void walkExpr(E& expr, const Visit& visit) {
  for (auto& operand : expr.operands)
    walkExpr(operand, visit);
  visit(expr);
}

/// Visits the expressions that stand directly in `stmt`.
template <class S, class Visit>
void forEachOwnExpr(S& stmt, const Visit& visit) {
  if (stmt.hasValue())
    visit(stmt.value);
  for (auto& arm : stmt.arms) {
    if (arm.test)
      visit(*arm.test);
    if (arm.guard)
      visit(*arm.guard);
  }
}

/// Visits the blocks that stand directly in `stmt`.
template <class S, class Visit>
void forEachOwnBlock(S& stmt, const Visit& visit) {
  if (stmt.is(StmtKind::ForEach))
    visit(stmt.body);
  for (auto& arm : stmt.arms) {
    visit(arm.setup);
    visit(arm.body);
  }
}

/// Visits every statement, in source order.
template <class B, class Visit>
void walkStmts(B& block, const Visit& visit) {
  for (auto& stmt : block) {
    visit(stmt);
    forEachOwnBlock(stmt, [&](auto& inner) { walkStmts(inner, visit); });
  }
}

template <class B, class Visit>
void walkExprs(B& block, const Visit& visit) {
  walkStmts(block, [&](auto& stmt) { forEachOwnExpr(stmt, [&](auto& expr) { walkExpr(expr, visit); }); });
}

bool containsExpr(const Expr& expr, llvm::function_ref<bool(const Expr&)> matches);

std::size_t countStatements(const Block& block);
/// Whether the block has at most so many statements. Unlike counting, this is quick for a large one.
bool isWithin(const Block& block, std::size_t maxStatements);

/// How often each variable is read.
std::vector<unsigned> countReads(const Function& function);

/// The parameter of `expr.function` that an operand of a Call or Closure is passed to.
VarId parameterFor(const Expr& expr, std::size_t operand);

/// What `expr` does with its operand.
Use useOfOperand(const Expr& expr, std::size_t operand);

} // namespace sigilc::ir
