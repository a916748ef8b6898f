// Which functions the C++ compiler is asked to inline. Left to itself it counts the overflow checks and slow paths of a
// tiny function against it.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>

namespace sigilc::ir {
namespace {

// These count all that is inlined into the function too.
constexpr std::size_t maxForcedOperations = 48;
constexpr std::size_t maxOperationsOverAllCalls = 1000;

struct Survey {
  std::size_t operations = 0;
  unsigned ownCalls = 0;
  unsigned repeats = 0;
  /// It has no loop, and calls only what is inlined.
  bool isSimple = true;
};

using Counts = llvm::DenseMap<const Function*, std::size_t>;

Survey survey(const Function& function, const Counts& forcedOperations) {
  Survey found;
  walkStmts(function.body, [&](const Stmt& stmt) {
    found.repeats += stmt.is(StmtKind::Repeat) ? 1 : 0;
    found.isSimple &= !stmt.is(StmtKind::ForEach);
  });
  walkExprs(function.body, [&](const Expr& expr) {
    // A long list of literals is more than one operation.
    found.operations += expr.isAtom() ? 0 : 1 + expr.operands.size() / 4;
    if (expr.is(Op::Call)) {
      found.operations += forcedOperations.lookup(expr.function);
      found.ownCalls += expr.function == &function ? 1 : 0;
      found.isSimple &= forcedOperations.count(expr.function) != 0;
    }
  });
  return found;
}

Inlining choose(const Function& function, const Survey& found, std::size_t calls) {
  if (function.suspends() || function.isConstant || calls == 0)
    return Inlining::Unasked;
  if (found.isSimple && found.operations <= maxForcedOperations)
    return found.operations * calls <= maxOperationsOverAllCalls ? Inlining::Forced : Inlining::Suggested;
  // Lambdas and specialised copies belong inside their callers. And a function that is inlined into itself saves most
  // of the calls in a walk over a tree.
  const bool gains = found.ownCalls > found.repeats + 1 || !function.suffix.empty();
  return gains && isWithin(function.body, maxSuggestedStatements) ? Inlining::Suggested : Inlining::Unasked;
}

} // namespace

void chooseInlining(Program& program) {
  Counts calls;
  for (const auto& function : program.functions)
    walkStmts(function->body, [&](const Stmt& stmt) { ++calls[stmt.value.function]; });
  Counts forcedOperations;
  for (const std::vector<Function*>& cycle : findCallCycles(program, [](const Stmt&) { return true; }))
    for (Function* function : cycle) {
      if (function->inlining != Inlining::Unasked)
        continue;
      const Survey found = survey(*function, forcedOperations);
      function->inlining = choose(*function, found, calls.lookup(function));
      if (function->inlining == Inlining::Forced)
        forcedOperations[function] = found.operations;
    }
}

} // namespace sigilc::ir
