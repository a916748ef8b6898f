// A lambda or a specialised copy that just one call reaches goes back into its caller. `bindResult(λ…,result)` is then
// a plain match: nothing is captured, a record can be moved field by field, and recursion through it is a loop.
//
// So does a function that trades tail calls with its caller, as `apply` does with `eval`. The caller then loops by
// itself, and its arguments need not be packed for a loop that the two share.
#include "ir/inline.h"
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>

namespace sigilc::ir {
namespace {

/// C++ optimisers slow down over large functions, and readers over deep ones.
constexpr std::size_t maxGrownStatements = 300;
constexpr unsigned maxNesting = 8;
/// For a call that is not the last thing done, whose callee's variables will then live longer.
constexpr std::size_t maxMidwayStatements = 8;
/// For a callee that stays, because others call it too.
constexpr std::size_t maxRepeatedStatements = 40;

class Absorber {
public:
  explicit Absorber(Program& program) {
    for (const std::vector<Function*>& members : findCallCycles(program, isTailCall)) {
      ++lastCycle_;
      for (const Function* member : members)
        callees_[member].tailCycle = lastCycle_;
    }
    for (const auto& function : program.functions)
      countMentions(*function);
    for (const Function* exported : program.exported)
      ++callees_[exported].mentions;
    ++callees_[program.main].mentions;
  }

  void absorbInto(Function& function, bool mayRepeat) {
    const std::size_t size = countStatements(function.body);
    if (size >= maxGrownStatements)
      return;
    room_ = maxGrownStatements - size;
    mayRepeat_ = mayRepeat;
    absorbIn(function, function.body, 0);
  }

private:
  struct Callee {
    unsigned tailCycle = 0;
    unsigned mentions = 0;
    unsigned tailCallsInCycle = 0;
  };

  bool tradesTailCalls(const Function& caller, const Stmt& stmt) const {
    return isTailCall(stmt) && callees_.lookup(&caller).tailCycle == callees_.lookup(stmt.value.function).tailCycle;
  }

  void countMentions(const Function& function) {
    walkStmts(function.body, [&](const Stmt& stmt) {
      if (!stmt.value.function)
        return;
      const bool isInCycle = tradesTailCalls(function, stmt);
      ++callees_[stmt.value.function].mentions;
      callees_[stmt.value.function].tailCallsInCycle += isInCycle ? 1 : 0;
    });
  }

  void absorbIn(Function& caller, Block& block, unsigned nesting) {
    for (auto stmt = block.begin(); stmt != block.end();) {
      if (mayAbsorb(caller, *stmt)) {
        Function& callee = *stmt->value.function;
        room_ -= countStatements(callee.body);
        stmt = inlineCall(caller, block, stmt);
        if (--callees_[&callee].mentions == 0)
          callee.body.clear();
        else
          leaveCycle(callee);
        continue;
      }
      if (nesting < maxNesting)
        forEachOwnBlock(*stmt, [&](Block& inner) { absorbIn(caller, inner, nesting + 1); });
      ++stmt;
    }
  }

  /// Its copy makes its calls within the cycle now, and it makes them once more from outside.
  void leaveCycle(const Function& function) {
    callees_[&function].tailCycle = ++lastCycle_;
    countMentions(function);
  }

  bool mayAbsorb(const Function& caller, const Stmt& stmt) const {
    if (!stmt.value.is(Op::Call))
      return false;
    const Callee callee = callees_.lookup(stmt.value.function);
    const bool closesCycle = tradesTailCalls(caller, stmt) && callee.tailCallsInCycle == 1;
    if (callee.mentions > 1)
      return mayRepeat_ && closesCycle && mayInline(caller, stmt, std::min(room_, maxRepeatedStatements));
    return (closesCycle || !stmt.value.function->suffix.empty()) &&
           mayInline(caller, stmt, stmt.is(StmtKind::Return) ? room_ : std::min(room_, maxMidwayStatements));
  }

  llvm::DenseMap<const Function*, Callee> callees_;
  unsigned lastCycle_ = 0;
  std::size_t room_ = 0;
  bool mayRepeat_ = false;
};

} // namespace

void absorbCallees(Program& program) {
  Absorber absorber(program);
  for (const bool mayRepeat : {false, true})
    for (auto& function : program.functions)
      absorber.absorbInto(*function, mayRepeat);
  std::erase_if(program.functions, [](const auto& function) { return function->body.empty(); });
}

} // namespace sigilc::ir
