#include "emit/functions.h"

#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::emit {

using ir::Block, ir::Expr, ir::Op, ir::Stmt, ir::StmtKind, ir::VarId;

namespace {

/// The method that does `var = expr` in place, and which operand is its object.
std::pair<const char*, std::size_t> inPlaceMethod(const Expr& expr) {
  switch (expr.op) {
  case Op::Append: return {"push", 0};
  case Op::AppendReserved: return {"pushReserved", 0};
  case Op::Prepend: return {"pushFront", 1};
  case Op::Join: return {"pushAll", 0};
  case Op::Reserve: return {"reserve", 0};
  case Op::MapSet: return {"set", 0};
  default: return {nullptr, 0};
  }
}

bool endsLoopBody(const Stmt& stmt, const Block& block) {
  const Stmt& last = block.back();
  return &last == &stmt || (last.is(StmtKind::Branch) && endsLoopBody(stmt, last.arms.back().body));
}

} // namespace

void FunctionWriter::writeBlock(const Block& block) {
  const std::size_t names = scope_.mark();
  writeStatements(block);
  scope_.release(names);
}

void FunctionWriter::writeStatements(const Block& block) {
  for (const Stmt& stmt : block) {
    mark(stmt.position);
    writeStatement(stmt);
  }
}

void FunctionWriter::mark(ir::Position position) {
  if (lineDirectives_ && position.line != 0)
    code_.mark(symbols_.lineDirective(position));
}

void FunctionWriter::writeStatement(const Stmt& stmt) {
  switch (stmt.kind) {
  case StmtKind::Let: return writeLet(stmt);
  case StmtKind::Declare: return code_.line(typeOf(stmt.var) + " " + declare(stmt.var) + "{};");
  case StmtKind::Assign: return writeAssignment(stmt.var, stmt.value);
  case StmtKind::Store: return writeStore(stmt);
  case StmtKind::Do: return writeDiscarded(stmt.value);
  case StmtKind::Branch: return writeBranch(stmt.arms);
  case StmtKind::ForEach: return writeForEach(stmt);
  case StmtKind::Return: return writeReturn(stmt.value);
  case StmtKind::Repeat: return writeRepeat(stmt);
  case StmtKind::Unreachable: return code_.line("sigil::unreachable();");
  }
}

std::string FunctionWriter::declaredType(VarId var) {
  const ir::Variable& variable = function_[var];
  if (variable.isView)
    return "const ListView" + symbols_.types.templateArguments(variable.type->arguments);
  if (variable.isAlias)
    return "const " + typeOf(var) + "&";
  // g++ does not split a const struct into registers.
  const bool isPlainStruct =
      !variable.type->isCounted && !variable.type->variants.empty() && variable.type->layout != ir::Layout::Enum;
  return isChanged_[static_cast<unsigned>(var)] || isPlainStruct ? typeOf(var) : "const " + typeOf(var);
}

void FunctionWriter::writeLet(const Stmt& stmt) {
  if (stmt.value.is(Op::NewRegion)) {
    symbols_.usesTasks = symbols_.usesRegions = true;
    std::vector<Doc> arguments = writer_.looseOperands(stmt.value);
    return code_.line(Doc::list(typeOf(stmt.var) + " " + declare(stmt.var) + "(", std::move(arguments), ");"));
  }
  if (stmt.value.is(Op::Field) && function_[stmt.var].isAlias)
    aliasedFields_[static_cast<unsigned>(stmt.var)] = &stmt.value;
  const std::string head = ifUnread(stmt.var) + declaredType(stmt.var) + " " + declare(stmt.var);
  const bool isEmpty = (stmt.value.is(Op::MakeList) || stmt.value.is(Op::Empty)) && stmt.value.operands.empty();
  code_.line(isEmpty ? head + "{};" : head + " = " + writer_.loose(stmt.value) + ";");
}

void FunctionWriter::writeDiscarded(const Expr& value) {
  const bool isCall = value.op >= Op::Call && value.op <= Op::RegionStep;
  code_.line(isCall ? writer_.loose(value) + ";" : Doc::list("static_cast<void>(", {writer_.exact(value)}, ");"));
}

/// The field that `value` takes out of the boxed sum in `var`, if that is all it does.
const Expr* FunctionWriter::fieldTakenFrom(VarId var, const Expr& value) const {
  if (!value.is(Op::Move) || value.operands.size() != 2 || !value.operands[1].isVar(var) ||
      value.type->layout != ir::Layout::BoxedUnion || value.type->isWide())
    return nullptr;
  const Expr& place = value.operands[0];
  const Expr* field = place.is(Op::Var) ? aliasedFields_.lookup(place.number) : &place;
  return field && field->is(Op::Field) && field->operands[0].type == value.type ? field : nullptr;
}

