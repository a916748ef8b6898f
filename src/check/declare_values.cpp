#include "check/declarations.h"
#include "check/resolver.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace sigilc::check {
namespace {

using llvm::cast;

bool hasRowOfSeveralVariables(const Type* type) {
  return std::popcount(type->row.variables) > 1 || llvm::any_of(type->parts, hasRowOfSeveralVariables);
}

class ValueDeclarer {
public:
  ValueDeclarer(Context& context, ModuleScope& scope)
      : context_(context), scope_(scope), program_(context.program), module_(*scope.module) {}

  void declare(const syntax::Decl& decl) {
    switch (decl.kind) {
    case syntax::DeclKind::Function: return declareFunction(cast<syntax::FunctionDecl>(decl));
    case syntax::DeclKind::Const:
      return declareConstant(decl, Resolver(context_, scope_).type(*cast<syntax::ConstDecl>(decl).type),
                             Code::DuplicateConst);
    case syntax::DeclKind::FeatureFlag:
      return declareConstant(decl, flagType(cast<syntax::FeatureFlagDecl>(decl)), Code::DuplicateFeatureFlag);
    case syntax::DeclKind::Extern: return declareExtern(cast<syntax::ExternDecl>(decl));
    case syntax::DeclKind::Test: return declareTest(cast<syntax::TestDecl>(decl));
    default: return;
    }
  }

private:
  void addValue(const syntax::Name& name, Value value, Code duplicateCode) {
    if (auto [entry, isNew] = scope_.values.try_emplace(name.text, value); !isNew) {
      context_.duplicate(duplicateCode, name, declarationOf(entry->second)->nameRange);
    }
  }

  void declareFunction(const syntax::FunctionDecl& written) {
    auto* function = context_.declare<Function>(scope_, written.name, written.range, written.isInternal);
    function->generics = declareGenerics(context_, written.typeParameters);
    function->type = Resolver(context_, scope_, function->generics).signature(written.signature);
    function->isTotal = written.mode == syntax::Mode::Total;
    function->isTransform = written.isTransform;
    for (auto [type, parameter] : llvm::zip(function->type->parameters(), written.signature.parameters)) {
      if (function->generics.effects.size() > 1 && hasRowOfSeveralVariables(type)) {
        context_.error(Code::TypeError, parameter.type->range, "a parameter's row holds at most one effect variable")
            .help("a call could not tell which of them an argument's effect belongs to");
      }
    }
    if (function->name == "main" && !module_.isLibrary && !module_.main) {
      checkMain(*function, written);
      module_.main = function;
    }
    enlist(function, program_.functions, module_.functions);
    scope_.functions.push_back({function, &written});
    addValue(written.name, function, Code::DuplicateFunction);
  }

  void checkMain(const Function& main, const syntax::FunctionDecl& written) {
    if (!main.generics.empty() || !written.signature.parameters.empty()) {
      context_.error(Code::TypeError, main.nameRange, "`main` takes no parameters")
          .help("`§process.argv()` gives the command line");
    }
    refuseAsync(written.signature.effects, "`main`");
  }

  void refuseAsync(llvm::ArrayRef<syntax::Name> effects, llvm::StringRef who) {
    for (const syntax::Name& name : effects) {
      if (Resolver(context_, scope_).findEffect(name.text).value_or(EffectRow()).has(Effect::Async)) {
        context_
            .error(Code::UnhandledAsync, name.range,
                   who + " cannot declare `!Async`: its fibers need a run, such as `§fiber.runAsync`")
            .help("move the work into a function `work`, call `§fiber.runAsync(work)`, and declare `!Fail` instead");
      }
    }
  }

  void declareConstant(const syntax::Decl& written, const Type* type, Code duplicateCode) {
    auto* constant = context_.declare<Constant>(scope_, written.name, written.range, written.isInternal);
    constant->type = type;
    enlist(constant, program_.constants, module_.constants);
    scope_.constants.push_back({constant, &written});
    addValue(written.name, constant, duplicateCode);
  }

