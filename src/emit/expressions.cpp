#include "emit/expressions.h"

#include "emit/literals.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace sigilc::emit {
namespace {

using ir::Expr;
using ir::Layout;
using ir::Op;
using ir::TypeKind;

/// Higher binds more tightly.
int precedenceOf(const Expr& expr) {
  const bool isFloat = expr.type->is(TypeKind::Float);
  switch (expr.op) {
  case Op::Select: return 0;
  case Op::And:
  case Op::Or: return 1;
  case Op::Equal:
  case Op::NotEqual:
  case Op::Less:
  case Op::LessOrEqual:
  case Op::Greater:
  case Op::GreaterOrEqual: return 2;
  case Op::IsVariant: return expr.operands[0].type->layout == Layout::Enum ? 2 : 6;
  case Op::Add:
  case Op::Subtract: return isFloat ? 3 : 6;
  case Op::Multiply:
  case Op::Divide: return isFloat ? 4 : 6;
  case Op::Negate:
  case Op::Float: return isFloat && (expr.is(Op::Negate) || expr.number < 0) ? 5 : 6;
  case Op::Not: return 5;
  default: return 6;
  }
}

/// Whether `std::move` can take it as written: no alias, whose type is const, and no union on the way.
bool isPlainVariablePart(const ir::Function& function, const Expr& place) {
  if (place.is(Op::Var))
    return !function[place.var()].isAlias;
  return place.operands[0].type->layout == Layout::Struct && isPlainVariablePart(function, place.operands[0]);
}

} // namespace

std::string parameterType(TypeWriter& types, const ir::Type& type, bool isOwned) {
  if (isOwned || !type.isCounted)
    return types.spell(type);
  if (type.is(TypeKind::List))
    return "ListView" + types.templateArguments(type.arguments);
  return "const " + types.spell(type) + "&";
}

Doc ExpressionWriter::loose(const Expr& expr) {
  if (expr.await == ir::Await::Suspend)
    return "co_await " + awaited(expr);
  if (expr.await == ir::Await::RunToEnd) {
    symbols_.usesTasks = true;
    return Doc::list("sigil::runToEnd(", {awaited(expr)}, ")");
  }
  return awaited(expr);
}

Doc ExpressionWriter::exact(const Expr& expr) {
  const bool isVariant =
      expr.is(Op::Construct) && expr.type->layout != Layout::Struct && expr.type->layout != Layout::Enum;
  if (isVariant || expr.is(Op::Closure))
    return Doc::list(spell(expr.type) + "(", {loose(expr)}, ")");
  return expr.is(Op::Var) && locals_[expr.number].isPointer ? "(" + loose(expr) + ")" : loose(expr);
}

std::vector<Doc> ExpressionWriter::looseOperands(const Expr& expr, std::size_t from) {
  std::vector<Doc> operands;
  for (const Expr& each : llvm::drop_begin(expr.operands, from))
    operands.push_back(loose(each));
  return operands;
}

Doc ExpressionWriter::awaited(const Expr& expr) {
  if (expr.isLiteral())
    return literal(expr);
  if (expr.isReference())
    return reference(expr);
  switch (expr.op) {
  case Op::Equal: return comparison(expr, "==");
  case Op::NotEqual: return comparison(expr, "!=");
  case Op::Less: return comparison(expr, "<");
  case Op::LessOrEqual: return comparison(expr, "<=");
  case Op::Greater: return comparison(expr, ">");
  case Op::GreaterOrEqual: return comparison(expr, ">=");
  case Op::Not: return "!" + operand(expr.operands[0], expr);
  case Op::And: return infix(expr, "&&");
  case Op::Or: return infix(expr, "||");
  case Op::Select:
    return Doc::infix(
        {operand(expr.operands[0], expr) + " ? " + operand(expr.operands[1], expr), loose(expr.operands[2])}, ":");
  case Op::IsVariant: return variantTest(expr);
  case Op::Length:
    return member(expr.operands[0]) + (expr.operands[0].type->is(TypeKind::String) ? "length()" : "size()");
  case Op::ToText: return runtimeCall("toText", expr);
  case Op::LiteralText:
  case Op::PrintResult:
    symbols_.types.require(*expr.operands[0].type, Protocol::Show);
    return Doc::list(expr.is(Op::LiteralText) ? "sigil::literalText(" : "sigil::printResult(",
                     {exact(expr.operands[0])}, ")");
  case Op::Concat:
  case Op::Join: return runtimeCall("concat", expr);
  case Op::Append: return runtimeCall("append", expr);
  case Op::Prepend: return runtimeCall("prepend", expr);
  case Op::RoomLike: return runtimeCall("roomLike", expr);
  case Op::WithRoom: return runtimeCall("withRoom", expr);
  case Op::RoomAfter: return runtimeCall("roomAfter", expr);
  case Op::Range: return runtimeCall("Range", expr);
  case Op::Empty: return spell(expr.type) + "{}";
  case Op::MakeList:
    if (expr.operands.empty())
      return spell(expr.type) + "{}";
    return Doc::list("sigil::listOf<" + spell(expr.type->element()) + ">({", looseOperands(expr), "})");
  case Op::Construct: return construct(expr);
  case Op::Closure: return closure(expr);
  case Op::Call: return Doc::list(callee(*expr.function) + "(", looseOperands(expr), ")");
  case Op::CallNative: return Doc::list(symbols_.nameOf(*expr.native) + "(", looseOperands(expr), ")");
  case Op::CallValue:
    if (expr.await == ir::Await::Suspend)
      return runtimeCall("call", expr);
    return exact(expr.operands[0]) + Doc::list("(", looseOperands(expr, 1), ")");
  case Op::RegionStep: return regionStep(expr);
  case Op::Move: return move(expr);
  case Op::Retain: return Doc::list(spell(expr.type) + "(", looseOperands(expr), ")");
  default: return arithmetic(expr);
  }
}

