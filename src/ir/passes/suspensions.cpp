// A function is a coroutine only if it can reach a native that suspends. A call of a function value can do so only if
// the program makes a value of that type, within the call's effects, from such a function.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace sigilc::ir {
namespace {

class SuspensionFinder {
public:
  explicit SuspensionFinder(Program& program) : program_(program) {}

  void run() {
    do
      propagateToCallers(program_, [&](Function& function) { return markCalls(function); });
    while (noteSuspendingValues());
    for (auto& function : program_.functions)
      walkStmts(function->body, [&](Stmt& stmt) {
        if (stmt.value.is(Op::Call) && !maySuspend(stmt.value))
          stmt.value.await = Await::No;
      });
    llvm::SetVector<Function*> candidates;
    for (auto& function : program_.functions)
      if (function->suspends() && waitsOnlyInTailCalls(*function))
        candidates.insert(function.get());
    // Only a true coroutine starts lazily, so forwarding to nothing else keeps the stack flat.
    for (Function* function : candidates)
      if (!callsAnyOf(*function, candidates))
        makeForwarding(*function);
  }

private:
  bool maySuspend(const Expr& call) const {
    if (call.is(Op::Call))
      return call.function->suspends();
    if (!call.is(Op::CallValue))
      return false;
    const auto found = suspendingValues_.find(call.operands[0].type);
    return found != suspendingValues_.end() &&
           llvm::any_of(found->second, [&](Effects effects) { return (effects & ~call.number) == 0; });
  }

  /// Says whether the function has just turned out to be a coroutine.
  bool markCalls(Function& function) const {
    const bool suspended = function.suspends();
    walkStmts(function.body, [&](Stmt& stmt) {
      if (!stmt.is(StmtKind::Repeat) && stmt.value.await == Await::No && maySuspend(stmt.value))
        stmt.value.await = Await::Suspend;
      if (stmt.value.await == Await::Suspend)
        function.convention = Convention::Coroutine;
    });
    return function.suspends() != suspended;
  }

  bool noteSuspendingValues() {
    bool foundMore = false;
    for (const auto& function : program_.functions)
      walkExprs(function->body, [&](const Expr& expr) {
        if (expr.is(Op::Closure) && expr.function->suspends())
          foundMore |= suspendingValues_[expr.type].insert(expr.function->effects);
      });
    return foundMore;
  }

  /// Whether every path ends by calling a function that suspends, and nothing waits before that.
  static bool waitsOnlyInTailCalls(const Function& function) {
    bool holds = true;
    walkStmts(function.body, [&](const Stmt& stmt) {
      const bool waits = stmt.value.await == Await::Suspend;
      holds &= stmt.is(StmtKind::Return) ? waits && stmt.value.is(Op::Call) : !waits;
    });
    return holds;
  }

  static bool callsAnyOf(const Function& function, const llvm::SetVector<Function*>& callees) {
    bool calls = false;
    walkStmts(function.body,
              [&](const Stmt& stmt) { calls |= stmt.is(StmtKind::Return) && callees.contains(stmt.value.function); });
    return calls;
  }

  static void makeForwarding(Function& function) {
    function.convention = Convention::Forwarding;
    walkStmts(function.body, [](Stmt& stmt) {
      if (stmt.is(StmtKind::Return))
        stmt.value.await = Await::Forward;
    });
  }

  Program& program_;
  llvm::DenseMap<const Type*, llvm::SmallSetVector<Effects, 4>> suspendingValues_;
};

} // namespace

void findSuspensions(Program& program) { SuspensionFinder(program).run(); }

} // namespace sigilc::ir
