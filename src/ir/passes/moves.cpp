// A use that keeps a value may move it if nothing reads that place afterwards. Knowing what is read afterwards means
// walking backwards. Liveness is per field, so `state.items⧺[x]` updates in place while `state.count` is still to be
// read. C++ destructors do the rest of reference counting.
#include "ir/passes/passes.h"
#include "ir/places.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SparseBitVector.h>

namespace sigilc::ir {
namespace {

using LiveSet = llvm::SparseBitVector<>;

bool anyPartIn(const Place& place, const LiveSet& set) {
  return set.test(place.id) || llvm::any_of(place.children, [&](const Place* part) { return anyPartIn(*part, set); });
}

bool overlaps(const Place& place, const LiveSet& set) {
  for (const Place* holder = place.parent; holder; holder = holder->parent)
    if (set.test(holder->id))
      return true;
  return anyPartIn(place, set);
}

void removeWithParts(const Place& place, LiveSet& set) {
  set.reset(place.id);
  for (const Place* part : place.children)
    removeWithParts(*part, set);
}

bool isMove(const Expr& expr) { return expr.is(Op::Move); }

bool isView(const Function& function, const Expr& expr) {
  return expr.is(Op::Rest) || (expr.is(Op::Var) && function[expr.var()].isView);
}

/// In `f(state,state.count)` the part would keep the whole from moving, so it gets a statement of its own.
class PartHoister {
public:
  explicit PartHoister(Function& function) : function_(function), places_(function) {}

  void hoistIn(Block& block) {
    Block result;
    for (Stmt& stmt : block) {
      forEachOwnBlock(stmt, [&](Block& inner) { hoistIn(inner); });
      hoistFrom(stmt, result);
      result.push_back(std::move(stmt));
    }
    block = std::move(result);
  }

private:
  void hoistFrom(Stmt& stmt, Block& before) {
    std::vector<Expr>& operands = stmt.value.operands;
    LiveSet kept;
    for (std::size_t index = 0; index < operands.size(); ++index)
      if (operands[index].type->isCounted && useOfOperand(stmt.value, index) != Use::Read)
        if (const Reference whole = places_.resolve(operands[index]); whole && whole.access != Access::Item)
          kept.set(whole.place->id);
    if (kept.empty())
      return;
    for (Expr& operand : operands) {
      if (!isPartOf(operand, kept))
        continue;
      const VarId copy = function_.addTemporary(nameOf(operand), operand.type);
      function_[copy].isCopy = true;
      before.push_back({.kind = StmtKind::Let, .var = copy, .value = std::move(operand), .position = stmt.position});
      operand = function_.read(copy);
    }
  }

  bool isPartOf(const Expr& operand, const LiveSet& wholes) {
    const Reference part = places_.resolve(operand);
    if (!part)
      return false;
    for (const Place* holder = part.access == Access::Item ? part.place : part.place->parent; holder;
         holder = holder->parent)
      if (wholes.test(holder->id))
        return true;
    return false;
  }

  std::string nameOf(const Expr& part) const {
    if (part.is(Op::Field) && part.operands[0].type->is(TypeKind::Record))
      return part.operands[0].type->variants[0].fields[part.number].name;
    return part.is(Op::Var) ? function_[part.var()].name + "Copy" : "part";
  }

  Function& function_;
  Places places_;
};

class MoveInserter {
public:
  explicit MoveInserter(Function& function) : function_(function), places_(function) {}

  /// Turns what is live after the block into what is live before it.
  void visit(Block& block, LiveSet& live) {
    for (Stmt& stmt : llvm::reverse(block))
      visit(stmt, live);
  }

private:
  void visit(Stmt& stmt, LiveSet& live) {
    switch (stmt.kind) {
    case StmtKind::Branch: return visitBranch(stmt, live);
    case StmtKind::ForEach: return visitLoop(stmt, live);
    case StmtKind::Return:
    case StmtKind::Repeat:
    case StmtKind::Unreachable: live.clear(); break;
    case StmtKind::Let:
      if (places_.isAlias(stmt.var))
        return markRead(stmt.value, live);
      [[fallthrough]];
    case StmtKind::Declare:
    case StmtKind::Assign: removeWithParts(places_.of(stmt.var), live); break;
    default: break;
    }
    if (stmt.hasValue())
      visitValue(stmt.value, live, stmt.is(StmtKind::Repeat));
  }

