#include "check/boundaries/conversions.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::check {

using llvm::cast;

void forEachConversion(TypeStore& types, const Expr& expr, llvm::function_ref<void(const Conversion&)> visit) {
  const Type* shape = types.shape(expr.type);
  const auto into = [&](const Type* to, Exprs values) {
    for (const Expr* value : values) {
      visit({value->range, value->type, to});
    }
  };
  const auto pairwise = [&](llvm::ArrayRef<const Type*> targets, Exprs values) {
    for (auto [to, value] : llvm::zip(targets, values)) {
      into(to, value);
    }
  };
  const auto eachItem = [&](const Expr& list, const Expr& function) {
    visit({function.range, list.type, types.list(types.shape(function.type)->parameters().back())});
  };
  switch (expr.kind) {
  case ExprKind::Call:
    return pairwise(types.shape(cast<CallExpr>(expr).callee->type)->parameters(), cast<CallExpr>(expr).arguments);
  case ExprKind::Lambda: return into(shape->result(), cast<LambdaExpr>(expr).body);
  case ExprKind::List: return into(shape->element(), cast<ListExpr>(expr).items);
  case ExprKind::Map:
    into(shape->key(), cast<MapExpr>(expr).keys);
    return into(shape->value(), cast<MapExpr>(expr).values);
  case ExprKind::Tuple: return pairwise(shape->parts, cast<TupleExpr>(expr).members);
  case ExprKind::Record: return pairwise(shape->parts, cast<RecordExpr>(expr).fields);
  case ExprKind::Ascribe: return into(expr.type, cast<AscribeExpr>(expr).value);
  case ExprKind::Construct:
    for (auto [payload, value] :
         llvm::zip(cast<ConstructExpr>(expr).variant->payload, cast<ConstructExpr>(expr).arguments)) {
      into(types.substitute(payload, {shape->parts, {}}), value);
    }
    return;
  case ExprKind::Binary:
    return shape->is(TypeKind::List) ? into(expr.type, {cast<BinaryExpr>(expr).left, cast<BinaryExpr>(expr).right})
                                     : void();
  case ExprKind::Match:
    for (const Arm& arm : cast<MatchExpr>(expr).arms) {
      into(expr.type, arm.body);
    }
    return;
  case ExprKind::ListOperation: {
    const auto& operation = cast<ListOperationExpr>(expr);
    eachItem(*operation.list, *operation.function);
    if (operation.initial) {
      into(expr.type, operation.initial);
      visit({operation.function->range, types.shape(operation.function->type)->result(), expr.type});
    }
    return;
  }
  case ExprKind::Region:
    for (const Spawn& spawn : cast<RegionExpr>(expr).spawns) {
      if (spawn.list) {
        eachItem(*spawn.list, *spawn.work);
      }
      visit({spawn.work->range, spawn.list ? types.shape(spawn.work->type)->result() : spawn.work->type,
             cast<RegionExpr>(expr).childResult});
    }
    return;
  default: return;
  }
}

} // namespace sigilc::check
