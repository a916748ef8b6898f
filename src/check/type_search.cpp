#include "check/type_search.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::check {

void forEachHeldDeclaration(const Type* type, llvm::function_ref<void(const TypeDecl&)> visit) {
  if (type->decl) {
    visit(*type->decl);
  }
  for (const Type* part : type->is(TypeKind::Function) ? llvm::ArrayRef<const Type*>() : type->parts) {
    forEachHeldDeclaration(part, visit);
  }
}

Adjacency findHeldDeclarations(const Program& program) {
  Adjacency held(program.typeDecls.size());
  for (const TypeDecl* decl : program.typeDecls) {
    for (const Type* part : contentsOf(*decl)) {
      forEachHeldDeclaration(part, [&](const TypeDecl& inner) { held[decl->index].push_back(inner.index); });
    }
  }
  return held;
}

TypeSearch::TypeSearch(const Program& program, std::function<bool(const Type*)> isTarget,
                       std::function<bool(const Type*)> isOpaque)
    : isTarget_(std::move(isTarget)), isOpaque_(std::move(isOpaque)), declarationHolds_(program.typeDecls.size()) {
  for (const Component& component : findComponents(findHeldDeclarations(program))) {
    const bool holds = llvm::any_of(component.nodes, [&](unsigned index) {
      return llvm::any_of(contentsOf(*program.typeDecls[index]), [&](const Type* part) { return search(part, true); });
    });
    for (unsigned index : component.nodes) {
      declarationHolds_[index] = holds;
    }
  }
}

bool TypeSearch::holdsTarget(const Type* type) {
  auto [entry, isNew] = results_.try_emplace(type);
  if (isNew) {
    entry->second = search(type, false);
  }
  return entry->second;
}

bool TypeSearch::search(const Type* type, bool isInDeclaration) const {
  if (isInDeclaration && type->is(TypeKind::Parameter)) {
    return false;
  }
  if (isTarget_(type)) {
    return true;
  }
  if (type->is(TypeKind::Function) || (isOpaque_ && isOpaque_(type))) {
    return false;
  }
  return (type->decl && declarationHolds_[type->decl->index]) ||
         llvm::any_of(type->parts, [&](const Type* part) { return search(part, isInDeclaration); });
}

} // namespace sigilc::check
