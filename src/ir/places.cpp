#include "ir/places.h"

#include "ir/walk.h"

namespace sigilc::ir {

bool bindsAlias(const Function& function, const Stmt& stmt) {
  if (!stmt.is(StmtKind::Let) && !stmt.is(StmtKind::ForEach))
    return false;
  const Variable& variable = function[stmt.var];
  return variable.type->isCounted && !variable.isCopy && !variable.isAssigned &&
         (stmt.is(StmtKind::ForEach) || stmt.value.isReference());
}

bool mayLendToNextTurn(const Function& function, VarId parameter, const Reference& source) {
  if (!source)
    return false;
  // Only a parameter is ever borrowed. What another one holds may go while this one stays.
  const Variable& root = function[source.place->root];
  return root.use == Use::Read && (!root.hasHolder || source.place->root == parameter);
}

Places::Places(const Function& function) : function_(function) {
  walkStmts(function.body, [&](const Stmt& stmt) {
    if (!bindsAlias(function, stmt))
      return;
    Reference target = resolve(stmt.value);
    if (stmt.is(StmtKind::ForEach))
      target.access = Access::Item;
    aliases_[static_cast<unsigned>(stmt.var)] = target;
  });
}

Reference Places::resolve(const Expr& expr) {
  if (expr.is(Op::Var)) {
    const auto alias = aliases_.find(expr.number);
    return alias == aliases_.end() ? Reference{&of(expr.var())} : alias->second;
  }
  if (!expr.isProjection() && !expr.is(Op::Index))
    return {};
  Reference base = resolve(expr.operands[0]);
  if (!base || base.access == Access::Item)
    return base;
  if (expr.is(Op::Field))
    return {&field(*base.place, expr.variant, expr.number)};
  if (expr.is(Op::Rest))
    return {base.place, Access::Rest, base.skipped + expr.number};
  return {base.place, Access::Item};
}

const Place& Places::of(VarId root) {
  const Place*& place = roots_[static_cast<unsigned>(root)];
  if (!place)
    place = &add(root, nullptr, function_.read(root));
  return *place;
}

const Place& Places::field(const Place& parent, unsigned variant, std::size_t index) {
  return child(parent, {variant + 1, index}, [&] { return fieldOf(parent.path, variant, index); });
}

const Place& Places::tag(const Place& parent) {
  return child(parent, {0, 0}, [] { return Expr{}; });
}

Place& Places::add(VarId root, const Place* parent, Expr path) {
  return places_.emplace_back(Place{static_cast<unsigned>(places_.size()), root, parent, {}, std::move(path)});
}

const Place& Places::child(const Place& parent, Step step, llvm::function_ref<Expr()> path) {
  const Place*& place = children_[{&parent, step}];
  if (!place) {
    place = &add(parent.root, &parent, path());
    places_[parent.id].children.push_back(place);
  }
  return *place;
}

} // namespace sigilc::ir
