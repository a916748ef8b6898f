// Names and calls.
#include "check/body/checker.h"
#include "check/instantiation.h"

namespace sigilc::check {

std::optional<Value> BodyChecker::reference(const syntax::Expr& written, const Type* wanted) {
  if (const auto* field = llvm::dyn_cast<syntax::FieldExpr>(&written)) {
    return scope_.externs.empty() ? std::nullopt : externReference(*field);
  }
  const auto* name = llvm::dyn_cast<syntax::NameExpr>(&written);
  if (!name) {
    return std::nullopt;
  }
  if (Local* local = name->name.module ? nullptr : visible_.lookup(name->name.name.text)) {
    return local;
  }
  const Value value = resolver_.value(name->name, inScope_);
  const auto* variant = std::get_if<const Variant*>(&value);
  return variant ? chooseVariant(*variant, name->name, wanted) : value;
}

BodyChecker::Callee BodyChecker::calleeOf(Range range, const Value& value) {
  if (const auto* function = std::get_if<const Function*>(&value)) {
    return {range, value, nullptr, (*function)->type, (*function)->generics};
  }
  if (const auto* member = std::get_if<const ExternMember*>(&value)) {
    return {range, value, nullptr, (*member)->type, (*member)->generics};
  }
  if (const auto* member = std::get_if<HostMember>(&value)) {
    return {range, value, nullptr, hostType(*member, range), {}};
  }
  if (const auto* variant = std::get_if<const Variant*>(&value)) {
    const TypeDecl& owner = *(*variant)->owner;
    return {range, value, nullptr, types_.function((*variant)->payload, {}, types_.declaredGenerically(owner)),
            owner.generics};
  }
  const Expr* expr = inferReference(range, value, {});
  return {range, {}, expr, solver_.shape(expr->type), {}};
}

const Expr* BodyChecker::makeLocalName(Range range, Local& local) {
  ++local.uses;
  auto* node = make<LocalExpr>(range, local.type);
  node->local = &local;
  return node;
}

const Expr* BodyChecker::inferReference(Range range, const Value& value, Expectation expected) {
  if (const auto* local = std::get_if<Local*>(&value)) {
    return makeLocalName(range, **local);
  }
  if (const auto* constant = std::get_if<const Constant*>(&value)) {
    auto* node = make<ConstantExpr>(range, (*constant)->type);
    node->constant = *constant;
    return node;
  }
  if (const auto* member = std::get_if<HostMember>(&value); member && member->path == "process.env") {
    return readEnvironment(range, member->name);
  }
  if (std::holds_alternative<std::monostate>(value)) {
    return failed(range);
  }
  const Callee callee = calleeOf(range, value);
  if (!callee.type->is(TypeKind::Function)) {
    return failed(range);
  }
  Instantiation instantiation(callee.generics, solver_, types_);
  if (const Type* wanted = expectedShape(expected, TypeKind::Function);
      wanted && !callee.generics.empty() && wanted->parts.size() == callee.type->parts.size()) {
    instantiation.prefer(callee.type->result(), wanted->result());
    for (auto [parameter, argument] : llvm::zip(callee.type->parameters(), wanted->parameters())) {
      if (!argument->has(Type::HasError)) {
        instantiation.constrain(parameter, argument);
      }
    }
  }
  const auto* function = std::get_if<const Function*>(&value);
  return function ? makeFunctionName(range, **function, instantiation.solve())
                  : wrapInLambda(callee, instantiation.solve());
}

const Expr* BodyChecker::wrapInLambda(const Callee& callee, const GenericArguments& generics) {
  const Type* type = types_.substitute(callee.type, generics);
  llvm::SmallVector<const Local*, 4> parameters;
  ExprList arguments;
  for (const Type* parameter : type->parameters()) {
    Local* local = makeLocal("value", callee.range, parameter);
    parameters.push_back(local);
    arguments.push_back(makeLocalName(callee.range, *local));
  }
  auto* node = make<LambdaExpr>(callee.range, type);
  node->parameters = arena_.copy(parameters);
  node->body = makeCall(callee.range, callee, generics, arguments);
  return node;
}

void BodyChecker::keep(GenericArguments& slot, const GenericArguments& generics) {
  slot = {arena_.copy(generics.types), arena_.copy(generics.effects)};
  if (llvm::any_of(slot.types, [](const Type* type) { return type->has(Type::HasVariable); })) {
    unsettledGenerics_.push_back(&slot);
  }
}

const Expr* BodyChecker::makeFunctionName(Range range, const Function& function, const GenericArguments& generics) {
  auto* node = make<FunctionExpr>(range, types_.substitute(function.type, generics));
  node->function = &function;
  keep(node->arguments, generics);
  return node;
}

const Expr* BodyChecker::makeCall(Range range, const Callee& callee, const GenericArguments& generics,
                                  Exprs arguments) {
  if (std::holds_alternative<HostMember>(callee.value)) {
    return makeHostCall(range, callee, arguments);
  }
  if (const auto* variant = std::get_if<const Variant*>(&callee.value)) {
    auto* node = make<ConstructExpr>(range, types_.declared(*(*variant)->owner, generics.types), arguments);
    node->variant = *variant;
    node->arguments = arena_.copy(arguments);
    return node;
  }
  const Expr* target = callee.expr;
  if (const auto* function = std::get_if<const Function*>(&callee.value)) {
    target = makeFunctionName(callee.range, **function, generics);
  } else if (const auto* member = std::get_if<const ExternMember*>(&callee.value)) {
    auto* name = make<ExternExpr>(callee.range, types_.substitute(callee.type, generics));
    name->member = *member;
    keep(name->arguments, generics);
    target = name;
  }
  const Type* type = solver_.shape(target->type);
  if (type->is(TypeKind::Error)) {
    return failed(range);
  }
  auto* node = make<CallExpr>(range, type->result(), arguments);
  node->effects |= target->effects | type->row;
  node->callee = target;
  node->arguments = arena_.copy(arguments);
  return node;
}

bool BodyChecker::isCallable(const Callee& callee, Range range, size_t argumentCount) {
  if (callee.type->is(TypeKind::Error)) {
    return false;
  }
  if (!callee.type->is(TypeKind::Function)) {
    context_.error(Code::TypeError, callee.range, "this is " + spell(callee.expr->type) + ", not a function")
        .help(callee.type->is(TypeKind::Variable) ? "say what its type is with `(value:Type)`" : "");
    return false;
  }
  const size_t needed = callee.type->parameters().size();
  if (needed != argumentCount) {
    context_
        .error(Code::TypeError, range,
               excerpt(callee.range) + " takes " + counted(needed, "argument") + ", not " + llvm::Twine(argumentCount))
        .help(signatureHelp(callee));
  }
  return needed == argumentCount;
}

std::string BodyChecker::signatureHelp(const Callee& callee) {
  const auto* function = std::get_if<const Function*>(&callee.value);
  if (!function) {
    return "its type is " +
           (callee.generics.empty() ? spell(callee.type) : quoted(toString(callee.type, callee.generics.effects)));
  }
  const Module& module = *(*function)->module;
  const auto* written = context_.scopeOf(*module.source).findWritten(**function);
  std::string text;
  for (size_t position = 0; position < callee.type->parameters().size(); ++position) {
    text += position == 0 ? "" : ",";
    text += written ? written->syntax->signature.parameters[position].name.text.str() + ":" : "";
    text += toString(callee.type->parts[position], callee.generics.effects);
  }
  return "it is called as " + quoted(module.prefix + (*function)->name + "(" + text + ")");
}

const Expr* BodyChecker::inferCall(Range range, const syntax::Expr& written, llvm::ArrayRef<Argument> arguments,
                                   Expectation expected) {
  Callee callee;
  if (const std::optional<Value> value = reference(written, expected.type)) {
    callee = calleeOf(written.range, *value);
  } else {
    const Expr* expr = infer(written);
    if (arguments.empty() && isUntypedConsoleCall(written)) {
      return expr;
    }
    callee = {written.range, {}, expr, solver_.shape(expr->type), {}};
  }
  if (!isCallable(callee, range, arguments.size())) {
    for (const Argument& argument : arguments) {
      if (argument.written) {
        infer(*argument.written);
      }
    }
    return failed(range);
  }

  Instantiation instantiation(callee.generics, solver_, types_);
  const auto isGeneric = [&](const Type* type) { return !callee.generics.empty() && type->has(Type::HasGeneric); };
  if (expected.type && isGeneric(callee.type->result())) {
    instantiation.prefer(callee.type->result(), expected.type);
  }
  ExprList checked;
  for (auto [argument, parameter] : llvm::zip(arguments, callee.type->parameters())) {
    // A literal or a match is checked piece by piece, which points at the wrong piece.
    const bool isComposite =
        argument.written && llvm::isa<syntax::ListExpr, syntax::RecordExpr, syntax::MapExpr, syntax::TupleExpr,
                                      syntax::MatchExpr, syntax::LetExpr>(argument.written);
    const Expectation wanted =
        isGeneric(parameter) ? Expectation{instantiation.hint(parameter)} : Expectation{parameter, isComposite};
    checked.push_back(argument.written ? infer(*argument.written, wanted) : argument.checked);
    if (isGeneric(parameter) && !has(*checked.back(), TypeKind::Never)) {
      instantiation.constrain(parameter, checked.back()->type);
    }
  }
  const GenericArguments generics = instantiation.solve();
  for (auto [argument, parameter] : llvm::zip(checked, callee.type->parameters())) {
    if (Diagnostic* error =
            require(*argument, isGeneric(parameter) ? types_.substitute(parameter, generics) : parameter)) {
      error->help(checked.size() > 1 || isGeneric(parameter) ? signatureHelp(callee) : "");
      return failed(range);
    }
  }
  return makeCall(range, callee, generics, checked);
}

} // namespace sigilc::check
