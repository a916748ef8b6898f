#include "check/resolver.h"

#include "base/nearest_name.h"
#include "check/solver.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace sigilc::check {
namespace {

using llvm::cast;

constexpr std::array<std::pair<llvm::StringLiteral, TypeKind>, 7> primitives = {{{"Int", TypeKind::Int},
                                                                                 {"String", TypeKind::String},
                                                                                 {"Bool", TypeKind::Bool},
                                                                                 {"Unit", TypeKind::Unit},
                                                                                 {"Float", TypeKind::Float},
                                                                                 {"Char", TypeKind::Char},
                                                                                 {"Never", TypeKind::Never}}};

/// Names from other languages that are too far from Sigil's for the nearest name to find.
const Table<llvm::StringRef> foreignSpellings = {
    {"Integer", "Int"},        {"Number", "Int"},   {"Double", "Float"},  {"Boolean", "Bool"}, {"Str", "String"},
    {"Void", "Unit"},          {"Maybe", "Option"}, {"Either", "Result"}, {"List", "[T]"},     {"Array", "[T]"},
    {"Map", "{K↦V}"},          {"Just", "Some"},    {"Nothing", "None"},  {"null", "None()"},  {"True", "true"},
    {"False", "false"},        {"not", "¬"},        {"len", "#"},         {"length", "#"},     {"print", "§io.print"},
    {"println", "§io.println"}};

constexpr std::array<llvm::StringLiteral, 4> unsupportedModules = {"fsWatch", "pty", "sql", "websocket"};

const Declaration* declarationOf(const Declaration* decl) { return decl; }

} // namespace

Generics declareGenerics(Context& context, llvm::ArrayRef<syntax::TypeParameter> parameters) {
  llvm::SmallVector<llvm::StringRef, 4> types;
  llvm::SmallVector<llvm::StringRef, 2> effects;
  for (const auto& [name, isEffect] : parameters) {
    if (llvm::is_contained(types, name.text) || llvm::is_contained(effects, name.text)) {
      context.error(Code::TypeError, name.range, "the parameter " + quoted(name.text) + " is declared twice");
    } else if (isEffect && effectNamed(name.text)) {
      context
          .error(Code::TypeError, name.range, quoted(name.text) + " is an effect, so it cannot name an effect variable")
          .help("use a new name, such as `!Fx`");
      continue;
    } else if (isEffect && effects.size() == maxEffectVariables) {
      context.error(Code::TypeError, name.range,
                    "a function has at most " + counted(maxEffectVariables, "effect variable"));
      continue;
    }
    isEffect ? effects.push_back(name.text) : types.push_back(name.text);
  }
  return {context.program.arena.copy(types), context.program.arena.copy(effects)};
}

const ModuleScope& Resolver::homeOf(const syntax::QualifiedName& name) const {
  const modules::Module* module = name.module ? scope_.source().resolve(*name.module) : nullptr;
  return module ? context_.scopeOf(*module) : scope_;
}

template <class T>
void Resolver::reportUnknown(const syntax::QualifiedName& name, llvm::StringRef what, Table<T> ModuleScope::* table,
                             llvm::ArrayRef<llvm::StringRef> alsoInScope) {
  const llvm::StringRef text = name.name.text;
  NearestName nearest(text);
  const auto considerAll = [&](const ModuleScope& scope) {
    for (const auto& entry : scope.*table) {
      nearest.consider(entry.first, [&] { return isVisible(declarationOf(entry.second)); });
    }
  };
  const bool suggests = !context_.diagnostics.isFlooded();
  if (suggests) {
    considerAll(homeOf(name));
  }
  if (const modules::Module& home = homeOf(name).source();
      name.module && home.root == syntax::Root::Stdlib && llvm::is_contained(unsupportedModules, home.path)) {
    context_.error(Code::NotSupportedYet, name.range, quoted(home.name() + "." + text) + " is not supported yet")
        .help(quoted(home.name()) + " has only the types that worlds need");
    return;
  }
  if (name.module) {
    context_
        .error(Code::NotExported, name.name.range,
               quoted(homeOf(name).source().name()) + " has no " + what + " " + quoted(text))
        .help(nearest.suggestion());
    return;
  }
  Diagnostic& error = context_.error(Code::UnknownName, name.range, "unknown " + what + " " + quoted(text));
  if (!suggests) {
    return;
  }
  considerAll(prelude());
  nearest.considerAll(alsoInScope);
  const auto elsewhere = llvm::find_if(context_.scopes, [&](const ModuleScope& other) {
    return (other.*table).count(text) != 0 && !other.module->prefix.empty() &&
           isVisible(declarationOf((other.*table).lookup(text)));
  });
  if (const llvm::StringRef spelling = foreignSpellings.lookup(text); !spelling.empty()) {
    error.help("Sigil writes this as " + quoted(spelling));
  } else if (elsewhere != context_.scopes.end()) {
    error.help("did you mean " + quoted(elsewhere->module->prefix + text) + "?");
  } else {
    error.help(nearest.suggestion());
  }
}

