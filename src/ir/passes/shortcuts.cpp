// A function that may wait often does not: it is at a leaf of its recursion, or the wait has a condition. Such a
// coroutine gets a plain twin, which takes those paths without a frame. On any other the twin starts the coroutine from
// the beginning, so it may only have done what is quick and leaves no trace.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

constexpr std::size_t maxSourceStatements = 200;
constexpr std::size_t maxTwinStatements = 24;

bool waits(const Stmt& stmt) { return stmt.value.await == Await::Suspend; }
bool awaitsFunction(const Stmt& stmt) { return waits(stmt) && stmt.value.is(Op::Call); }

/// A wait in a tail call does not count, since the callee's task is handed on.
bool needsFrame(llvm::ArrayRef<Stmt> block) {
  bool needs = false;
  walkStmts(block, [&](const Stmt& stmt) { needs |= stmt.is(StmtKind::Repeat) || (waits(stmt) && !isTailCall(stmt)); });
  return needs;
}

bool isRepeatable(const Expr& expr) {
  return !containsExpr(expr, [](const Expr& part) {
    if (part.op >= Op::Equal && part.op <= Op::GreaterOrEqual)
      return llvm::none_of(part.operands, [](const Expr& side) { return side.isLiteral() || !side.type->isCounted; });
    return part.op > Op::Length;
  });
}

bool isRepeatable(const Stmt& stmt) {
  return stmt.is(StmtKind::Declare) ||
         ((stmt.is(StmtKind::Let) || stmt.is(StmtKind::Assign)) && isRepeatable(stmt.value));
}

bool choosesRepeatably(const Arm& arm) {
  return (!arm.test || isRepeatable(*arm.test)) && (!arm.guard || isRepeatable(*arm.guard)) &&
         llvm::all_of(arm.setup, [](const Stmt& stmt) { return isRepeatable(stmt); });
}

/// The paths of `block` that need no frame, with `restart` for the others. Nothing if there are none.
std::optional<Block> findShortcut(llvm::ArrayRef<Stmt> block, const Stmt& restart) {
  if (!needsFrame(block))
    return block.vec();
  const auto* decisive = llvm::find_if(block, [](const Stmt& stmt) { return !isRepeatable(stmt); });
  if (!decisive->is(StmtKind::Branch) || !llvm::all_of(decisive->arms, choosesRepeatably))
    return std::nullopt;
  Block shortcut(block.begin(), decisive + 1);
  const bool goesOn = decisive + 1 != block.end();
  bool found = false;
  // What follows the branch may stand in only one arm, and the last is likely the usual case.
  for (Arm& arm : llvm::reverse(shortcut.back().arms)) {
    std::optional<Block> body;
    if (!goesOn || (!found && !leavesFunction(arm.body) && !needsFrame(arm.body))) {
      arm.body.insert(arm.body.end(), decisive + 1, block.end());
      body = findShortcut(arm.body, restart);
    }
    found |= body.has_value();
    arm.body = body.value_or(Block{restart});
  }
  return found ? std::optional(std::move(shortcut)) : std::nullopt;
}

/// Such a function takes one frame for all its turns, so there is little to save.
bool isMereLoop(const Function& function, llvm::ArrayRef<Function*> cycle) {
  bool repeats = false;
  bool recurses = cycle.size() > 1;
  walkStmts(function.body, [&](const Stmt& stmt) {
    if (stmt.value.calls(function))
      (stmt.is(StmtKind::Repeat) ? repeats : recurses) = true;
  });
  return repeats && !recurses;
}

using Twins = llvm::DenseMap<const Function*, Function*>;

void callTwins(Block& block, const Twins& twins) {
  walkStmts(block, [&](Stmt& stmt) {
    if (Function* twin = awaitsFunction(stmt) ? twins.lookup(stmt.value.function) : nullptr)
      stmt.value.function = twin;
  });
}

Function* addTwin(Function& function, Program& program) {
  if (function.convention != Convention::Coroutine || !isWithin(function.body, maxSourceStatements) ||
      llvm::any_of(function.parameters, [&](VarId parameter) { return function[parameter].isAssigned; }))
    return nullptr;
  Stmt restart{
      .kind = StmtKind::Return, .value = function.call(function.readParameters()), .position = function.position};
  restart.value.await = Await::Suspend;
  std::optional<Block> body = findShortcut(function.body, restart);
  if (!body || !isWithin(*body, maxTwinStatements))
    return nullptr;
  Function& twin = program.addFunction(function);
  twin.suffix += "_now";
  twin.comment = "As " + function.name + ", without a coroutine where it does not wait.";
  twin.convention = Convention::Shortcut;
  twin.inlining = Inlining::Suggested;
  twin.body = std::move(*body);
  return &twin;
}

} // namespace

void addShortcuts(Program& program) {
  llvm::DenseSet<const Function*> awaited;
  for (const auto& function : program.functions)
    walkStmts(function->body, [&](const Stmt& stmt) {
      if (awaitsFunction(stmt))
        awaited.insert(stmt.value.function);
    });
  Twins twins;
  for (const std::vector<Function*>& cycle : findCallCycles(program, [](const Stmt&) { return true; })) {
    for (Function* function : cycle) {
      const bool mayGain = awaited.contains(function) && !isMereLoop(*function, cycle);
      if (Function* twin = mayGain ? addTwin(*function, program) : nullptr) {
        // It calls only older twins, so that an endless chain of tail calls still takes no stack.
        callTwins(twin->body, twins);
        twins[function] = twin;
      }
    }
    for (Function* function : cycle)
      callTwins(function->body, twins);
  }
  if (!twins.empty())
    removeUnreachable(program);
}

} // namespace sigilc::ir
