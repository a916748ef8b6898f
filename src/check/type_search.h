#pragma once

#include "base/components.h"
#include "check/program.h"

#include <llvm/ADT/DenseMap.h>

#include <functional>

namespace sigilc::check {

/// Visits the declarations whose data a value of `type` holds itself. A function holds none.
void forEachHeldDeclaration(const Type* type, llvm::function_ref<void(const TypeDecl&)> visit);
/// By index, the declarations that each type declaration holds.
Adjacency findHeldDeclarations(const Program& program);

/// Finds whether a value of a type may hold one of some kind. It looks into declarations, but not into functions.
class TypeSearch {
public:
  /// `isTarget` sees a declaration's contents with its type parameters unbound, and is not asked about those.
  TypeSearch(const Program& program, std::function<bool(const Type*)> isTarget,
             std::function<bool(const Type*)> isOpaque = nullptr);

  /// Whether `type` is a target or holds one.
  bool holdsTarget(const Type* type);

private:
  bool search(const Type* type, bool isInDeclaration) const;

  std::function<bool(const Type*)> isTarget_;
  std::function<bool(const Type*)> isOpaque_;
  std::vector<bool> declarationHolds_;
  llvm::DenseMap<const Type*, bool> results_;
};

} // namespace sigilc::check
