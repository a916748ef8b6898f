#include "check/types.h"

#include "check/program.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <limits>

namespace sigilc::check {
namespace {

using Parts = llvm::SmallVector<const Type*, 8>;

struct ByStructure : llvm::DenseMapInfo<const Type*> {
  static unsigned getHashValue(const Type* type) {
    return llvm::hash_combine(type->kind, type->index, type->row.effects, type->row.variables, type->decl, type->parts,
                              type->names);
  }

  static bool isEqual(const Type* left, const Type* right) {
    if (right == getEmptyKey() || right == getTombstoneKey()) {
      return left == right;
    }
    return left->kind == right->kind && left->index == right->index && left->row == right->row &&
           left->decl == right->decl && left->parts == right->parts && left->names == right->names;
  }
};

uint8_t ownFlags(const Type& type) {
  switch (type.kind) {
  case TypeKind::Parameter: return Type::HasGeneric;
  case TypeKind::Variable: return Type::HasVariable;
  case TypeKind::Error: return Type::HasError;
  case TypeKind::Record:
  case TypeKind::Named: return Type::HasErasable;
  default: return (type.row.empty() ? 0 : Type::HasErasable) | (type.row.variables == 0 ? 0 : Type::HasGeneric);
  }
}

Type prototypeOf(TypeKind kind, llvm::ArrayRef<const Type*> parts = {}) {
  Type type;
  type.kind = kind;
  type.parts = parts;
  return type;
}

/// Whether `type` is `pattern` for some `arguments`. Both are erased.
bool instantiates(const Type* pattern, const Type* type, Parts& arguments) {
  if (pattern->is(TypeKind::Parameter)) {
    const Type*& argument = arguments[pattern->index];
    argument = argument ? argument : type;
    return argument == type;
  }
  if (!pattern->has(Type::HasGeneric)) {
    return pattern == type;
  }
  return pattern->kind == type->kind && pattern->decl == type->decl && pattern->names == type->names &&
         std::equal(pattern->parts.begin(), pattern->parts.end(), type->parts.begin(), type->parts.end(),
                    [&](const Type* left, const Type* right) { return instantiates(left, right, arguments); });
}

/// Finds the declaration that an erased Record spells out.
class RecordIndex {
public:
  void add(const TypeDecl& decl, const Type* record) {
    if (decl.generics.empty()) {
      plain_.try_emplace(record, &decl);
    } else {
      generic_[{record->names, declsIn(record).back()}].emplace_back(&decl, record);
    }
  }

  const TypeDecl* find(const Type* record, Parts& arguments) const {
    if (const TypeDecl* decl = plain_.lookup(record)) {
      return decl;
    }
    if (generic_.empty()) {
      return nullptr;
    }
    for (const TypeDecl* named : declsIn(record)) {
      const auto candidates = generic_.find({record->names, named});
      if (candidates == generic_.end()) {
        continue;
      }
      for (auto [decl, pattern] : candidates->second) {
        arguments.assign(decl->generics.types.size(), nullptr);
        if (instantiates(pattern, record, arguments) && !llvm::is_contained(arguments, nullptr)) {
          return decl;
        }
      }
    }
    return nullptr;
  }

private:
  using Candidate = std::pair<const TypeDecl*, const Type*>;

  /// Null, then the declarations that a type names, outer ones first.
  static llvm::SmallVector<const TypeDecl*> declsIn(const Type* type) {
    llvm::SmallSetVector<const Type*, 16> parts;
    parts.insert(type);
    llvm::SmallVector<const TypeDecl*> decls{nullptr};
    for (size_t next = 0; next < parts.size(); ++next) {
      decls.append(parts[next]->decl ? 1 : 0, parts[next]->decl);
      parts.insert(parts[next]->parts.begin(), parts[next]->parts.end());
    }
    return decls;
  }

