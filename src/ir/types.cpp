#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace sigilc::ir {
namespace {

/// False if the type is too large to go through.
bool collectContainers(const Type& type, llvm::SmallPtrSetImpl<const Type*>& found) {
  constexpr std::size_t maxFound = 128;
  if (!type.isCounted || type.is(TypeKind::String) || !found.insert(&type).second)
    return true;
  return found.size() <= maxFound && !type.isWide() &&
         llvm::all_of(type.parts(), [&](const Type* part) { return collectContainers(*part, found); });
}

} // namespace

std::vector<const Type*> Type::parts() const {
  if (is(TypeKind::Function))
    return {};
  if (variants.empty())
    return arguments;
  std::vector<const Type*> parts;
  for (const Variant& variant : variants)
    for (const Field& field : variant.fields)
      parts.push_back(field.type);
  return parts;
}

const Type* TypeTable::get(TypeKind kind, std::vector<const Type*> arguments) {
  const Type*& known = structural_[{kind, arguments}];
  if (known)
    return known;
  Type& type = create(kind);
  type.arguments = std::move(arguments);
  if (kind == TypeKind::Tuple) {
    Variant& only = type.variants.emplace_back();
    for (const Type* member : type.arguments)
      only.fields.push_back({positionalName(only.fields.size()), member});
  }
  return known = &type;
}

Type& TypeTable::create(TypeKind kind) {
  Type& type = types_.emplace_back();
  type.kind = kind;
  type.id = types_.size() - 1;
  return type;
}

bool mayShare(const Type& left, const Type& right) {
  llvm::SmallPtrSet<const Type*, 8> inLeft;
  llvm::SmallPtrSet<const Type*, 8> inRight;
  const bool knowsLeft = collectContainers(left, inLeft);
  if (!collectContainers(right, inRight) || !knowsLeft)
    return !inLeft.empty() && !inRight.empty();
  return llvm::any_of(inLeft, [&](const Type* type) {
    return (type->is(TypeKind::List) || type->is(TypeKind::Map) || type->isBoxed()) && inRight.contains(type);
  });
}

std::string positionalName(std::size_t index) { return "_" + std::to_string(index); }

} // namespace sigilc::ir
