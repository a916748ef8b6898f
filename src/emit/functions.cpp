#include "emit/functions.h"

#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::emit {

using ir::Expr, ir::Op, ir::Stmt, ir::StmtKind, ir::VarId;

FunctionWriter::FunctionWriter(Symbols& symbols, const ir::Function& function, bool isStatic, bool lineDirectives)
    : symbols_(symbols), function_(function), isStatic_(isStatic), lineDirectives_(lineDirectives),
      locals_(function.variables.size()), isChanged_(locals_.size()), writer_(symbols, function, locals_) {}

void FunctionWriter::survey() {
  reads_ = ir::countReads(function_);
  const auto noteChange = [&](VarId var) { isChanged_[static_cast<unsigned>(function_[var].root)] = true; };
  ir::walkExprs(function_.body, [&](const Expr& expr) {
    if (expr.function)
      scope_.avoid(symbols_.nameOf(*expr.function));
    if (expr.type->isCounted && !expr.isReference() && !expr.is(Op::Move) && !expr.is(Op::Unchanged))
      ++valuesMade_;
    if (expr.is(Op::Move))
      noteChange(ir::variableUnder(expr));
  });
  ir::walkStmts(function_.body, [&](const Stmt& stmt) {
    if (stmt.is(StmtKind::Assign) || stmt.is(StmtKind::Store))
      noteChange(stmt.var);
    if (stmt.is(StmtKind::Assign) && stmt.value.isAllOf(stmt.var))
      --reads_[static_cast<unsigned>(stmt.var)];
    if (stmt.is(StmtKind::Repeat))
      surveyRepeat(stmt.value);
  });
}

void FunctionWriter::surveyRepeat(const Expr& call) {
  loops_ = true;
  for (const auto [parameter, next] : llvm::zip(function_.parameters, call.operands)) {
    if (next.isAllOf(parameter))
      --reads_[static_cast<unsigned>(parameter)];
    else if (next.type->isCounted && !function_[parameter].isView)
      rebound_.insert(static_cast<unsigned>(parameter));
  }
}

std::string FunctionWriter::head() {
  symbols_.usesTasks |= function_.suspends();
  const std::string& result = symbols_.types.spell(*function_.result);
  std::string text = result;
  if (function_.suspends())
    text = (function_.convention == ir::Convention::Shortcut ? "sigil::Call<" : "Task<") + result + ">";
  if (function_.isConstant)
    text = "const " + result + "&";
  if (isStatic_ && function_.inlining == ir::Inlining::Forced)
    text.insert(0, "[[gnu::always_inline]] static inline ");
  else if (isStatic_)
    text.insert(0, function_.inlining == ir::Inlining::Suggested ? "static inline " : "static ");
  return text + " " + symbols_.nameOf(function_) + "(";
}

std::string FunctionWriter::declaration() {
  Code code;
  if (function_.isLiteralConstant()) {
    code.line("inline constexpr " + symbols_.types.spell(*function_.result) + " " + symbols_.nameOf(function_) + " = " +
              writer_.loose(function_.body[0].value) + ";");
    return code.text();
  }
  NameScope names;
  std::vector<Doc> parameters;
  for (const VarId parameter : function_.parameters) {
    const ir::Variable& variable = function_[parameter];
    parameters.emplace_back(parameterType(symbols_.types, *variable.type, variable.use != ir::Use::Read) + " " +
                            names.claim(variable.name));
  }
  code.line(Doc::list(head(), std::move(parameters), ");"));
  return code.text();
}

std::string FunctionWriter::definition() {
  if (function_.isLiteralConstant())
    return "";
  survey();
  if (!function_.comment.empty())
    code_.line("// " + function_.comment);
  // C++ optimisers take far more than linear time over a function that makes more counted values than this.
  constexpr unsigned maxOptimisedValues = 1000;
  if (valuesMade_ > maxOptimisedValues)
    code_.line("SIGIL_TOO_LARGE_TO_OPTIMISE");
  mark(function_.position);
  code_.open(Doc::list(head(), definedParameters(), ") {"));
  if (function_.isConstant)
    writeConstantBody(symbols_.types.spell(*function_.result));
  else
    writeBody();
  code_.close();
  return code_.text() + "\n";
}

std::vector<Doc> FunctionWriter::definedParameters() {
  std::vector<Doc> defined;
  for (const VarId parameter : function_.parameters)
    declare(parameter);
  for (const VarId parameter : function_.parameters) {
    const ir::Variable& variable = function_[parameter];
    const bool isOwned = variable.use != ir::Use::Read;
    const std::string type = parameterType(symbols_.types, *variable.type, isOwned);
    const std::string& name = local(parameter).identifier;
    if (!rebound_.contains(static_cast<unsigned>(parameter)) || function_.convention == ir::Convention::Coroutine) {
      defined.emplace_back(ifUnread(parameter) + type + " " + name);
      continue;
    }
    // A reference cannot be rebound; and an owned parameter lives in the caller's memory, where a local gets registers.
    const std::string start = scope_.claim(variable.name + "AtStart");
    defined.emplace_back(type + " " + start);
    local(parameter).isPointer = !isOwned;
    loopState_.push_back(ifUnread(parameter) +
                         (isOwned ? type + " " + name + " = std::move(" + start + ");"
                                  : "const " + typeOf(parameter) + "* " + name + " = &" + start + ";"));
    if (!isOwned && variable.hasHolder) {
      local(parameter).holder = scope_.claim(variable.name + "Held");
      loopState_.push_back(typeOf(parameter) + " " + local(parameter).holder + ";");
    }
  }
  return defined;
}

void FunctionWriter::writeBody() {
  for (const std::string& definition : loopState_)
    code_.line(definition);
  if (loops_)
    code_.open("while (true) {");
  writeBlock(function_.body);
  if (loops_)
    code_.close();
}

/// A constant is computed when it is first read.
void FunctionWriter::writeConstantBody(const std::string& type) {
  const std::string value = scope_.claim("constant");
  code_.open("static const sigil::Constant<" + type + "> " + value + "([]() -> " + type + " {");
  writeBlock(function_.body);
  code_.close("});");
  code_.line("return *" + value + ";");
}

} // namespace sigilc::emit