  llvm::DenseMap<const Type*, const TypeDecl*> plain_;
  /// By field names and one declaration that the fields name, since many records may share their field names.
  llvm::DenseMap<std::pair<llvm::ArrayRef<llvm::StringRef>, const TypeDecl*>, std::vector<Candidate>> generic_;
};

} // namespace

struct TypeStore::State {
  Arena arena;
  llvm::DenseSet<const Type*, ByStructure> all;
  std::array<const Type*, static_cast<size_t>(TypeKind::Error) + 1> basics{};
  llvm::DenseMap<const Type*, const Type*> erased;
  llvm::DenseMap<const Type*, const Type*> unfolded;
  std::vector<const Type*> ownedTypes;
  RecordIndex recursiveRecords;
  RecordIndex otherRecords;
};

bool Type::isPlainAlias() const { return decl && decl->isPlainAlias; }

std::vector<const Type*> contentsOf(const TypeDecl& decl) {
  std::vector<const Type*> contents(decl.definition ? 1 : 0, decl.definition);
  for (const Variant& variant : decl.variants) {
    llvm::append_range(contents, variant.payload);
  }
  return contents;
}

EffectRow substitute(EffectRow row, const GenericArguments& arguments) {
  EffectRow result{row.effects, 0};
  for (unsigned index = 0; index < maxEffectVariables && (row.variables >> index) != 0; ++index) {
    const EffectRow variable = EffectRow::ofVariable(index);
    if (row.includes(variable)) {
      result |= index < arguments.effects.size() ? arguments.effects[index] : variable;
    }
  }
  return result;
}

TypeStore::TypeStore() : state_(std::make_unique<State>()) {
  for (TypeKind kind : {TypeKind::Int, TypeKind::Float, TypeKind::Bool, TypeKind::String, TypeKind::Char,
                        TypeKind::Unit, TypeKind::Never, TypeKind::Error}) {
    state_->basics[static_cast<size_t>(kind)] = intern(prototypeOf(kind));
  }
}

TypeStore::~TypeStore() = default;

const Type* TypeStore::intern(const Type& prototype) {
  if (auto found = state_->all.find(&prototype); found != state_->all.end()) {
    return *found;
  }
  auto* type = state_->arena.make<Type>(prototype);
  type->parts = state_->arena.copy(prototype.parts);
  type->names = state_->arena.copy(prototype.names);
  type->flags = ownFlags(*type);
  uint64_t size = 1;
  unsigned depth = 1;
  for (const Type* part : type->parts) {
    type->flags |= part->flags;
    size += part->size;
    depth = std::max(depth, part->depth + 1U);
  }
  type->size = std::min<uint64_t>(size, std::numeric_limits<uint32_t>::max());
  type->depth = std::min<unsigned>(depth, std::numeric_limits<uint16_t>::max());
  state_->all.insert(type);
  if (type->is(TypeKind::Owned)) {
    state_->ownedTypes.push_back(type);
  }
  return type;
}

llvm::ArrayRef<const Type*> TypeStore::getOwnedTypes() const { return state_->ownedTypes; }

const Type* TypeStore::basic(TypeKind kind) const { return state_->basics[static_cast<size_t>(kind)]; }

const Type* TypeStore::list(const Type* element) { return intern(prototypeOf(TypeKind::List, element)); }

const Type* TypeStore::map(const Type* key, const Type* value) {
  return intern(prototypeOf(TypeKind::Map, {key, value}));
}

const Type* TypeStore::tuple(llvm::ArrayRef<const Type*> members) {
  return intern(prototypeOf(TypeKind::Tuple, members));
}

const Type* TypeStore::record(llvm::ArrayRef<llvm::StringRef> names, llvm::ArrayRef<const Type*> fields) {
  Type type = prototypeOf(TypeKind::Record, fields);
  type.names = names;
  return intern(type);
}

const Type* TypeStore::function(llvm::ArrayRef<const Type*> parameters, EffectRow row, const Type* result) {
  Parts parts(parameters.begin(), parameters.end());
  parts.push_back(result);
  Type type = prototypeOf(TypeKind::Function, parts);
  type.row = row;
  return intern(type);
}

const Type* TypeStore::owned(const Type* resource) { return intern(prototypeOf(TypeKind::Owned, resource)); }

const Type* TypeStore::declared(const TypeDecl& decl, llvm::ArrayRef<const Type*> arguments) {
  const bool isNominal = decl.form == TypeForm::Sum || decl.form == TypeForm::Opaque;
  Type type = prototypeOf(isNominal ? TypeKind::Sum : TypeKind::Named, arguments);
  type.decl = &decl;
  return intern(type);
}

const Type* TypeStore::declaredGenerically(const TypeDecl& decl) {
  Parts parameters;
  for (llvm::StringRef name : decl.generics.types) {
    parameters.push_back(parameter(parameters.size(), name));
  }
  return declared(decl, parameters);
}

const Type* TypeStore::parameter(unsigned index, llvm::StringRef name) {
  Type type = prototypeOf(TypeKind::Parameter);
  type.index = index;
  type.names = name;
  return intern(type);
}

const Type* TypeStore::variable(unsigned index) {
  Type type = prototypeOf(TypeKind::Variable);
  type.index = index;
  return intern(type);
}

const Type* TypeStore::rebuild(const Type* type, llvm::ArrayRef<const Type*> parts, EffectRow row) {
  if (parts == type->parts && row == type->row) {
    return type;
  }
  Type changed = *type;
  changed.parts = parts;
  changed.row = row;
  return intern(changed);
}

const Type* TypeStore::substitute(const Type* type, const GenericArguments& arguments) {
  if (!type->has(Type::HasGeneric)) {
    return type;
  }
  if (type->is(TypeKind::Parameter)) {
    return type->index < arguments.types.size() ? arguments.types[type->index] : type;
  }
  Parts parts;
  for (const Type* part : type->parts) {
    parts.push_back(substitute(part, arguments));
  }
  return rebuild(type, parts, check::substitute(type->row, arguments));
}

const Type* TypeStore::unfold(const Type* named) {
  if (named->parts.empty() && !named->decl->isPlainAlias) {
    return named->decl->definition;
  }
  Parts passed;
  const Type* type = named;
  do {
    if (const Type* known = state_->unfolded.lookup(type)) {
      type = known;
      break;
    }
    passed.push_back(type);
    type = substitute(type->decl->definition, {type->parts, {}});
  } while (named->isPlainAlias() && type->isPlainAlias());
  for (const Type* each : passed) {
    state_->unfolded[each] = type;
  }
  return type;
}

const Type* TypeStore::shape(const Type* type) {
  while (type->is(TypeKind::Named)) {
    type = unfold(type);
  }
  return type;
}

const TypeDecl* TypeStore::protocolTypeOf(const Type* type) {
  if (type->decl && type->decl->protocol) {
    return type->decl;
  }
  if (type->is(TypeKind::Owned)) {
    return protocolTypeOf(type->element());
  }
  return type->is(TypeKind::Named) ? protocolTypeOf(unfold(type)) : nullptr;
}

bool TypeStore::isRefined(const Type* type) const {
  return (type->decl && type->decl->holdsRefinement) ||
         llvm::any_of(type->parts, [&](const Type* part) { return isRefined(part); });
}

const Type* TypeStore::eraseParts(const Type* type) {
  Parts parts;
  for (const Type* part : type->parts) {
    parts.push_back(erase(part));
  }
  return rebuild(type, parts, {});
}

const Type* TypeStore::erase(const Type* type) {
  if (!type->has(Type::HasErasable)) {
    return type;
  }
  if (const Type* known = state_->erased.lookup(type)) {
    return known;
  }
  const bool expands = type->is(TypeKind::Named) && !type->decl->isRecursiveRecord;
  const Type* result = expands ? erase(unfold(type)) : eraseParts(type);
  if (type->is(TypeKind::Record)) {
    result = foldRecord(result);
  }
  state_->erased[type] = result;
  return result;
}

const Type* TypeStore::foldRecord(const Type* record) {
  Parts arguments;
  const TypeDecl* decl = state_->recursiveRecords.find(record, arguments);
  return decl ? declared(*decl, arguments) : record;
}

const TypeDecl* TypeStore::recordName(const Type* erased) {
  Parts arguments;
  return erased->decl ? erased->decl : state_->otherRecords.find(erased, arguments);
}

void TypeStore::addRecord(const TypeDecl& decl) {
  (decl.isRecursiveRecord ? state_->recursiveRecords : state_->otherRecords).add(decl, eraseParts(decl.definition));
}

} // namespace sigilc::check
