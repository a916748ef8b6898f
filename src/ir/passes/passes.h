// The passes over the IR, in the order in which they run.
#pragma once

#include "ir/ir.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace sigilc::ir {

/// Runs every pass; without `optimize`, only those that the language's meaning and costs need.
void runPasses(Program& program, bool optimize);

/// Gives the function values that the program may compare a key, so that equality does not depend on sharing.
void attachClosureKeys(Program& program);
/// Calls known function values directly, inlining what makes them and copying what takes them.
void specializeCallbacks(Program& program);
/// Drops values that nothing reads.
void removeDeadValues(Function& function);
/// Drops functions that nothing reaches, and captures and sites that nothing reads.
void removeDeadFunctions(Program& program);
/// As that, but keeps every parameter.
void removeUnreachable(Program& program);
/// Turns a function type through which tail calls go round into a sum, and its calls into plain ones.
void convertContinuations(Program& program);
/// Moves a lambda, a copy, or a partner in tail calls into the function that calls it.
void absorbCallees(Program& program);
/// Turns self and mutual tail calls into loops.
void loopTailCalls(Program& program);
/// Decides which types are boxed and which are counted.
void chooseLayouts(TypeTable& types);
/// Makes one loop of two, where the first only builds a list for the second.
void fuseLoops(Program& program);
/// Has a function that builds a list or string around its own result add to one result instead.
void accumulateResults(Program& program);
/// Decides which functions are coroutines, and which calls wait.
void findSuspensions(Program& program);
/// Counts through ranges, and makes room at once for a list of known length.
void tightenLoops(Function& function, TypeTable& types);
/// Builds a value that shares fields with an older one by updating that one.
void reuseAggregates(Function& function);
/// Marks the trees and linked lists that the function's recursion goes through.
void findWalkedParameters(Function& function);
/// Answers the simplest cases of a branching recursion without a call.
void peelLeaves(Program& program);
/// Answers without a coroutine the calls of one that do not wait.
void addShortcuts(Program& program);
/// Decides which parameters are borrowed.
void inferBorrows(Program& program);
/// The C++ compiler is asked to inline a function of up to this size into itself.
inline constexpr std::size_t maxSuggestedStatements = 28;
/// Decides which functions the C++ compiler should inline.
void chooseInlining(Program& program);
/// Turns last uses into moves, and updates into stores.
void insertMoves(Function& function);
/// Empties dead variables that would keep another from being updated in place.
void releaseDeadSharers(Function& function);
/// Folds temporaries into their uses wherever C++ keeps the order of evaluation.
void nestExpressions(Function& function);

/// Groups the functions that reach one another through the calls that count, callees first. Most are alone.
std::vector<std::vector<Function*>> findCallCycles(Program& program, llvm::function_ref<bool(const Stmt&)> counts);
/// Calls `update` on every function, and again on the callers of each for which it returns true.
void propagateToCallers(Program& program, llvm::function_ref<bool(Function&)> update);

} // namespace sigilc::ir