  void visitBranch(Stmt& stmt, LiveSet& live) {
    LiveSet laterArms;
    for (Arm& arm : llvm::reverse(stmt.arms)) {
      LiveSet before = live;
      visit(arm.body, before);
      if (arm.guard) {
        before |= laterArms;
        markRead(*arm.guard, before);
      }
      visit(arm.setup, before);
      laterArms |= before;
      if (arm.test)
        markRead(*arm.test, laterArms);
    }
    live = std::move(laterArms);
  }

  /// Whatever the body reads from outside, its next turn reads again.
  void visitLoop(Stmt& stmt, LiveSet& live) {
    markRead(stmt.value, live);
    walkStmts(stmt.body,
              [&](const Stmt& inner) { forEachOwnExpr(inner, [&](const Expr& expr) { markRead(expr, live); }); });
    walkStmts(stmt.body, [&](const Stmt& inner) {
      if (inner.is(StmtKind::Let) || inner.is(StmtKind::Declare))
        removeWithParts(places_.of(inner.var), live);
    });
    LiveSet beforeBody = live;
    visit(stmt.body, beforeBody);
  }

  bool isOwned(const Reference& reference) const {
    if (!reference)
      return false;
    const Variable& root = function_[reference.place->root];
    return root.type->isCounted && root.use != Use::Read;
  }

  void markRead(const Expr& expr, LiveSet& live) {
    if (expr.is(Op::IsVariant))
      return markPart(expr.operands[0], live, [&](const Place& sum) { live.set(places_.tag(sum).id); });
    if (expr.is(Op::Update))
      markBaseOf(expr, live);
    else if (const Reference reference = places_.resolve(expr); isOwned(reference))
      live.set(reference.place->id);
    const bool coversFirstOperand = expr.isReference() || expr.is(Op::Update);
    for (std::size_t index = coversFirstOperand ? 1 : 0; index < expr.operands.size(); ++index)
      markRead(expr.operands[index], live);
  }

  /// An update does not read the fields that it replaces, so they may be moved out beforehand.
  void markBaseOf(const Expr& update, LiveSet& live) {
    markPart(update.operands[0], live, [&](const Place& base) {
      live.set(places_.tag(base).id);
      for (std::size_t index = 1; index < update.operands.size(); ++index)
        if (update.operands[index].is(Op::Unchanged))
          live.set(places_.field(base, update.variant, index - 1).id);
    });
  }

  void markPart(const Expr& whole, LiveSet& live, llvm::function_ref<void(const Place&)> mark) {
    const Reference reference = places_.resolve(whole);
    if (isOwned(reference) && reference.access == Access::Whole)
      mark(*reference.place);
    else
      markRead(whole, live);
  }

  void visitValue(Expr& value, LiveSet& live, bool isLoopStep) {
    const LiveSet after = live;
    markRead(value, live);
    if (value.isReference())
      return keep(value, after);
    // C++ evaluates arguments in no set order, so a place that two of them share stays.
    const LiveSet shared = placesNamedTwice(value.operands);
    for (std::size_t index = 0; index < value.operands.size(); ++index) {
      Expr& operand = value.operands[index];
      if (useOfOperand(value, index) != Use::Read) {
        keep(operand, after, shared);
      } else if (isLoopStep && function_[function_.parameters[index]].hasHolder &&
                 !mayLendToNextTurn(function_, function_.parameters[index], places_.resolve(operand))) {
        keep(operand, after, shared);
        operand = {.op = Op::Hold, .type = operand.type, .operands = {operand}};
      }
    }
  }

  LiveSet placesNamedTwice(const std::vector<Expr>& operands) {
    LiveSet seen;
    LiveSet shared;
    for (const Expr& operand : operands)
      if (const Reference reference = places_.resolve(operand); isOwned(reference)) {
        if (overlaps(*reference.place, seen))
          shared.set(reference.place->id);
        seen.set(reference.place->id);
      }
    return shared;
  }

  void keep(Expr& operand, const LiveSet& after, const LiveSet& shared = {}) {
    if (!operand.type->isCounted)
      return;
    const Reference reference = places_.resolve(operand);
    const bool isAlone = isOwned(reference) && reference.access != Access::Item && !overlaps(*reference.place, shared);
    if (isAlone && !overlaps(*reference.place, after))
      operand = moveOf(operand, reference);
    else if (isAlone && operand.type->layout == Layout::Struct)
      keepByField(operand, after);
    else if (isView(function_, operand))
      operand = Expr{.op = Op::Retain, .type = operand.type, .operands = {operand}};
  }