void FunctionWriter::writeAssignment(VarId var, const Expr& value) {
  if (value.isAllOf(var))
    return;
  const LocalName& target = local(var);
  if (const auto [method, object] = inPlaceMethod(value); method && value.operands[object].isAllOf(var)) {
    std::vector<Doc> arguments = writer_.looseOperands(value);
    arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(object));
    return code_.line(Doc::list(target.identifier + "." + method + "(", std::move(arguments), ");"));
  }
  if (const Expr* field = fieldTakenFrom(var, value)) {
    const std::string variant = symbols_.types.variant(*value.type, field->variant);
    return code_.line(
        Doc::list(target.identifier + ".descend<" + variant + ">(", {writer_.loose(value.operands[0])}, ");"));
  }
  code_.line(target.identifier + (target.isPointer ? " = &" : " = ") + writer_.exact(value) + ";");
}

void FunctionWriter::writeStore(const Stmt& stmt) {
  const Expr& update = stmt.value;
  const ir::Type& type = *update.type;
  std::string object = local(stmt.var).identifier + ".";
  if (type.layout == ir::Layout::BoxedStruct)
    object += "own().";
  else if (type.layout != ir::Layout::Struct)
    object += "own<" + symbols_.types.variant(type, update.variant) + ">().";
  for (const auto [field, value] : llvm::zip(type.variants[update.variant].fields, llvm::drop_begin(update.operands)))
    if (!value.is(Op::Unchanged))
      code_.line(object + identifierFor(field.name) + " = " + writer_.exact(value) + ";");
}

void FunctionWriter::writeForEach(const Stmt& stmt) {
  const std::size_t names = scope_.mark();
  const std::string type = "const " + typeOf(stmt.var) + (function_[stmt.var].type->isScalar() ? " " : "& ");
  code_.open("for (" + (ifUnread(stmt.var) + type) + declare(stmt.var) + " : " + writer_.exact(stmt.value) + ") {");
  writeBlock(stmt.body);
  code_.close();
  scope_.release(names);
}

void FunctionWriter::writeReturn(const Expr& value) {
  if (function_.convention == ir::Convention::Shortcut) {
    if (value.await == ir::Await::Suspend)
      return code_.line("return " + writer_.awaited(value) + ";");
    const std::string& result = symbols_.types.spell(*function_.result);
    return code_.line(Doc::list("return sigil::ready<" + result + ">(", {writer_.loose(value)}, ");"));
  }
  if (function_.convention != ir::Convention::Coroutine) {
    // C++ moves a returned variable by itself, and warns if told to.
    const bool isVariable =
        value.is(Op::Move) && value.operands[0].is(Op::Var) && !function_[value.operands[0].var()].isAlias;
    return code_.line("return " + writer_.loose(isVariable ? value.operands[0] : value) + ";");
  }
  if (value.await != ir::Await::Suspend || !(value.is(Op::Call) || value.is(Op::CallValue)))
    return code_.line("co_return " + writer_.loose(value) + ";");
  std::vector<Doc> call = value.is(Op::Call) ? std::vector{writer_.awaited(value)} : writer_.looseOperands(value);
  code_.line(Doc::list("co_return co_await sigil::tailCall(", std::move(call), ");"));
}

/// Whether assigning to the parameter would change what `expr` gives.
bool FunctionWriter::dependsOn(const Expr& expr, VarId parameter) const {
  const bool ownsItsParts = function_[parameter].use != ir::Use::Read || function_[parameter].hasHolder;
  return ir::containsExpr(expr, [&](const Expr& part) {
    return part.isVar(parameter) || (part.is(Op::Var) && ownsItsParts && function_[part.var()].root == parameter);
  });
}

void FunctionWriter::writeRepeat(const Stmt& stmt) {
  const std::vector<Expr>& arguments = stmt.value.operands;
  std::vector<std::string> delayed;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const VarId parameter = function_.parameters[index];
    const LocalName& target = local(parameter);
    const bool isHeld = arguments[index].is(Op::Hold);
    const Expr& next = isHeld ? arguments[index].operands[0] : arguments[index];
    const auto readsOldValue = [&](const Expr& later) { return dependsOn(later, parameter); };
    if (!next.isAllOf(parameter) && llvm::any_of(llvm::drop_begin(arguments, index + 1), readsOldValue)) {
      const ir::Variable& variable = function_[parameter];
      const bool isOwned = variable.use != ir::Use::Read || isHeld;
      const std::string name = scope_.claim(variable.name + "Next");
      code_.line(parameterType(symbols_.types, *variable.type, isOwned) + " " + name + " = " + writer_.loose(next) +
                 ";");
      std::string value = isOwned && variable.type->isCounted ? "std::move(" + name + ")" : name;
      if (isHeld)
        value = "(" + target.holder + " = " + value + ")";
      delayed.push_back(target.identifier + (target.isPointer ? " = &" : " = ") + value + ";");
    } else if (isHeld) {
      code_.line(target.holder + " = " + writer_.exact(next) + ";");
      code_.line(target.identifier + " = &" + target.holder + ";");
    } else {
      writeAssignment(parameter, next);
    }
  }
  for (const std::string& assignment : delayed)
    code_.line(assignment);
  if (!endsLoopBody(stmt, function_.body))
    code_.line("continue;");
}

} // namespace sigilc::emit
