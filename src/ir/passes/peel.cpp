// Most calls in a walk over a tree end at a leaf, and cost more to make than to answer. So the recursive calls go
// through a small function, which the C++ compiler inlines, that answers those cases itself.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

constexpr std::size_t maxPeeledArms = 3;
constexpr std::size_t maxLeafStatements = 3;
/// Each call grows by the peeled arms.
constexpr std::size_t maxRedirectedCalls = 32;

bool isLeaf(const Function& function, const Arm& arm) {
  const auto isLight = [&](const Stmt& stmt) {
    const bool makesNode = stmt.value.is(Op::Construct) &&
                           llvm::any_of(stmt.value.operands, [](const Expr& field) { return field.type->isCounted; });
    return (stmt.is(StmtKind::Let) || stmt.is(StmtKind::Return)) && !stmt.value.calls(function) && !makesNode;
  };
  return arm.test && !arm.guard && arm.body.size() <= maxLeafStatements && llvm::all_of(arm.body, isLight);
}

bool excludeEachOther(const Arm& left, const Arm& right) {
  const Expr* leftTest = leadingVariantTest(left);
  const Expr* rightTest = leadingVariantTest(right);
  return leftTest && rightTest && leftTest->variant != rightTest->variant &&
         isSameAtom(leftTest->operands[0], rightTest->operands[0]);
}

/// The arms of the function's opening match that need no recursion, and may be tried before the others.
std::vector<Arm> findLeaves(const Function& function) {
  std::vector<Arm> leaves;
  std::vector<const Arm*> passed;
  for (const Arm& arm : function.body.front().arms) {
    const auto isApart = [&](const Arm* earlier) { return excludeEachOther(*earlier, arm); };
    if (leaves.size() < maxPeeledArms && isLeaf(function, arm) && llvm::all_of(passed, isApart))
      leaves.push_back(arm);
    else if (passed.size() < maxRedirectedCalls)
      passed.push_back(&arm);
    else
      break;
  }
  return leaves;
}

void peel(Function& function, Program& program) {
  if (function.body.size() != 1 || function.suspends() || isWithin(function.body, maxSuggestedStatements))
    return;
  std::vector<Expr*> calls;
  walkStmts(function.body, [&](Stmt& stmt) {
    if (stmt.value.calls(function) && !stmt.is(StmtKind::Repeat))
      calls.push_back(&stmt.value);
  });
  if (calls.size() < 2 || calls.size() > maxRedirectedCalls)
    return;
  Stmt branch{.kind = StmtKind::Branch, .position = function.position, .arms = findLeaves(function)};
  if (branch.arms.empty())
    return;
  Function& front = program.addFunction(function);
  front.suffix += "_leaves";
  front.inlining = Inlining::Forced;
  front.comment = "As " + function.name + ", without a call for the simplest cases.";
  branch.arms.emplace_back().body = {
      {.kind = StmtKind::Return, .value = function.call(front.readParameters()), .position = function.position}};
  front.body = {std::move(branch)};
  for (Expr* call : calls)
    call->function = &front;
}

} // namespace

void peelLeaves(Program& program) {
  for (std::size_t index = 0, count = program.functions.size(); index < count; ++index)
    peel(*program.functions[index], program);
}

} // namespace sigilc::ir
