#include "base/components.h"
#include "check/declarations.h"
#include "check/resolver.h"
#include "check/solver.h"

#include <llvm/ADT/SetVector.h>

#include <algorithm>
#include <bit>

namespace sigilc::check {
namespace {

void declareEffects(Context& context, ModuleScope& scope) {
  std::vector<const syntax::EffectDecl*> decls;
  Table<unsigned> positions;
  for (const auto* decl : scope.decls<syntax::EffectDecl>()) {
    if (effectNamed(decl->name.text)) {
      context.error(Code::DuplicateEffect, decl->name.range, quoted(decl->name.text) + " is a built-in effect");
    } else if (auto [entry, isNew] = positions.try_emplace(decl->name.text, decls.size()); !isNew) {
      context.duplicate(Code::DuplicateEffect, decl->name, decls[entry->second]->name.range);
    } else {
      decls.push_back(decl);
      scope.effects[decl->name.text] = {};
    }
  }
  Adjacency uses(decls.size());
  for (size_t index = 0; index < decls.size(); ++index) {
    for (const syntax::Name& name : decls[index]->effects) {
      if (positions.count(name.text) != 0) {
        uses[index].push_back(positions[name.text]);
      }
    }
  }
  for (const Component& component : findComponents(uses)) {
    const syntax::EffectDecl& decl = *decls[component.nodes.front()];
    const size_t errors = context.diagnostics.errorCount();
    const EffectRow row = Resolver(context, scope).row(decl.effects);
    scope.effects[decl.name.text] = row;
    if (component.hasCycle) {
      context.error(Code::CyclicDefinition, decl.name.range,
                    "the effect " + quoted(decl.name.text) + " is defined by itself");
    } else if (std::popcount(row.effects) < 2 && context.diagnostics.errorCount() == errors) {
      context.error(Code::TypeError, decl.name.range, "an effect alias stands for at least two effects")
          .help("write " + quoted(toString(row)) + " itself");
    }
  }
}

llvm::ArrayRef<const Label*> resolveLabels(Context& context, const ModuleScope& scope,
                                           llvm::ArrayRef<syntax::QualifiedName> names) {
  llvm::SmallVector<const Label*> labels;
  for (const syntax::QualifiedName& name : names) {
    if (const Label* label = Resolver(context, scope).label(name)) {
      labels.push_back(label);
    }
  }
  return context.program.arena.copy(labels);
}

void declareLabels(Context& context, ModuleScope& scope) {
  const auto decls = scope.decls<syntax::LabelDecl>();
  for (const auto* decl : decls) {
    auto [entry, isNew] =
        scope.labels.try_emplace(decl->name.text, context.declare<Label>(scope, decl->name, decl->range));
    if (!isNew) {
      context.duplicate(Code::DuplicateLabel, decl->name, entry->second->nameRange);
      continue;
    }
    entry->second->index = context.program.labels.size();
    context.program.labels.push_back(entry->second);
  }
  for (const auto* decl : decls) {
    scope.labels[decl->name.text]->combines = resolveLabels(context, scope, decl->combines);
  }
}

TypeForm formOf(syntax::TypeForm form) {
  switch (form) {
  case syntax::TypeForm::Alias: return TypeForm::Alias;
  case syntax::TypeForm::Record: return TypeForm::Record;
  case syntax::TypeForm::Sum: return TypeForm::Sum;
  case syntax::TypeForm::Opaque: return TypeForm::Opaque;
  }
  llvm_unreachable("every form is handled");
}

void forEachDeclIn(const Type* type, llvm::function_ref<void(const TypeDecl&)> visit) {
  if (type->decl) {
    visit(*type->decl);
  }
  for (const Type* part : type->parts) {
    forEachDeclIn(part, visit);
  }
}

/// Whether `written` says what `original` does, whatever the order of its variants and the names of its parameters.
bool restates(const syntax::TypeDecl& written, const TypeDecl& original) {
  const auto isSameParameter = [&](const syntax::Type* part, const Type* parameter) {
    const auto* named = llvm::dyn_cast<syntax::NamedType>(part);
    return named && !named->name.module && named->arguments.empty() &&
           named->name.name.text == written.typeParameters[parameter->index].name.text;
  };
  const auto isWritten = [&](const Variant& wanted) {
    return llvm::any_of(written.variants, [&](const syntax::Variant& variant) {
      return variant.name.text == wanted.name &&
             std::equal(variant.payload.begin(), variant.payload.end(), wanted.payload.begin(), wanted.payload.end(),
                        isSameParameter);
    });
  };
  return !written.constraint && written.labels.empty() &&
         written.typeParameters.size() == original.generics.types.size() &&
         written.variants.size() == original.variants.size() && llvm::all_of(original.variants, isWritten);
}

/// Declares the types of one module, which may name each other in any order.
class TypeDeclarer {
public:
  TypeDeclarer(Context& context, ModuleScope& scope)
      : context_(context), scope_(scope), types_(context.program.types), firstIndex_(context.program.typeDecls.size()) {
  }

