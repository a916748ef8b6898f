// Calls, function values, and the forms that hand closures to the runtime: `using` and regions.
#include "ir/lower/body.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

using llvm::dyn_cast;

/// The body of a library function that only hands its parameters to a native; else null.
const check::CallExpr* forwardedCall(const check::Function& function) {
  const auto* call = dyn_cast<check::CallExpr>(&check::withoutAscriptions(*function.body));
  const bool forwards = call && function.module->isLibrary && llvm::isa<check::ExternExpr>(call->callee) &&
                        llvm::all_of(call->arguments, check::LocalExpr::classof);
  return forwards ? call : nullptr;
}

Instantiation instantiate(const check::GenericArguments& inner, const Instantiation& outer, check::TypeStore& types) {
  Instantiation result;
  for (const check::Type* type : inner.types)
    result.types.push_back(types.erase(types.substitute(type, outer.arguments())));
  for (const check::EffectRow row : inner.effects)
    result.effects.push_back(check::substitute(row, outer.arguments()));
  return result;
}

} // namespace

Instantiation BodyLowering::instantiationOf(const check::GenericArguments& arguments) const {
  return instantiate(arguments, instantiation_, context_.checked.types);
}

Expr BodyLowering::calleeValue(const check::Expr& callee) {
  return llvm::isa<check::FunctionExpr, check::ExternExpr>(callee) ? unit() : atom(callee);
}

Expr BodyLowering::computeCall(const check::CallExpr& call) {
  // In `x|>f`, the argument is written first.
  const bool isPiped = call.arguments.size() == 1 && call.arguments[0]->range.valid() &&
                       call.arguments[0]->range.begin < call.callee->range.begin;
  std::vector<Expr> arguments = isPiped ? atoms(call.arguments) : std::vector<Expr>();
  const Expr callee = calleeValue(*call.callee);
  if (!isPiped)
    arguments = atoms(call.arguments);
  return apply(*call.callee, callee, std::move(arguments), range_);
}

Expr BodyLowering::apply(const check::Expr& callee, const Expr& value, std::vector<Expr> arguments, Range use) {
  if (const auto* named = dyn_cast<check::FunctionExpr>(&callee))
    return callFunction(*named->function, instantiationOf(named->arguments), std::move(arguments), use);
  if (const auto* named = dyn_cast<check::ExternExpr>(&callee))
    return callExtern(*named->member, instantiationOf(named->arguments), std::move(arguments), use);
  if (value.type->is(TypeKind::Never))
    return value;
  arguments.insert(arguments.begin(), value);
  return {.op = Op::CallValue,
          .type = value.type->result(),
          .operands = std::move(arguments),
          .number = context_.checked.types.shape(substituted(callee.type))->row.effects};
}

Expr BodyLowering::callFunction(const check::Function& callee, Instantiation instantiation, std::vector<Expr> arguments,
                                Range use) {
  if (const check::CallExpr* forwarded = forwardedCall(callee)) {
    std::vector<Expr> reordered;
    for (const check::Expr* argument : forwarded->arguments) {
      const auto* parameter = llvm::find(callee.parameters, llvm::cast<check::LocalExpr>(argument)->local);
      reordered.push_back(arguments[parameter - callee.parameters.begin()]);
    }
    const auto& target = *llvm::cast<check::ExternExpr>(forwarded->callee);
    return callExtern(*target.member, instantiate(target.arguments, instantiation, context_.checked.types),
                      std::move(reordered), use);
  }
  Function& instance = context_.instanceOf(callee, std::move(instantiation), use);
  if (instance.isLibrary)
    arguments.push_back(siteOf(use));
  Expr call = instance.call(std::move(arguments));
  // A JavaScript extern lets pure code call the library's effects.
  if (isPure_ && instance.effects != 0)
    call.await = Await::RunToEnd;
  return call;
}

Expr BodyLowering::callExtern(const check::ExternMember& member, const Instantiation& instantiation,
                              std::vector<Expr> arguments, Range use) {
  const Native& native = context_.nativeFor(member, instantiation, use);
  if (native.isBridge && member.type->row.has(check::Effect::Clock))
    bind(callRuntime("clock", "requireRealClock", {siteOf(use)}));
  if (member.faults)
    arguments.push_back(siteOf(use));
  return {.op = Op::CallNative,
          .type = native.result,
          .operands = std::move(arguments),
          .await = native.suspends ? howToWait() : Await::No,
          .native = &native};
}