  /// A copy of the whole would leave the fields that are dead holding what the keeper may want to update.
  void keepByField(Expr& record, const LiveSet& after) {
    Expr parts{.op = Op::Construct, .type = record.type};
    for (std::size_t index = 0; index < record.type->variants[0].fields.size(); ++index)
      keep(parts.operands.emplace_back(fieldOf(record, 0, index)), after);
    if (containsExpr(parts, isMove))
      record = std::move(parts);
  }

  static Expr moveOf(const Expr& operand, const Reference& reference) {
    const Place& place = *reference.place;
    const bool keepsItsName = reference.access == Access::Whole && place.parent;
    Expr move{.op = Op::Move, .type = operand.type, .operands = {keepsItsName ? operand : place.path}};
    for (const Place* holder = place.parent; holder; holder = holder->parent)
      if (holder->path.type->isBoxed())
        move.operands.push_back(holder->path);
    if (reference.access == Access::Whole)
      return move;
    return {.op = Op::Rest, .type = operand.type, .operands = {std::move(move)}, .number = reference.skipped};
  }

  Function& function_;
  Places places_;
};

/// Spells each update as stores into a variable that holds its base.
void expandUpdates(Function& function, Block& block) {
  Block result;
  for (Stmt& stmt : block) {
    forEachOwnBlock(stmt, [&](Block& inner) { expandUpdates(function, inner); });
    // A base that lives on would only be copied.
    if (stmt.value.is(Op::Update) && !containsExpr(stmt.value.operands[0], isMove))
      stmt.value = constructInstead(std::move(stmt.value));
    // `nest` knows where such a value may stand.
    for (Expr& operand : stmt.value.operands)
      if (operand.is(Op::Construct) && !stmt.value.is(Op::Construct) && !stmt.value.is(Op::Update)) {
        const VarId var = function.addTemporary("parts", operand.type);
        result.push_back({.kind = StmtKind::Let, .var = var, .value = operand, .position = stmt.position});
        operand = {.op = Op::Move, .type = operand.type, .operands = {function.read(var)}};
      }
    if (!stmt.value.is(Op::Update)) {
      result.push_back(std::move(stmt));
      continue;
    }
    Expr& base = stmt.value.operands[0];
    const bool isMovedVariable = base.is(Op::Move) && base.operands.size() == 1 && base.operands[0].is(Op::Var) &&
                                 !function[base.operands[0].var()].isAlias;
    VarId target = isMovedVariable ? base.operands[0].var() : stmt.var;
    const bool definesTarget = !isMovedVariable && stmt.is(StmtKind::Let);
    if (!isMovedVariable && !definesTarget)
      target = function.addTemporary("updated", base.type);
    if (!isMovedVariable) {
      function[target].isCopy = true;
      result.push_back({.kind = StmtKind::Let, .var = target, .value = base, .position = stmt.position});
    }
    base = function.read(target);
    Expr updated{.op = Op::Move, .type = base.type, .operands = {base}};
    result.push_back({.kind = StmtKind::Store, .var = target, .value = stmt.value, .position = stmt.position});
    stmt.value = std::move(updated);
    if (!definesTarget)
      result.push_back(std::move(stmt));
  }
  block = std::move(result);
}

/// Records on each variable what the passes and the emitter that follow need to know about aliasing.
void recordAliases(Function& function) {
  Places places(function);
  for (unsigned index = 0; index < function.variables.size(); ++index) {
    const auto var = static_cast<VarId>(index);
    const Reference target = places.resolve(function.read(var));
    function[var].isAlias = places.isAlias(var);
    function[var].root = target ? target.place->root : var;
    function[var].isView = function[var].type->is(TypeKind::List) && function[var].use == Use::Read;
  }
  walkStmts(function.body, [&](const Stmt& stmt) {
    if (stmt.is(StmtKind::Let) && function[stmt.var].isAlias)
      function[stmt.var].isView = isView(function, stmt.value);
  });
}

} // namespace

void insertMoves(Function& function) {
  PartHoister(function).hoistIn(function.body);
  recordAliases(function);
  LiveSet live;
  MoveInserter(function).visit(function.body, live);
  expandUpdates(function, function.body);
}

} // namespace sigilc::ir