  void run() {
    for (const auto* written : scope_.decls<syntax::TypeDecl>()) {
      declareName(*written);
    }
    for (const auto* protocol : scope_.decls<syntax::ProtocolDecl>()) {
      if (TypeDecl* governed = scope_.types.lookup(protocol->name.text)) {
        governed->isPlainAlias = false;
      }
    }
    for (auto [decl, written] : scope_.typeDecls) {
      define(*decl, *written);
    }
    breakAliasCycles();
    for (const Component& component : findComponents(namedUses(false))) {
      finishComponent(component.nodes, component.hasCycle);
    }
    inferVariances();
  }

private:
  TypeDecl& at(unsigned position) { return *scope_.typeDecls[position].checked; }

  void declareName(const syntax::TypeDecl& written) {
    if (auto [first, isNew] = names_.try_emplace(written.name.text, written.name.range); !isNew) {
      return context_.duplicate(Code::DuplicateType, written.name, first->second);
    }
    // Programs repeat the prelude's `Option` or `Result`, and still mix them with the library's and with regions.
    if (TypeDecl* original = context_.scopeOf(*context_.graph.prelude).types.lookup(written.name.text);
        original && restates(written, *original)) {
      scope_.types[original->name] = original;
      return nameVariants(*original);
    }
    auto* decl = context_.declare<TypeDecl>(scope_, written.name, written.range, written.isInternal);
    decl->form = formOf(written.form);
    decl->isNative = written.isNative || &scope_.source() == context_.graph.prelude;
    decl->isPlainAlias = decl->form == TypeForm::Alias && !written.constraint && written.labels.empty();
    decl->holdsRefinement = written.constraint != nullptr;
    decl->generics = declareGenerics(context_, written.typeParameters);
    if (!decl->generics.effects.empty()) {
      context_.error(Code::TypeError, written.name.range, "only functions may declare effect variables");
    }
    enlist(decl, context_.program.typeDecls, scope_.module->types);
    scope_.types[decl->name] = decl;
    scope_.typeDecls.push_back({decl, &written});
  }

  void define(TypeDecl& decl, const syntax::TypeDecl& written) {
    Resolver resolver(context_, scope_, decl.generics);
    decl.labels = resolveLabels(context_, scope_, written.labels);
    if (decl.form == TypeForm::Alias) {
      decl.definition = resolver.type(*written.aliased);
    } else if (decl.form == TypeForm::Record) {
      decl.definition = recordType(resolver, written.fields);
    } else {
      defineVariants(resolver, decl, written.variants);
    }
  }

  const Type* recordType(Resolver& resolver, llvm::ArrayRef<syntax::FieldType> fields) {
    llvm::SmallVector<syntax::Name, 8> written;
    for (const syntax::FieldType& field : fields) {
      written.push_back(field.name);
    }
    llvm::SmallVector<llvm::StringRef, 8> names;
    TypeList parts;
    for (unsigned position : context_.sortFields(written, Code::RecordTypeOrder, "record type")) {
      names.push_back(fields[position].name.text);
      parts.push_back(resolver.type(*fields[position].type));
    }
    return types_.record(names, parts);
  }

  void defineVariants(Resolver& resolver, TypeDecl& decl, llvm::ArrayRef<syntax::Variant> written) {
    std::vector<Variant> variants;
    Table<Range> seen;
    for (const syntax::Variant& variant : written) {
      if (auto [entry, isNew] = seen.try_emplace(variant.name.text, variant.name.range); !isNew) {
        context_.duplicate(Code::DuplicateConstructor, variant.name, entry->second);
        continue;
      }
      TypeList payload;
      for (const syntax::Type* part : variant.payload) {
        payload.push_back(resolver.type(*part));
      }
      variants.push_back({variant.name.text, variant.range, &decl, static_cast<unsigned>(variants.size()),
                          context_.program.arena.copy(payload)});
    }
    decl.variants = context_.program.arena.copy(variants);
    nameVariants(decl);
  }