Doc ExpressionWriter::operand(const Expr& expr, const Expr& parent) {
  // `!a == b` is right, but compilers take it for a slip.
  const bool looksAmbiguous = expr.is(Op::Not) && precedenceOf(parent) == 2;
  return precedenceOf(expr) > precedenceOf(parent) && !looksAmbiguous ? exact(expr) : "(" + exact(expr) + ")";
}

Doc ExpressionWriter::member(const Expr& object) {
  if (object.is(Op::Var) && locals_[object.number].isPointer)
    return locals_[object.number].identifier + "->";
  return exact(object) + ".";
}

Doc ExpressionWriter::literal(const Expr& expr) {
  switch (expr.op) {
  case Op::Bool: return expr.number != 0 ? "true" : "false";
  case Op::Int: return intLiteral(expr.number);
  case Op::Float: return floatLiteral(std::bit_cast<double>(expr.number));
  case Op::Char: return charLiteral(static_cast<char32_t>(expr.number));
  case Op::String: return quoted(expr.text) + "_s";
  case Op::Label: return quoted(expr.text);
  case Op::Site: return symbols_.site(expr.position);
  default: return spell(expr.type) + "{}";
  }
}

Doc ExpressionWriter::reference(const Expr& expr) {
  switch (expr.op) {
  case Op::Var: {
    const LocalName& local = locals_[expr.number];
    return local.isPointer ? "*" + local.identifier : local.identifier;
  }
  case Op::Field: return field(expr);
  case Op::Element: return exact(expr.operands[0]) + ("[" + std::to_string(expr.number) + "]");
  case Op::Rest: return member(expr.operands[0]) + ("rest(" + std::to_string(expr.number) + ")");
  case Op::Index: return member(expr.operands[0]) + Doc::list("at(", looseOperands(expr, 1), ")");
  default: return symbols_.nameOf(*expr.function) + (expr.function->isLiteralConstant() ? "" : "()");
  }
}

Doc ExpressionWriter::field(const Expr& expr) {
  const Expr& object = expr.operands[0];
  const std::string name = identifierFor(object.type->variants[expr.variant].fields[expr.number].name);
  switch (object.type->layout) {
  case Layout::Struct: return member(object) + name;
  case Layout::BoxedStruct: return exact(object) + ("->" + name);
  default: return member(object) + ("as<" + symbols_.types.variant(*object.type, expr.variant) + ">()." + name);
  }
}

Doc ExpressionWriter::arithmetic(const Expr& expr) {
  const bool isInt = expr.type->is(TypeKind::Int);
  switch (expr.op) {
  case Op::Add: return isInt ? runtimeCall("add", expr) : infix(expr, "+");
  case Op::Subtract: return isInt ? runtimeCall("subtract", expr) : infix(expr, "-");
  case Op::Multiply: return isInt ? runtimeCall("multiply", expr) : infix(expr, "*");
  case Op::Divide: return isInt ? runtimeCall("divide", expr) : infix(expr, "/");
  case Op::Remainder: return runtimeCall("remainder", expr);
  case Op::Negate: return isInt ? runtimeCall("negate", expr) : "-" + operand(expr.operands[0], expr);
  default: llvm_unreachable("only a statement spells this operation");
  }
}

Doc ExpressionWriter::comparison(const Expr& expr, const char* op) {
  const Expr& left = expr.operands[0];
  const Expr& right = expr.operands[1];
  if (expr.is(Op::Equal) && left.is(Op::Length) && left.operands[0].type->is(TypeKind::List) && right.is(Op::Int) &&
      right.number == 0)
    return member(left.operands[0]) + "empty()";
  symbols_.types.require(*left.type, Protocol::Equality);
  return infix(expr, op);
}

