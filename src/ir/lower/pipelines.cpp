// `map`, `filter` and `reduce` as loops. A lambda written in place becomes the loop's body.
#include "ir/lower/body.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sigilc::ir {

using check::ListOperator;

Expr BodyLowering::computePipeline(const check::ListOperationExpr& last) {
  std::vector<const check::ListOperationExpr*> chain{&last};
  while (const auto* earlier = llvm::dyn_cast<check::ListOperationExpr>(chain.back()->list))
    chain.push_back(earlier);
  Expr value = atom(*chain.back()->list);
  for (const check::ListOperationExpr* operation : llvm::reverse(chain))
    if (!value.type->is(TypeKind::Never))
      value = computeLoop(*operation, value);
  return value;
}

Expr BodyLowering::computeLoop(const check::ListOperationExpr& operation, const Expr& list) {
  Callback callback{
      *operation.function, llvm::dyn_cast<check::LambdaExpr>(&check::withoutAscriptions(*operation.function)), {}};
  if (!callback.lambda)
    callback.value = calleeValue(callback.source);
  Expr initial = operation.initial ? compute(*operation.initial) : Expr{.op = Op::MakeList, .type = typeOf(operation)};
  if (initial.type->is(TypeKind::Never))
    return bind(std::move(initial));
  const char* role = operation.op == ListOperator::Map ? "mapped" : "kept";
  const Expr result = function_.read(addAccumulator(operation.initial ? "total" : role, std::move(initial)));

  Stmt loop{.kind = StmtKind::ForEach, .var = function_.addTemporary("item", list.type->element()), .value = list};
  const Expr item = function_.read(loop.var);
  const auto collect = [&](const Expr& value) {
    add(StmtKind::Assign, {.op = Op::Append, .type = result.type, .operands = {result, value}}, result.var());
  };
  loop.body = nested([&] {
    if (operation.op == ListOperator::Map)
      collect(runCallback(callback, {item}));
    else if (operation.op == ListOperator::Filter)
      addIf(runCallback(callback, {item}), [&] { collect(item); });
    else
      runCallback(callback, {result, item}, Destination{StmtKind::Assign, result.var()});
  });
  add(std::move(loop));
  return result;
}

Expr BodyLowering::runCallback(const Callback& callback, std::vector<Expr> arguments,
                               std::optional<Destination> destination) {
  const llvm::SaveAndRestore<bool> purity(isPure_,
                                          context_.checked.types.shape(substituted(callback.source.type))->row.empty());
  if (callback.lambda) {
    for (std::size_t index = 0; index < arguments.size(); ++index)
      name(*callback.lambda->parameters[index], std::move(arguments[index]));
    if (!destination)
      return atom(*callback.lambda->body);
    deliver(*callback.lambda->body, *destination);
    return unit();
  }
  Expr call = apply(callback.source, callback.value, std::move(arguments), callback.source.range);
  if (!destination)
    return bind(std::move(call));
  send(std::move(call), *destination);
  return unit();
}

} // namespace sigilc::ir