  void nameVariants(const TypeDecl& decl) {
    for (const Variant& variant : decl.variants) {
      if (auto [entry, isNew] = scope_.values.try_emplace(variant.name, &variant); !isNew) {
        const Variant* earlier = std::get<const Variant*>(entry->second);
        scope_.sharedVariants[{earlier->owner, earlier->name}] = earlier;
        entry->second = &variant;
      }
    }
  }

  /// Which of the module's types each alias, and each record too, names in its definition.
  Adjacency namedUses(bool aliasesOnly) {
    Adjacency uses(scope_.typeDecls.size());
    for (unsigned position = 0; position < uses.size(); ++position) {
      if (at(position).definition && (!aliasesOnly || at(position).form == TypeForm::Alias)) {
        forEachDeclIn(at(position).definition, [&](const TypeDecl& used) {
          if (used.index >= firstIndex_) {
            uses[position].push_back(used.index - firstIndex_);
          }
        });
      }
    }
    return uses;
  }

  void breakAliasCycles() {
    for (const Component& component : findComponents(namedUses(true))) {
      if (!component.hasCycle) {
        continue;
      }
      const TypeDecl& first = at(component.nodes.front());
      context_
          .error(Code::CyclicDefinition, first.nameRange, "the alias " + quoted(first.name) + " is defined by itself")
          .help("a recursive type needs a sum or a record, such as " +
                quoted("t " + first.name + "=" + first.name + "(" + toString(first.definition) + ")"));
      for (unsigned member : component.nodes) {
        at(member).definition = types_.basic(TypeKind::Error);
      }
    }
  }

  void finishComponent(llvm::ArrayRef<unsigned> members, bool isCyclic) {
    bool holdsRefinement = false;
    for (unsigned member : members) {
      TypeDecl& decl = at(member);
      decl.isRecursiveRecord = isCyclic && decl.form == TypeForm::Record;
      holdsRefinement |= decl.holdsRefinement || (decl.definition && types_.isRefined(decl.definition));
    }
    for (unsigned member : members) {
      at(member).holdsRefinement = holdsRefinement;
      if (at(member).form == TypeForm::Record) {
        types_.addRecord(at(member));
      }
    }
    for (unsigned member : members) {
      TypeDecl& decl = at(member);
      if (decl.definition &&
          context_.withinLimits(types_.erase(decl.definition), decl.nameRange)->is(TypeKind::Error)) {
        decl.definition = types_.basic(TypeKind::Error);
        decl.isPlainAlias = false; // `unfold` may have remembered the old definition.
      }
    }
  }

  /// Adds the variance of each parameter's uses in `type`.
  static void addVariances(const Type* type, Variance position, std::vector<Variance>& variances) {
    if (type->is(TypeKind::Parameter)) {
      variances[type->index] =
          static_cast<Variance>(static_cast<uint8_t>(variances[type->index]) | static_cast<uint8_t>(position));
    }
    for (size_t part = 0; part < type->parts.size(); ++part) {
      const Variance inner = type->decl ? type->decl->variances[part] : varianceOf(type, part);
      addVariances(type->parts[part], compose(position, inner), variances);
    }
  }

  void inferVariances() {
    llvm::SetVector<TypeDecl*> pending;
    llvm::DenseMap<const TypeDecl*, std::vector<TypeDecl*>> users;
    for (const auto& declared : scope_.typeDecls) {
      TypeDecl* decl = declared.checked;
      if (!decl->generics.types.empty()) {
        const Variance start = decl->form == TypeForm::Opaque ? Variance::Invariant : Variance::Unused;
        decl->variances = context_.program.arena.copy(std::vector(decl->generics.types.size(), start));
        pending.insert(decl);
        for (const Type* part : contentsOf(*decl)) {
          forEachDeclIn(part, [&](const TypeDecl& used) { users[&used].push_back(decl); });
        }
      }
    }
    while (!pending.empty()) {
      TypeDecl* decl = pending.pop_back_val();
      std::vector<Variance> variances = decl->variances;
      for (const Type* part : contentsOf(*decl)) {
        addVariances(part, Variance::Covariant, variances);
      }
      if (!decl->variances.equals(variances)) {
        decl->variances = context_.program.arena.copy(variances);
        pending.set_union(users[decl]);
      }
    }
  }

  Context& context_;
  ModuleScope& scope_;
  TypeStore& types_;
  unsigned firstIndex_;
  Table<Range> names_;
};

} // namespace

void declareTypes(Context& context, ModuleScope& scope) {
  declareEffects(context, scope);
  declareLabels(context, scope);
  TypeDeclarer(context, scope).run();
}

} // namespace sigilc::check
