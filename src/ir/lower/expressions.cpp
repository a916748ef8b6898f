// Literals, aggregates and operators.
#include "ir/lower/body.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <limits>

namespace sigilc::ir {
namespace {

using check::BinaryOperator;
using check::ExprKind;
using llvm::cast;

constexpr std::size_t maxConcatenatedAtOnce = 8;
constexpr std::size_t maxItemsPushedSingly = 4;

Op operationOf(BinaryOperator op) {
  switch (op) {
  case BinaryOperator::Add: return Op::Add;
  case BinaryOperator::Subtract: return Op::Subtract;
  case BinaryOperator::Multiply: return Op::Multiply;
  case BinaryOperator::Divide: return Op::Divide;
  case BinaryOperator::Remainder: return Op::Remainder;
  case BinaryOperator::Equal: return Op::Equal;
  case BinaryOperator::NotEqual: return Op::NotEqual;
  case BinaryOperator::Less: return Op::Less;
  case BinaryOperator::LessEqual: return Op::LessOrEqual;
  case BinaryOperator::Greater: return Op::Greater;
  default: return Op::GreaterOrEqual;
  }
}

bool isShortList(const Expr& value) { return value.is(Op::MakeList) && value.operands.size() <= maxItemsPushedSingly; }

} // namespace

Expr BodyLowering::compute(const check::Expr& expr) {
  const llvm::SaveAndRestore<Range> here(range_, expr.range.valid() ? expr.range : range_);
  return computeAny(expr);
}

Expr BodyLowering::computeAny(const check::Expr& expr) {
  const Type* type = typeOf(expr);
  switch (expr.kind) {
  case ExprKind::Literal: return literal(cast<check::LiteralExpr>(expr).value, type);
  case ExprKind::Local: return read(*cast<check::LocalExpr>(expr).local);
  case ExprKind::Function: return computeFunctionValue(cast<check::FunctionExpr>(expr));
  case ExprKind::Constant:
    return {
        .op = Op::Constant, .type = type, .function = &context_.instanceOf(*cast<check::ConstantExpr>(expr).constant)};
  case ExprKind::Call: return computeCall(cast<check::CallExpr>(expr));
  case ExprKind::Construct: {
    const auto& construct = cast<check::ConstructExpr>(expr);
    return {
        .op = Op::Construct, .type = type, .operands = atoms(construct.arguments), .variant = construct.variant->index};
  }
  case ExprKind::Lambda: {
    const auto& lambda = cast<check::LambdaExpr>(expr);
    return makeClosure("lambda", lambda.parameters, *lambda.body, type->result(),
                       context_.checked.types.shape(expr.type)->row);
  }
  case ExprKind::List: return computeList(cast<check::ListExpr>(expr));
  case ExprKind::Map: return computeMap(cast<check::MapExpr>(expr));
  case ExprKind::Tuple:
    return {.op = Op::Construct, .type = type, .operands = atoms(cast<check::TupleExpr>(expr).members)};
  case ExprKind::Record:
    return {.op = Op::Construct, .type = type, .operands = atoms(cast<check::RecordExpr>(expr).fields)};
  case ExprKind::Field: {
    Expr record = atom(*cast<check::FieldExpr>(expr).record);
    return record.type->is(TypeKind::Never) ? record
                                            : fieldOf(std::move(record), 0, cast<check::FieldExpr>(expr).index);
  }
  case ExprKind::Index: {
    const auto& indexing = cast<check::IndexExpr>(expr);
    return {.op = Op::Index, .type = type, .operands = {atom(*indexing.list), atom(*indexing.index), siteOf(range_)}};
  }
  case ExprKind::Unary: return computeUnary(cast<check::UnaryExpr>(expr));
  case ExprKind::Binary: return computeChain(cast<check::BinaryExpr>(expr));
  case ExprKind::Ascribe: return compute(*cast<check::AscribeExpr>(expr).value);
  case ExprKind::Block:
    addBindings(cast<check::BlockExpr>(expr).bindings);
    return compute(*cast<check::BlockExpr>(expr).result);
  case ExprKind::Match: return computeMatch(cast<check::MatchExpr>(expr));
  case ExprKind::Using: return computeUsing(cast<check::UsingExpr>(expr));
  case ExprKind::ListOperation: return computePipeline(cast<check::ListOperationExpr>(expr));
  case ExprKind::Region: return computeRegion(cast<check::RegionExpr>(expr));
  case ExprKind::Fault:
    bind(callRuntime("", "fault", {siteOf(range_), label(cast<check::FaultExpr>(expr).message)}));
    return {.op = Op::Unit, .type = type};
  case ExprKind::Extern:
  case ExprKind::State: break;
  }
  llvm_unreachable("the checker keeps these out of function bodies");
}

/// A long list of computed items grows one by one, so that they are not all alive at once.
Expr BodyLowering::computeList(const check::ListExpr& list) {
  constexpr std::size_t maxItemsHeldAtOnce = 64;
  const Type* type = typeOf(list);
  const auto isLiteral = [](const check::Expr* item) { return item->kind == ExprKind::Literal; };
  if (list.items.size() <= maxItemsHeldAtOnce || llvm::all_of(list.items, isLiteral))
    return {.op = Op::MakeList, .type = type, .operands = atoms(list.items)};
  const VarId var = addAccumulator("list", {.op = Op::MakeList, .type = type});
  const Expr built = function_.read(var);
  for (const check::Expr* item : list.items)
    add(StmtKind::Assign, {.op = Op::Append, .type = type, .operands = {built, atom(*item)}}, var);
  return built;
}

Expr BodyLowering::computeMap(const check::MapExpr& map) {
  Expr empty{.op = Op::Empty, .type = typeOf(map)};
  if (map.keys.empty())
    return empty;
  const VarId var = addAccumulator("map", std::move(empty));
  const Expr built = function_.read(var);
  for (const auto [key, value] : llvm::zip(map.keys, map.values))
    add(StmtKind::Assign, {.op = Op::MapSet, .type = built.type, .operands = {built, atom(*key), atom(*value)}}, var);
  return built;
}

Expr BodyLowering::computeUnary(const check::UnaryExpr& unary) {
  Expr operand = atom(*unary.operand);
  const Type* type = typeOf(unary);
  if (unary.op != check::UnaryOperator::Negate)
    return {.op = unary.op == check::UnaryOperator::Not ? Op::Not : Op::Length, .type = type, .operands = {operand}};
  if (operand.is(Op::Int) && operand.number != std::numeric_limits<std::int64_t>::min())
    return integer(-operand.number);
  Expr negated{.op = Op::Negate, .type = type, .operands = {std::move(operand)}};
  if (type->is(TypeKind::Int))
    negated.operands.push_back(siteOf(unary.range));
  return negated;
}

Expr BodyLowering::computeChain(const check::BinaryExpr& last) {
  std::vector<const check::BinaryExpr*> chain{&last};
  while (const auto* earlier = llvm::dyn_cast<check::BinaryExpr>(chain.back()->left))
    chain.push_back(earlier);
  Expr value = compute(*chain.back()->left);
  for (const check::BinaryExpr* binary : llvm::reverse(chain)) {
    if (binary->op == BinaryOperator::And || binary->op == BinaryOperator::Or)
      value = computeLogical(std::move(value), *binary);
    else if (binary->op != BinaryOperator::Concat)
      value = computeOperator(std::move(value), *binary);
    else if (binary->operandKind == check::OperandKind::List)
      value = computeListConcat(std::move(value), *binary);
    else
      value = computeStringConcat(std::move(value), *binary);
  }
  return value;
}

Expr BodyLowering::computeOperator(Expr left, const check::BinaryExpr& binary) {
  Expr result{
      .op = operationOf(binary.op), .type = typeOf(binary), .operands = {bind(std::move(left)), atom(*binary.right)}};
  if (result.type->is(TypeKind::Int))
    result.operands.push_back(siteOf(binary.operatorRange));
  return decisive_.contains(&binary) ? reportIfFalse(std::move(result), binary) : result;
}

/// `a and b and c` comes out flat: `holds=a; if(holds) holds=b; if(holds) holds=c`.
Expr BodyLowering::computeLogical(Expr left, const check::BinaryExpr& binary) {
  if (left.type->is(TypeKind::Never))
    return bind(std::move(left));
  const bool continuesChain = left.is(Op::Var) && function_[left.var()].isTemporary && function_[left.var()].isAssigned;
  const VarId var = continuesChain ? left.var() : addAccumulator("holds", std::move(left));
  const Expr holds = function_.read(var);
  addIf(binary.op == BinaryOperator::And ? holds : Expr{.op = Op::Not, .type = holds.type, .operands = {holds}},
        [&] { deliver(*binary.right, {StmtKind::Assign, var}); });
  return holds;
}

Expr BodyLowering::textOf(Expr value) {
  value = bind(std::move(value));
  if (value.type->is(TypeKind::String))
    return value;
  const Op conversion = value.type->isScalar() && !value.is(Op::Unit) ? Op::ToText : Op::LiteralText;
  return bind({.op = conversion, .type = basic(TypeKind::String), .operands = {std::move(value)}});
}

Expr BodyLowering::computeStringConcat(Expr left, const check::BinaryExpr& binary) {
  if (!left.is(Op::Concat) || left.operands.size() == maxConcatenatedAtOnce)
    left = {.op = Op::Concat, .type = basic(TypeKind::String), .operands = {textOf(std::move(left))}};
  left.operands.push_back(textOf(compute(*binary.right)));
  return left;
}

Expr BodyLowering::computeListConcat(Expr left, const check::BinaryExpr& binary) {
  const Type* type = typeOf(binary);
  if (isShortList(left)) {
    Expr list = compute(*binary.right);
    for (Expr& item : llvm::reverse(left.operands))
      list = {.op = Op::Prepend, .type = type, .operands = {std::move(item), bind(std::move(list))}};
    return list;
  }
  left = bind(std::move(left));
  Expr right = compute(*binary.right);
  if (!isShortList(right))
    return {.op = Op::Join, .type = type, .operands = {std::move(left), bind(std::move(right))}};
  for (Expr& item : right.operands)
    left = {.op = Op::Append, .type = type, .operands = {bind(std::move(left)), std::move(item)}};
  return left;
}

} // namespace sigilc::ir
