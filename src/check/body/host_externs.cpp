// The JavaScript externs that existing programs use most become calls into the library.
#include "check/body/checker.h"

#include <array>

namespace sigilc::check {
namespace {

struct HostBinding {
  llvm::StringLiteral path;
  llvm::StringLiteral name;
  llvm::StringLiteral module;
  llvm::StringLiteral function;
};

constexpr std::array<HostBinding, 10> hostBindings = {{
    {"console", "error", "io", "eprintln"},
    {"console", "info", "io", "println"},
    {"console", "log", "io", "println"},
    {"console", "warn", "io", "eprintln"},
    {"fs::promises", "copyFile", "file", "externCopyFile"},
    {"fs::promises", "cp", "file", "externCopyTree"},
    {"process", "cwd", "process", "externCwd"},
    {"process", "exit", "process", "exit"},
    {"process.env", "", "process", "externEnv"},
    {"process.env", "hasOwnProperty", "process", "externHasEnv"},
}};

} // namespace

std::optional<Value> BodyChecker::externReference(const syntax::FieldExpr& written) {
  if (const auto* inner = llvm::dyn_cast<syntax::FieldExpr>(written.object); inner && inner->field.text == "env") {
    const ExternScope* scope = externNamed(*inner->object);
    if (scope && scope->decl->name.text == "process") {
      return HostMember{"process.env", written.field.text};
    }
  }
  const ExternScope* scope = externNamed(*written.object);
  return scope ? std::optional(resolver_.externMember(*scope, written.field)) : std::nullopt;
}

const ExternScope* BodyChecker::externNamed(const syntax::Expr& written) const {
  const auto* name = llvm::dyn_cast<syntax::NameExpr>(&written);
  if (!name || name->name.module || visible_.lookup(name->name.name.text)) {
    return nullptr;
  }
  const auto found = scope_.externs.find(name->name.name.text);
  return found == scope_.externs.end() ? nullptr : &found->second;
}

bool BodyChecker::isUntypedConsoleCall(const syntax::Expr& written) const {
  const auto* call = llvm::dyn_cast<syntax::CallExpr>(&written);
  const auto* member = call ? llvm::dyn_cast<syntax::FieldExpr>(call->callee) : nullptr;
  const ExternScope* scope = member ? externNamed(*member->object) : nullptr;
  return scope && !scope->decl->isTyped && scope->decl->name.text == "console";
}

const Function* BodyChecker::hostFunction(const HostMember& member, Range range) {
  const auto* binding = llvm::find_if(hostBindings, [&](const HostBinding& candidate) {
    return candidate.path == member.path && candidate.name == member.name;
  });
  const ModuleScope* library =
      binding == hostBindings.end() ? nullptr : context_.library(syntax::Root::Stdlib, binding->module);
  const Value value = library ? library->values.lookup(binding->function) : Value();
  if (const auto* function = std::get_if<const Function*>(&value)) {
    return *function;
  }
  const llvm::StringRef bridge = member.path.substr(member.path.find_last_of(":.") + 1);
  context_
      .error(Code::UnsupportedExtern, range,
             quoted(member.path + "." + member.name) + " is a JavaScript extern, which a native program cannot call")
      .help("use the library, or write it in C++: declare " +
            quoted("e bridge::" + bridge + ":{" + member.name + ":λ(…)=>…}") + " and define it in bridges/" + bridge +
            ".cpp");
  return nullptr;
}

const Type* BodyChecker::hostType(const HostMember& member, Range range) {
  const Function* function = hostFunction(member, range);
  if (!function || (member.type && member.type->has(Type::HasError))) {
    return basic(TypeKind::Error);
  }
  // The console prints any value. An untyped extern has no effects to declare, as in the programs that use one.
  const Type* anyValue = member.path == "console" ? solver_.fresh() : nullptr;
  const Type* result = function->type->result()->is(TypeKind::Never) ? solver_.fresh() : function->type->result();
  const Type* type = types_.function(anyValue ? anyValue : function->type->parameters(), {}, result);
  if (member.type && !solver_.fits(type, member.type)) {
    context_.error(Code::UnsupportedExtern, range,
                   quoted(member.path + "." + member.name) + " works as " + spell(type) + ", but is declared as " +
                       spell(member.type));
    return basic(TypeKind::Error);
  }
  return member.type ? solver_.shape(member.type) : type;
}

const Expr* BodyChecker::makeHostCall(Range range, const Callee& callee, Exprs arguments) {
  const auto& member = std::get<HostMember>(callee.value);
  ExprList passed(arguments.begin(), arguments.end());
  if (member.path == "console" && !has(*passed[0], TypeKind::String)) {
    const Type* string = basic(TypeKind::String);
    passed[0] = makeBinary(BinaryOperator::Concat, range, string, string, *makeString(range, ""), *passed[0]);
  }
  const Function& function = *hostFunction(member, range);
  context_.program.hasUndeclaredEffects = true;
  auto* call = make<CallExpr>(range, function.type->result(), passed);
  call->effects |= callee.type->row;
  call->callee = makeFunctionName(callee.range, function, {});
  call->arguments = arena_.copy(passed);
  auto* declared = make<AscribeExpr>(range, callee.type->result(), call);
  declared->value = call;
  return declared;
}

const Expr* BodyChecker::readEnvironment(Range range, llvm::StringRef name) {
  const Callee callee = calleeOf(range, HostMember{"process.env", ""});
  return callee.type->is(TypeKind::Error) ? failed(range) : makeHostCall(range, callee, makeString(range, name));
}

} // namespace sigilc::check
