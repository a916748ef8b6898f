#include "ir/lower/context.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

constexpr unsigned maxGenericInstances = 100'000;

TypeKind kindOf(const check::Type& type) {
  switch (type.kind) {
  case check::TypeKind::Int: return TypeKind::Int;
  case check::TypeKind::Float: return TypeKind::Float;
  case check::TypeKind::Bool: return TypeKind::Bool;
  case check::TypeKind::String: return TypeKind::String;
  case check::TypeKind::Char: return TypeKind::Char;
  case check::TypeKind::Never: return TypeKind::Never;
  case check::TypeKind::List: return TypeKind::List;
  case check::TypeKind::Map: return TypeKind::Map;
  case check::TypeKind::Owned:
  case check::TypeKind::Tuple: return TypeKind::Tuple;
  case check::TypeKind::Function: return TypeKind::Function;
  case check::TypeKind::Named:
  case check::TypeKind::Record: return TypeKind::Record;
  case check::TypeKind::Sum: return type.decl->form == check::TypeForm::Opaque ? TypeKind::Opaque : TypeKind::Sum;
  default: return TypeKind::Unit;
  }
}

bool mentionsParameter(const check::Type* type, unsigned index) {
  if (type->is(check::TypeKind::Parameter))
    return type->index == index;
  return llvm::any_of(type->parts, [&](const check::Type* part) { return mentionsParameter(part, index); });
}

std::string signatureOf(const check::Function& function) {
  const llvm::ArrayRef<llvm::StringRef> effects = function.generics.effects;
  std::string text = "λ" + function.name.str() + "(";
  for (const check::Local* parameter : function.parameters) {
    text += parameter == function.parameters.front() ? "" : ",";
    text += parameter->name.str() + ":" + check::toString(parameter->type, effects);
  }
  text += ")=>";
  if (!function.type->row.empty())
    text += check::toString(function.type->row, effects) + " ";
  return text + check::toString(function.type->result(), effects);
}

} // namespace

LoweringContext::LoweringContext(const check::Program& checked, Program& program, const SourceManager& sources,
                                 Diagnostics& diagnostics)
    : checked(checked), program(program), sources_(sources), diagnostics_(diagnostics) {
  for (const sigilc::SourceFile& file : sources.files()) {
    files_[&file] = program.files.size();
    program.files.push_back({file.displayName(), file.path()});
  }
}

Position LoweringContext::positionOf(Range range) {
  if (!range.valid())
    return {};
  const sigilc::SourceFile& file = sources_.fileOf(range.begin);
  const LineColumn place = file.lineColumn(range.begin);
  return {files_[&file], place.line, place.column};
}

void LoweringContext::reportEndlessCopies(Range use) {
  if (!failed())
    diagnostics_.error(Code::TooManyInstances, use, "this needs ever more copies of a generic, at ever larger types")
        .help("recurse at the same type, or keep the nested values in a recursive sum type");
}

const Type* LoweringContext::lower(const check::Type* type, Range use) {
  return lowerErased(checked.types.erase(type), use);
}

std::vector<const Type*> LoweringContext::lowerAll(llvm::ArrayRef<const check::Type*> types, Range use) {
  std::vector<const Type*> lowered;
  for (const check::Type* type : types)
    lowered.push_back(lower(type, use));
  return lowered;
}

const Type* LoweringContext::lowerErased(const check::Type* type, Range use) {
  if (const Type* known = types_.lookup(type))
    return known;
  if (type->depth > check::maxTypeDepth)
    reportEndlessCopies(use);
  const TypeKind kind = kindOf(*type);
  if (kind != TypeKind::Record && kind != TypeKind::Sum && kind != TypeKind::Opaque) {
    std::vector<const Type*> parts = lowerAll(type->parts, use);
    if (type->is(check::TypeKind::Owned))
      parts.push_back(program.types.get(TypeKind::Function, {basic(TypeKind::Unit)}));
    const Type* lowered = program.types.get(kind, std::move(parts));
    return types_[type] = lowered;
  }
  Type& declared = program.types.create(kind);
  types_[type] = &declared;
  if (!type->is(check::TypeKind::Record))
    declared.arguments = lowerAll(type->parts, use);
  if (kind == TypeKind::Record)
    defineRecord(declared, type, use);
  else
    defineSum(declared, type, use);
  return &declared;
}

void LoweringContext::defineRecord(Type& record, const check::Type* type, Range use) {
  if (const check::TypeDecl* decl = type->decl ? type->decl : checked.types.recordName(type))
    record.name = decl->name;
  const check::Type* shape = checked.types.shape(type);
  Variant only;
  for (std::size_t index = 0; index < shape->parts.size(); ++index)
    only.fields.push_back({shape->names[index].str(), lowerField(shape->parts[index], use)});
  record.variants.push_back(std::move(only));
}