const TypeDecl* Resolver::typeDecl(const syntax::QualifiedName& name) {
  const TypeDecl* decl = homeOf(name).types.lookup(name.name.text);
  if (!decl && !name.module) {
    decl = prelude().types.lookup(name.name.text);
  }
  if (decl && isVisible(decl)) {
    return decl;
  }
  std::vector<llvm::StringRef> others(generics_.types.begin(), generics_.types.end());
  llvm::append_range(others, llvm::make_first_range(primitives));
  reportUnknown(name, "type", &ModuleScope::types, others);
  return nullptr;
}

const Type* Resolver::builtinType(llvm::StringRef name, llvm::ArrayRef<const Type*> arguments) {
  TypeStore& types = context_.program.types;
  for (const auto& [spelling, kind] : primitives) {
    if (spelling == name) {
      return types.basic(kind);
    }
  }
  if (const auto* parameter = llvm::find(generics_.types, name); parameter != generics_.types.end()) {
    return types.parameter(parameter - generics_.types.begin(), name);
  }
  if (const Type* given = scope_.givenTypes ? scope_.givenTypes->lookup(name) : nullptr) {
    return given;
  }
  if (name == "Owned" && scope_.types.count(name) == 0) {
    return types.owned(arguments.empty() ? types.basic(TypeKind::Error) : arguments.front());
  }
  return nullptr;
}

const Type* Resolver::namedType(const syntax::NamedType& written) {
  TypeStore& types = context_.program.types;
  TypeList arguments;
  for (const syntax::Type* argument : written.arguments) {
    arguments.push_back(type(*argument));
  }
  const Type* builtin = written.name.module ? nullptr : builtinType(written.name.name.text, arguments);
  const TypeDecl* decl = builtin ? nullptr : typeDecl(written.name);
  if (!builtin && !decl) {
    return types.basic(TypeKind::Error);
  }
  const size_t needed = builtin ? (written.name.name.text == "Owned" ? 1 : 0) : decl->generics.types.size();
  if (arguments.size() == needed) {
    return builtin ? builtin : types.declared(*decl, arguments);
  }
  Diagnostic& error = context_.error(Code::TypeError, written.range,
                                     quoted(written.name.name.text) + " takes " + counted(needed, "type argument") +
                                         ", not " + llvm::Twine(arguments.size()));
  if (decl && needed != 0) {
    error.help("it is declared as " + quoted(decl->name + "[" + llvm::join(decl->generics.types, ",") + "]"));
  }
  return types.basic(TypeKind::Error);
}

const Type* Resolver::type(const syntax::Type& written) {
  TypeStore& types = context_.program.types;
  const auto all = [&](llvm::ArrayRef<const syntax::Type*> parts) {
    TypeList resolved;
    for (const syntax::Type* part : parts) {
      resolved.push_back(type(*part));
    }
    return resolved;
  };
  switch (written.kind) {
  case syntax::TypeKind::Named: return namedType(cast<syntax::NamedType>(written));
  case syntax::TypeKind::List: return types.list(type(*cast<syntax::ListType>(written).element));
  case syntax::TypeKind::Tuple: return types.tuple(all(cast<syntax::TupleType>(written).elements));
  case syntax::TypeKind::Map:
    return types.map(type(*cast<syntax::MapType>(written).key), type(*cast<syntax::MapType>(written).value));
  case syntax::TypeKind::Function: {
    const auto& function = cast<syntax::FunctionType>(written);
    const size_t errors = context_.diagnostics.errorCount();
    const EffectRow effects = row(function.effects);
    const bool rowIsKnown = context_.diagnostics.errorCount() == errors;
    const Type* result = types.function(all(function.parameters), effects, type(*function.result));
    return rowIsKnown ? result : types.basic(TypeKind::Error);
  }
  }
  llvm_unreachable("every kind of type is handled");
}

