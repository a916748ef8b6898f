#pragma once

#include "check/context.h"

namespace sigilc::check {

/// Resolves the names and types written in one declaration. Each failure is reported, and gives Error or nothing.
class Resolver {
public:
  Resolver(Context& context, const ModuleScope& scope, Generics generics = {})
      : context_(context), scope_(scope), generics_(generics) {}

  const Type* type(const syntax::Type& written);
  const Type* signature(const syntax::Signature& written);
  EffectRow row(llvm::ArrayRef<syntax::Name> names);
  /// What one name in a row stands for. It reports nothing.
  std::optional<EffectRow> findEffect(llvm::StringRef name) const;
  const Label* label(const syntax::QualifiedName& name);
  /// `locals` only add to the suggestions for an unknown name.
  Value value(const syntax::QualifiedName& name, llvm::ArrayRef<Local*> locals = {});
  Value externMember(const ExternScope& scope, const syntax::Name& name);
  /// The module whose table holds a name that `value` found.
  const ModuleScope& homeOf(const syntax::QualifiedName& name) const;

  const Generics& generics() const { return generics_; }

private:
  const Type* namedType(const syntax::NamedType& written);
  const Type* builtinType(llvm::StringRef name, llvm::ArrayRef<const Type*> arguments);
  const TypeDecl* typeDecl(const syntax::QualifiedName& name);
  const ModuleScope& prelude() const { return context_.scopeOf(*context_.graph.prelude); }
  const ModuleScope* projectEffects() const;
  void reportUnknownEffect(const syntax::Name& name);
  bool isVisible(const Declaration* decl) const {
    return !decl || !decl->isInternal || scope_.module->isLibrary || scope_.givenTypes;
  }
  template <class T>
  void reportUnknown(const syntax::QualifiedName& name, llvm::StringRef what, Table<T> ModuleScope::* table,
                     llvm::ArrayRef<llvm::StringRef> alsoInScope);

  Context& context_;
  const ModuleScope& scope_;
  Generics generics_;
};

/// Splits a type-parameter list into types and effect variables.
Generics declareGenerics(Context& context, llvm::ArrayRef<syntax::TypeParameter> parameters);

} // namespace sigilc::check