void LoweringContext::defineSum(Type& sum, const check::Type* type, Range use) {
  const check::TypeDecl& decl = *type->decl;
  sum.name = decl.name;
  sum.isNative = decl.isNative;
  if (decl.isNative && !decl.module->prefix.empty())
    sum.nativeModule = decl.module->name;
  for (const check::Variant& source : decl.variants) {
    Variant variant{source.name.str(), {}, {}};
    for (const check::Type* field : source.payload)
      variant.fields.push_back(
          {positionalName(variant.fields.size()), lowerField(checked.types.substitute(field, {type->parts, {}}), use)});
    for (unsigned index = 0; index < sum.arguments.size(); ++index)
      if (llvm::any_of(source.payload, [&](const check::Type* field) { return mentionsParameter(field, index); }))
        variant.templateArguments.push_back(sum.arguments[index]);
    sum.variants.push_back(std::move(variant));
  }
}

const Type* LoweringContext::lowerField(const check::Type* type, Range use) {
  return failed() ? basic(TypeKind::Unit) : lower(type, use);
}

Function& LoweringContext::declare(const check::Declaration& declaration) {
  Function& function = program.addFunction();
  if (!declaration.module->isEntry)
    function.module = declaration.module->name;
  function.name = declaration.name;
  function.position = positionOf(declaration.range);
  function.isLibrary = declaration.module->isLibrary;
  return function;
}

Function& LoweringContext::instanceOf(const check::Function& function, Instantiation instantiation, Range use) {
  std::vector<Effects> effects;
  for (const check::EffectRow row : instantiation.effects)
    effects.push_back(row.effects);
  Function*& known = instances_[{&function, instantiation.types, std::move(effects)}];
  if (known)
    return *known;
  if (!function.generics.empty() && ++genericInstances_ > maxGenericInstances)
    reportEndlessCopies(use);

  Function& instance = declare(function);
  const check::Type* type = checked.types.substitute(function.type, instantiation.arguments());
  instance.typeArguments = lowerAll(instantiation.types, use);
  instance.comment = signatureOf(function);
  instance.effects = type->row.effects;
  instance.result = lower(type->result(), use);
  for (std::size_t index = 0; index < function.parameters.size(); ++index)
    instance.parameters.push_back(
        instance.add({.name = function.parameters[index]->name.str(), .type = lower(type->parts[index], use)}));
  // A fault in the library names the place that called it.
  if (instance.isLibrary)
    instance.parameters.push_back(instance.add({.name = "site", .type = basic(TypeKind::Site), .isImplicit = true}));
  pending.push_back({&instance, &function, nullptr, std::move(instantiation)});
  return *(known = &instance);
}

Function& LoweringContext::instanceOf(const check::Constant& constant) {
  Function*& known = instances_[{&constant, {}, {}}];
  if (!known) {
    known = &declare(constant);
    known->isConstant = true;
    known->result = lower(constant.type, constant.nameRange);
    pending.push_back({known, nullptr, &constant, {}});
  }
  return *known;
}

const Native& LoweringContext::nativeFor(const check::ExternMember& member, const Instantiation& instantiation,
                                         Range use) {
  const Native*& known = natives_[{&member, instantiation.types, {}}];
  if (known)
    return *known;
  const check::Type* type = checked.types.substitute(member.type, instantiation.arguments());
  Native& native = program.natives.emplace_back();
  known = &native;
  native.isBridge = member.kind == check::ExternKind::Bridge;
  native.module = member.provider;
  native.name = member.name;
  native.typeArguments = lowerAll(instantiation.types, use);
  native.result = lower(type->result(), use);
  native.suspends = member.suspends;
  native.faults = member.faults;
  // What tests observe of their world is typed as pure, yet changes.
  native.hasEffects = member.suspends || !member.type->row.empty() || native.isBridge ||
                      native.result->is(TypeKind::Unit) || native.module == "world" || native.module == "test";
  for (std::size_t index = 0; index < type->parameters().size(); ++index) {
    const bool isOwned = index < member.ownedParameters.size() && member.ownedParameters[index];
    const bool isGeneric = member.type->parts[index]->is(check::TypeKind::Parameter);
    native.parameters.push_back({lower(type->parts[index], use), isOwned, isOwned && !isGeneric});
  }
  if (member.faults)
    native.parameters.push_back({basic(TypeKind::Site), false, false});
  // A bridge's source defines all of its members, so its header must declare them all.
  if (native.isBridge && declaredBridges_.emplace(member.module, member.provider).second)
    for (const check::ExternMember* sibling : member.module->externs)
      if (sibling->kind == member.kind && sibling->provider == member.provider)
        nativeFor(*sibling, {}, use);
  return native;
}

Native& LoweringContext::runtimeFunction(std::string module, std::string name, const std::vector<Expr>& arguments) {
  Native& native = program.natives.emplace_back();
  native.module = std::move(module);
  native.name = std::move(name);
  native.result = basic(TypeKind::Unit);
  native.hasEffects = true;
  for (const Expr& argument : arguments)
    native.parameters.push_back({argument.type, false, false});
  return native;
}

} // namespace sigilc::ir
