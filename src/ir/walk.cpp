#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

/// Takes the block's statements out of `room`; false once they do not fit.
bool fitStatements(const Block& block, std::size_t& room) {
  if (block.size() > room)
    return false;
  room -= block.size();
  const auto fitArm = [&](const Arm& arm) { return fitStatements(arm.setup, room) && fitStatements(arm.body, room); };
  return llvm::all_of(
      block, [&](const Stmt& stmt) { return fitStatements(stmt.body, room) && llvm::all_of(stmt.arms, fitArm); });
}

} // namespace

std::size_t countStatements(const Block& block) {
  std::size_t count = 0;
  walkStmts(block, [&](const Stmt&) { ++count; });
  return count;
}

bool isWithin(const Block& block, std::size_t maxStatements) { return fitStatements(block, maxStatements); }

bool containsExpr(const Expr& expr, llvm::function_ref<bool(const Expr&)> matches) {
  return matches(expr) ||
         llvm::any_of(expr.operands, [&](const Expr& operand) { return containsExpr(operand, matches); });
}

std::vector<unsigned> countReads(const Function& function) {
  std::vector<unsigned> reads(function.variables.size());
  walkExprs(function.body, [&](const Expr& expr) {
    if (expr.is(Op::Var))
      ++reads[expr.number];
  });
  return reads;
}

VarId parameterFor(const Expr& expr, std::size_t operand) {
  const std::vector<VarId>& parameters = expr.function->parameters;
  return parameters[parameters.size() - expr.operands.size() + operand];
}

Use useOfOperand(const Expr& expr, std::size_t operand) {
  switch (expr.op) {
  case Op::Concat:
  case Op::WithRoom:
  case Op::Reserve: return operand == 0 ? Use::Update : Use::Read;
  case Op::Append:
  case Op::AppendReserved:
  case Op::MapSet:
  case Op::Update: return operand == 0 ? Use::Update : Use::Keep;
  case Op::Prepend: return operand == 1 ? Use::Update : Use::Keep;
  case Op::Join: return Use::Update;
  case Op::MakeList:
  case Op::Construct:
  case Op::Closure: return Use::Keep;
  case Op::CallValue: return operand == 0 ? Use::Read : Use::Update;
  case Op::RegionStep: return operand == 0 ? Use::Read : Use::Keep;
  case Op::Call: return (*expr.function)[parameterFor(expr, operand)].use;
  case Op::CallNative: {
    const Native::Parameter& parameter = expr.native->parameters[operand];
    if (parameter.isUpdated)
      return Use::Update;
    return parameter.isOwned ? Use::Keep : Use::Read;
  }
  default: return Use::Read;
  }
}

} // namespace sigilc::ir