const Type* Resolver::signature(const syntax::Signature& written) {
  TypeList parameters;
  for (const syntax::Parameter& parameter : written.parameters) {
    parameters.push_back(type(*parameter.type));
  }
  const EffectRow effects = row(written.effects);
  return context_.program.types.function(parameters, effects, type(*written.result));
}

const ModuleScope* Resolver::projectEffects() const {
  const modules::Project* project = scope_.source().project;
  return project && project->effects ? &context_.scopeOf(*project->effects) : nullptr;
}

std::optional<EffectRow> Resolver::findEffect(llvm::StringRef name) const {
  if (const std::optional<Effect> effect = effectNamed(name)) {
    return EffectRow::of(*effect);
  }
  if (const auto* variable = llvm::find(generics_.effects, name); variable != generics_.effects.end()) {
    return EffectRow::ofVariable(variable - generics_.effects.begin());
  }
  for (const ModuleScope* scope : {&scope_, projectEffects()}) {
    if (scope && scope->effects.count(name) != 0) {
      return scope->effects.lookup(name);
    }
  }
  return std::nullopt;
}

EffectRow Resolver::row(llvm::ArrayRef<syntax::Name> names) {
  EffectRow result;
  for (const syntax::Name& name : names) {
    if (const std::optional<EffectRow> found = findEffect(name.text)) {
      result |= *found;
    } else {
      reportUnknownEffect(name);
    }
  }
  return result;
}

void Resolver::reportUnknownEffect(const syntax::Name& name) {
  NearestName nearest(name.text);
  for (unsigned index = 0; index < effectCount; ++index) {
    nearest.consider(effectName(static_cast<Effect>(index)));
  }
  nearest.considerAll(generics_.effects);
  if (!context_.diagnostics.isFlooded()) {
    nearest.considerAll(llvm::make_first_range((projectEffects() ? *projectEffects() : scope_).effects));
  }
  context_.error(Code::UnknownName, name.range, "unknown effect " + quoted(name.text))
      .help(nearest.best().empty() ? "the effects are " + toString(EffectRow{~0U, 0}) : nearest.suggestion())
      .help("an effect variable is declared with the type parameters, as in " + quoted("λf[T,!" + name.text + "](…)"));
}

const Label* Resolver::label(const syntax::QualifiedName& name) {
  const Label* found = homeOf(name).labels.lookup(name.name.text);
  if (!found) {
    reportUnknown(name, "label", &ModuleScope::labels, {});
  }
  return found;
}

Value Resolver::externMember(const ExternScope& scope, const syntax::Name& name) {
  if (!scope.decl->isTyped) {
    return HostMember{scope.decl->name.text, name.text};
  }
  if (auto found = scope.members.find(name.text); found != scope.members.end()) {
    return found->second;
  }
  NearestName nearest(name.text);
  if (!context_.diagnostics.isFlooded()) {
    nearest.considerAll(llvm::make_first_range(scope.members));
  }
  context_
      .error(Code::UnknownName, name.range,
             "the extern " + quoted(scope.decl->name.text) + " declares no " + quoted(name.text))
      .help(nearest.suggestion());
  return {};
}

Value Resolver::value(const syntax::QualifiedName& name, llvm::ArrayRef<Local*> locals) {
  if (name.module && name.module->root == syntax::Root::Extern) {
    if (auto found = scope_.externs.find(name.module->path); found != scope_.externs.end()) {
      return externMember(found->second, name.name);
    }
    context_.error(Code::UnknownName, name.range, "unknown extern " + quoted(name.module->path))
        .help("declare it first: " + quoted("e " + name.module->path + ":{" + name.name.text + ":λ(…)=>…}"));
    return {};
  }
  // A derived function that could not be made has its name, and nothing behind it.
  if (const auto& values = homeOf(name).values;
      values.count(name.name.text) != 0 && !declarationOf(values.lookup(name.name.text))) {
    return {};
  }
  Value found = homeOf(name).values.lookup(name.name.text);
  if (!declarationOf(found) && !name.module) {
    found = prelude().values.lookup(name.name.text);
  }
  if (declarationOf(found) && isVisible(declarationOf(found))) {
    return found;
  }
  std::vector<llvm::StringRef> others;
  for (const Local* local : context_.diagnostics.isFlooded() ? decltype(locals)() : locals) {
    others.push_back(local->name);
  }
  reportUnknown(name,
                std::isupper(static_cast<unsigned char>(name.name.text.front())) != 0 ? "constructor"
                : name.module                                                         ? "member"
                                                                                      : "name",
                &ModuleScope::values, others);
  return {};
}

} // namespace sigilc::check
