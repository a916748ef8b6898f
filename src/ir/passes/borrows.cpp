// A parameter is borrowed unless its function gains from owning it ("Counting Immutable Beans", Ullrich and de Moura,
// 2019). Every parameter starts borrowed, and uses raise it until nothing changes. One that recursion walks is the
// exception: owning it would cost a count at every level, to save one where it is kept.
#include "ir/passes/passes.h"
#include "ir/places.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

/// Whether a part of `place`'s root can be had for free by a function that owns the root, and at no cost to callers.
bool liesInPlainWrappers(const Place& place) {
  if (!place.parent)
    return true;
  const Type& holder = *place.parent->path.type;
  return (holder.layout == Layout::Union || holder.is(TypeKind::Tuple)) && liesInPlainWrappers(*place.parent);
}

class BorrowInference {
public:
  explicit BorrowInference(Function& function) : function_(function), places_(function) {}

  bool raiseUses() {
    walkStmts(function_.body, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::Repeat))
        ownWhatIsRebound(stmt.value);
      if (stmt.is(StmtKind::Return))
        note(stmt.value, Use::Keep);
      // An accumulator, or a branch's result, may be updated next.
      if (stmt.is(StmtKind::Assign) || (stmt.is(StmtKind::Let) && function_[stmt.var].isAssigned))
        note(stmt.value, Use::Update);
      for (std::size_t index = 0; index < stmt.value.operands.size(); ++index)
        note(stmt.value.operands[index], useOfOperand(stmt.value, index));
    });
    return raised_;
  }

private:
  bool isParameter(VarId var) const { return llvm::is_contained(function_.parameters, var); }

  void raise(VarId parameter, Use use) {
    Use& current = function_[parameter].use;
    raised_ |= use > current;
    current = std::max(current, use);
  }

  void note(const Expr& operand, Use use) {
    if (use == Use::Read || !operand.type->isCounted)
      return;
    const Reference reference = places_.resolve(operand);
    if (!reference || reference.access == Access::Item || !isParameter(reference.place->root))
      return;
    const bool isFreeToKeep = reference.access == Access::Whole && liesInPlainWrappers(*reference.place);
    if (use == Use::Update || (isFreeToKeep && !function_[reference.place->root].isWalked))
      raise(reference.place->root, use);
  }

  void ownWhatIsRebound(const Expr& call) {
    for (const auto [parameter, next] : llvm::zip(function_.parameters, call.operands)) {
      if (!next.type->isCounted || mayLendToNextTurn(function_, parameter, places_.resolve(next)))
        continue;
      Variable& variable = function_[parameter];
      if (variable.isWalked)
        raised_ |= !std::exchange(variable.hasHolder, true);
      else
        raise(parameter, Use::Keep);
    }
  }

  Function& function_;
  Places places_;
  bool raised_ = false;
};

void findWalkedIn(Function& function, const Block& block, Places& places) {
  std::vector<unsigned> timesPassed(function.parameters.size());
  for (const Stmt& stmt : block) {
    forEachOwnBlock(stmt, [&](const Block& inner) { findWalkedIn(function, inner, places); });
    if (!stmt.value.is(Op::Call) || stmt.value.function != &function)
      continue;
    for (auto [parameter, operand, times] : llvm::zip(function.parameters, stmt.value.operands, timesPassed)) {
      const Reference source = operand.type->layout == Layout::BoxedUnion ? places.resolve(operand) : Reference();
      if (source && source.place->root == parameter)
        function[parameter].isWalked |= source.place->parent ? !stmt.is(StmtKind::Repeat) : ++times > 1;
    }
  }
}

/// Where few of a walk's cases could reuse a node, that is not worth owning the tree for.
void dropRareUpdates(Function& function, VarId tree) {
  std::vector<Expr*> updates;
  std::size_t ownCalls = 0;
  walkStmts(function.body, [&](Stmt& stmt) {
    ownCalls += stmt.value.function == &function && !stmt.is(StmtKind::Repeat) ? 1 : 0;
    if (stmt.value.is(Op::Update) && stmt.value.operands[0].isVar(tree))
      updates.push_back(&stmt.value);
  });
  if (2 * updates.size() < ownCalls)
    for (Expr* update : updates)
      *update = constructInstead(std::move(*update));
}

} // namespace

void findWalkedParameters(Function& function) {
  const auto isNode = [&](VarId parameter) { return function[parameter].type->layout == Layout::BoxedUnion; };
  if (function.suspends() || llvm::none_of(function.parameters, isNode))
    return;
  Places places(function);
  findWalkedIn(function, function.body, places);
  for (const VarId parameter : function.parameters)
    if (function[parameter].isWalked)
      dropRareUpdates(function, parameter);
}

void inferBorrows(Program& program) {
  // A coroutine's frame may outlive its caller's, so it owns everything.
  for (auto& function : program.functions)
    for (const VarId parameter : function->parameters)
      if (function->convention != Convention::Coroutine)
        (*function)[parameter].use = Use::Read;
  propagateToCallers(program, [](Function& function) { return BorrowInference(function).raiseUses(); });
}

} // namespace sigilc::ir