Expr BodyLowering::callRuntime(std::string module, std::string name, std::vector<Expr> arguments) {
  const Native& native = context_.runtimeFunction(std::move(module), std::move(name), arguments);
  return {.op = Op::CallNative, .type = native.result, .operands = std::move(arguments), .native = &native};
}

Expr BodyLowering::computeFunctionValue(const check::FunctionExpr& named) {
  Function& instance = context_.instanceOf(*named.function, instantiationOf(named.arguments), range_);
  Expr closure{.op = Op::Closure, .type = typeOf(named), .function = &instance};
  if (instance.isLibrary)
    closure.operands.push_back(siteOf(range_));
  return closure;
}

Expr BodyLowering::makeClosure(llvm::StringRef role, llvm::ArrayRef<const check::Local*> parameters,
                               const check::Expr& body, const Type* result, check::EffectRow effects) {
  Function& lambda = context_.program.addFunction();
  lambda.module = function_.module;
  lambda.name = function_.name;
  lambda.typeArguments = function_.typeArguments;
  lambda.suffix = "_" + role.str();
  lambda.position = context_.positionOf(range_);
  lambda.isLibrary = function_.isLibrary;
  lambda.result = result;
  lambda.effects = check::substitute(effects, instantiation_.arguments()).effects;

  BodyLowering inner(*this, lambda);
  std::vector<const Type*> signature;
  for (const check::Local* parameter : parameters) {
    signature.push_back(typeOf(parameter->type));
    lambda.parameters.push_back(lambda.add({.name = parameter->name.str(), .type = signature.back()}));
    inner.locals_[parameter] = lambda.read(lambda.parameters.back());
  }
  signature.push_back(result);
  inner.deliver(body, {StmtKind::Return});
  return {.op = Op::Closure,
          .type = context_.program.types.get(TypeKind::Function, std::move(signature)),
          .operands = std::move(inner.captures_),
          .function = &lambda};
}

Expr BodyLowering::computeUsing(const check::UsingExpr& scope) {
  Expr owned = atom(*scope.resource);
  if (owned.type->is(TypeKind::Never))
    return owned;
  const Type* result = typeOf(scope);
  name(*scope.local, fieldOf(owned, 0, 0));
  std::vector<Expr> arguments{bind(makeClosure("using", {}, *scope.body, result, scope.body->effects)),
                              fieldOf(owned, 0, 1)};
  Native& finally = context_.runtimeFunction("fiber", "finally", arguments);
  finally.typeArguments = {result};
  for (Native::Parameter& parameter : finally.parameters)
    parameter.isOwned = true;
  return {
      .op = Op::CallNative, .type = result, .operands = std::move(arguments), .await = howToWait(), .native = &finally};
}

Expr BodyLowering::computeRegion(const check::RegionExpr& region) {
  const Type* childResult = typeOf(region.childResult);
  const Type* type = context_.program.types.get(TypeKind::Region, childResult->arguments);
  const VarId var = function_.add({.name = region.name.str(), .type = type});
  add(StmtKind::Let,
      {.op = Op::NewRegion, .type = type, .operands = {label(region.name), atom(*region.width), siteOf(range_)}}, var);
  const auto step = [&](llvm::StringRef name, std::vector<Expr> arguments) {
    arguments.insert(arguments.begin(), function_.read(var));
    return Expr{.op = Op::RegionStep, .type = basic(TypeKind::Unit), .operands = std::move(arguments), .text = name};
  };
  for (const auto& [name, value] :
       {std::pair{"jitterMs", region.jitterMs}, {"stopOn", region.stopOn}, {"windowMs", region.windowMs}})
    if (value)
      bind(step(name, {atom(*value)}));
  for (const check::Spawn& spawn : region.spawns) {
    if (spawn.list)
      bind(step("spawnEach", {atom(*spawn.list), atom(*spawn.work)}));
    else
      bind(step("spawn", {bind(makeClosure(region.name, {}, *spawn.work, childResult, spawn.work->effects))}));
  }
  Expr run = step("run", {});
  run.type = typeOf(region);
  run.await = howToWait();
  return run;
}

} // namespace sigilc::ir
