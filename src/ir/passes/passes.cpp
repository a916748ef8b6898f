#include "ir/passes/passes.h"

#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

namespace sigilc::ir {

void runPasses(Program& program, bool optimize) {
  attachClosureKeys(program);
  if (optimize)
    specializeCallbacks(program);
  removeDeadFunctions(program);
  convertContinuations(program);
  if (optimize)
    absorbCallees(program);
  loopTailCalls(program);
  chooseLayouts(program.types);
  if (optimize) {
    fuseLoops(program);
    accumulateResults(program);
  }
  removeDeadFunctions(program);
  findSuspensions(program);
  if (optimize) {
    for (auto& function : program.functions) {
      tightenLoops(*function, program.types);
      reuseAggregates(*function);
      removeDeadValues(*function);
      findWalkedParameters(*function);
    }
    peelLeaves(program);
    addShortcuts(program);
    inferBorrows(program);
    chooseInlining(program);
  }
  for (auto& function : program.functions) {
    insertMoves(*function);
    removeDeadValues(*function);
    releaseDeadSharers(*function);
    nestExpressions(*function);
  }
}

std::vector<std::vector<Function*>> findCallCycles(Program& program, llvm::function_ref<bool(const Stmt&)> counts) {
  llvm::DenseMap<const Function*, unsigned> indices;
  for (const auto& function : program.functions)
    indices.try_emplace(function.get(), indices.size());
  Adjacency callees(indices.size());
  for (const auto& function : program.functions)
    walkStmts(function->body, [&](const Stmt& stmt) {
      if (stmt.value.is(Op::Call) && counts(stmt))
        callees[indices[function.get()]].push_back(indices[stmt.value.function]);
    });
  std::vector<std::vector<Function*>> cycles;
  for (const Component& component : findComponents(callees)) {
    cycles.emplace_back();
    for (const unsigned index : component.nodes)
      cycles.back().push_back(program.functions[index].get());
  }
  return cycles;
}

void propagateToCallers(Program& program, llvm::function_ref<bool(Function&)> update) {
  llvm::DenseMap<const Function*, std::vector<Function*>> callers;
  llvm::SetVector<Function*> pending;
  for (auto& function : program.functions) {
    pending.insert(function.get());
    walkExprs(function->body, [&](const Expr& expr) {
      if (expr.function)
        callers[expr.function].push_back(function.get());
    });
  }
  // In rounds, so that a large function with many callees is not visited again for each of them.
  while (!pending.empty()) {
    const auto round = pending.takeVector();
    for (Function* function : llvm::reverse(round))
      if (update(*function))
        pending.insert(callers[function].begin(), callers[function].end());
  }
}

} // namespace sigilc::ir
