#include "ir/ir.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace sigilc::ir {

bool Expr::isOrdered() const {
  if (op >= Op::Add && op <= Op::Negate)
    return operands.back().type->is(TypeKind::Site);
  if (is(Op::CallNative))
    return native->faults || native->hasEffects;
  if (is(Op::Constant))
    return !function->isLiteralConstant();
  return is(Op::Index) || (op >= Op::Call && op <= Op::RegionStep);
}

VarId Function::add(Variable variable) {
  variable.root = static_cast<VarId>(variables.size());
  return variables.emplace_back(std::move(variable)).root;
}

VarId Function::addTemporary(std::string name, const Type* type) {
  return add({.name = std::move(name), .type = type, .isTemporary = true});
}

Expr Function::read(VarId id) const {
  return {.op = Op::Var, .type = (*this)[id].type, .number = static_cast<unsigned>(id)};
}

std::vector<Expr> Function::readParameters() const {
  std::vector<Expr> atoms;
  atoms.reserve(parameters.size());
  for (const VarId parameter : parameters)
    atoms.push_back(read(parameter));
  return atoms;
}

Expr Function::call(std::vector<Expr> arguments) {
  return {.op = Op::Call, .type = result, .operands = std::move(arguments), .function = this};
}

bool Function::isLiteralConstant() const {
  return isConstant && result->isScalar() && body.size() == 1 && body[0].is(StmtKind::Return) &&
         body[0].value.isLiteral();
}

Function& Program::addFunction(Function function) {
  return *functions.emplace_back(std::make_unique<Function>(std::move(function)));
}

Expr fieldOf(Expr base, unsigned variant, std::size_t index) {
  Expr field{.op = Op::Field,
             .type = base.type->variants[variant].fields[index].type,
             .number = static_cast<std::int64_t>(index),
             .variant = variant};
  field.operands.push_back(std::move(base));
  return field;
}

Expr constructInstead(Expr update) {
  Expr construct{.op = Op::Construct, .type = update.type, .variant = update.variant};
  for (Expr& field : llvm::drop_begin(update.operands))
    construct.operands.push_back(field.is(Op::Unchanged)
                                     ? fieldOf(update.operands[0], update.variant, construct.operands.size())
                                     : std::move(field));
  return construct;
}

VarId variableUnder(const Expr& expr) { return expr.is(Op::Var) ? expr.var() : variableUnder(expr.operands[0]); }

bool isSameAtom(const Expr& left, const Expr& right) {
  return left.op == right.op && left.number == right.number && left.variant == right.variant &&
         left.text == right.text && std::ranges::equal(left.operands, right.operands, isSameAtom);
}

bool isTailCall(const Stmt& stmt) { return stmt.is(StmtKind::Return) && stmt.value.is(Op::Call); }

bool isRangeCall(const Expr& expr) {
  return expr.is(Op::CallNative) && !expr.native->isBridge && expr.native->module == "numeric" &&
         expr.native->name == "range";
}

bool startsEmptyList(const Stmt& stmt) {
  return stmt.is(StmtKind::Let) && stmt.value.is(Op::MakeList) && stmt.value.operands.empty();
}

const Expr* leadingVariantTest(const Arm& arm) {
  if (!arm.test)
    return nullptr;
  const Expr& first = arm.test->is(Op::And) ? arm.test->operands[0] : *arm.test;
  return first.is(Op::IsVariant) && first.operands[0].isAtom() ? &first : nullptr;
}

bool leavesFunction(const Block& block) {
  if (block.empty())
    return false;
  const Stmt& last = block.back();
  if (last.is(StmtKind::Branch))
    return std::ranges::all_of(last.arms, [](const Arm& arm) { return leavesFunction(arm.body); });
  return last.is(StmtKind::Return) || last.is(StmtKind::Repeat) || last.is(StmtKind::Unreachable);
}

} // namespace sigilc::ir