  /// A generic type of the library, applied to one argument.
  const Type* libraryType(llvm::StringRef module, llvm::StringRef name, const Type* argument, Range use) {
    const ModuleScope* library = context_.library(syntax::Root::Stdlib, module);
    if (const TypeDecl* decl = library ? library->types.lookup(name) : nullptr) {
      return program_.types.declared(*decl, argument);
    }
    context_.error(Code::UnknownName, use,
                   "this needs " + quoted("§" + module + "." + name) + ", which the library lacks");
    return program_.types.basic(TypeKind::Error);
  }

  const Type* flagType(const syntax::FeatureFlagDecl& written) {
    const Type* value = Resolver(context_, scope_).type(*written.type);
    const Type* shape = program_.types.shape(value);
    if (!shape->is(TypeKind::Bool) && !shape->is(TypeKind::Sum) && !shape->is(TypeKind::Error)) {
      context_.error(Code::TypeError, written.type->range,
                     "a feature flag is a `Bool` or a sum type, not " + quoted(toString(value)));
    }
    return libraryType("featureFlags", "Flag", value, written.name.range);
  }

  void declareTest(const syntax::TestDecl& written) {
    if (auto [entry, isNew] = tests_.try_emplace(written.name.text, written.name.range); !isNew) {
      context_.duplicate(Code::DuplicateTest, written.name, entry->second);
    }
    auto* test = context_.declare<Test>(scope_, written.name, written.range);
    test->effects = Resolver(context_, scope_).row(written.effects);
    refuseAsync(written.effects, "a test");
    enlist(test, program_.tests, module_.tests);
    scope_.tests.push_back({test, &written});
  }

  void declareExtern(const syntax::ExternDecl& written) {
    auto [entry, isNew] = scope_.externs.try_emplace(written.name.text, ExternScope{&written, Table<Value>()});
    if (!isNew) {
      return context_.duplicate(Code::DuplicateExtern, written.name, entry->second.decl->name.range);
    }
    Table<Range> seen;
    for (const syntax::ExternMember& member : written.members) {
      if (auto [first, isFirst] = seen.try_emplace(member.name.text, member.name.range); !isFirst) {
        context_.duplicate(Code::DuplicateExtern, member.name, first->second);
      }
      entry->second.members[member.name.text] = externMember(written.name.text, member);
    }
  }

  Value externMember(llvm::StringRef path, const syntax::ExternMember& written) {
    const Generics generics = declareGenerics(context_, written.typeParameters);
    const Type* type = Resolver(context_, scope_, generics).type(*written.type);
    llvm::StringRef provider = path;
    const bool isNative = module_.isLibrary && provider.consume_front("native::");
    if (!isNative && !provider.consume_front("bridge::")) {
      return HostMember{path, written.name.text, type};
    }
    if (!type->is(TypeKind::Function) || written.subscribes) {
      if (!type->is(TypeKind::Error)) {
        context_
            .error(Code::UnsupportedExtern, written.range,
                   written.subscribes ? "`subscribes` is not supported yet" : "a member of a bridge is a function")
            .help("declare a plain function, such as " + quoted(written.name.text + ":λ()=>…"));
      }
      return {};
    }
    auto* member = context_.declare<ExternMember>(scope_, written.name, written.range);
    member->kind = isNative ? ExternKind::Native : ExternKind::Bridge;
    member->provider = program_.arena.save(llvm::join(llvm::split(provider, "::"), "/"));
    member->generics = generics;
    member->type = type;
    member->ownedParameters = written.owned;
    member->faults = written.faults;
    member->suspends = written.suspends;
    enlist(member, program_.externs, module_.externs);
    return member;
  }

  Context& context_;
  ModuleScope& scope_;
  Program& program_;
  Module& module_;
  Table<Range> tests_;
};

} // namespace

void declareValues(Context& context, ModuleScope& scope, const syntax::File& file) {
  ValueDeclarer declarer(context, scope);
  for (const syntax::Decl* decl : file.decls) {
    declarer.declare(*decl);
  }
}

} // namespace sigilc::check