Doc ExpressionWriter::variantTest(const Expr& expr) {
  const Expr& sum = expr.operands[0];
  const std::string& variant = symbols_.types.variant(*sum.type, expr.variant);
  if (sum.type->layout == Layout::Enum)
    return Doc::infix({operand(sum, expr), variant}, "==");
  return member(sum) + ("is<" + variant + ">()");
}

Doc ExpressionWriter::infix(const Expr& expr, const char* op) {
  std::vector<Doc> operands;
  for (const Expr& each : expr.operands) {
    const bool continuesChain =
        operands.empty() && expr.type->is(TypeKind::Float) && precedenceOf(each) == precedenceOf(expr);
    operands.push_back(continuesChain ? exact(each) : operand(each, expr));
  }
  return Doc::infix(std::move(operands), op);
}

Doc ExpressionWriter::runtimeCall(const char* name, const Expr& expr) {
  return Doc::list("sigil::" + std::string(name) + "(", looseOperands(expr), ")");
}

Doc ExpressionWriter::construct(const Expr& expr) {
  const std::string& variant = symbols_.types.variant(*expr.type, expr.variant);
  if (expr.type->layout == Layout::Enum)
    return variant;
  std::vector<Doc> fields;
  for (const Expr& each : expr.operands) {
    // `Next{Next{x}}` would be a copy.
    Doc value = each.type == expr.type && expr.operands.size() == 1 ? exact(each) : loose(each);
    if (expr.type->is(TypeKind::Record))
      value = "." + identifierFor(expr.type->variants[0].fields[fields.size()].name) + " = " + std::move(value);
    fields.push_back(std::move(value));
  }
  return Doc::list(variant + "{", std::move(fields), "}");
}

Doc ExpressionWriter::move(const Expr& expr) {
  if (isPlainVariablePart(function_, expr.operands[0]))
    return "std::move(" + loose(expr.operands[0]) + ")";
  return runtimeCall("take", expr);
}

Doc ExpressionWriter::closure(const Expr& expr) {
  const ir::Function& target = *expr.function;
  const std::size_t arity = target.parameters.size() - expr.operands.size();
  NameScope scope;
  scope.avoid(symbols_.nameOf(target));
  std::vector<Doc> parameters;
  std::vector<Doc> captures;
  std::vector<Doc> arguments;
  for (std::size_t index = 0; index < target.parameters.size(); ++index) {
    const ir::Variable& parameter = target[target.parameters[index]];
    const std::string name = scope.claim(parameter.name);
    const bool isOwned = parameter.use != ir::Use::Read;
    if (index < arity) {
      parameters.emplace_back(parameterType(symbols_.types, *parameter.type, isOwned) + " " + name);
      arguments.emplace_back(isOwned && parameter.type->isCounted ? "std::move(" + name + ")" : name);
      continue;
    }
    const Expr& value = expr.operands[index - arity];
    arguments.push_back(value.isLiteral() ? loose(value) : name);
    if (value.is(Op::Var) && locals_[value.number].identifier == name && !locals_[value.number].isPointer)
      captures.emplace_back(name);
    else if (!value.isLiteral())
      captures.push_back(name + " = " + exact(value));
  }
  return Doc::braced(Doc::list("[", std::move(captures), "]") + Doc::list("(", std::move(parameters), ")"),
                     Doc::list("return " + callee(target) + "(", std::move(arguments), ");"));
}

Doc ExpressionWriter::regionStep(const Expr& expr) {
  std::string name = expr.text.str();
  std::vector<Doc> arguments = looseOperands(expr, 1);
  if (name == "spawnEach")
    name += symbols_.types.templateArguments(expr.operands[1].type->arguments);
  if (name == "jitterMs")
    arguments = {exact(expr.operands[1])};
  return member(expr.operands[0]) + Doc::list(name + "(", std::move(arguments), ")");
}

/// Qualified if an argument's type could lead C++ to a function of the runtime. None of those has `_` in its name.
std::string ExpressionWriter::callee(const ir::Function& function) const {
  const std::string& name = symbols_.nameOf(function);
  const bool takesRuntimeType = llvm::any_of(function.parameters, [&](ir::VarId parameter) {
    const ir::Type& type = *function[parameter].type;
    const bool isBuiltIn = type.isScalar() && !type.is(TypeKind::Unit) && !type.is(TypeKind::Never);
    return !isBuiltIn && !(isGenerated(type) && !type.isBoxed() && type.layout != Layout::Union);
  });
  return takesRuntimeType && name.find('_') == std::string::npos ? "program::" + name : name;
}

} // namespace sigilc::emit
