#pragma once

#include "check/program.h"

#include <llvm/ADT/SmallVector.h>

namespace sigilc::check {

using TypeList = llvm::SmallVector<const Type*, 6>;

/// Whether both have one declared name, so that comparing their arguments compares them.
bool shareName(const Type* left, const Type* right);
/// The variance of a position that has variance `inner` within a position of variance `outer`.
Variance compose(Variance outer, Variance inner);
/// How `type` varies with one of its parts.
Variance varianceOf(const Type* type, size_t part);

/// Relates types, and binds the inference variables of one declaration. A type fits another when they differ only in
/// effect rows, in the safe direction. Refinements and labels are left to later passes, and Error fits everything.
class Solver {
public:
  explicit Solver(TypeStore& types) : types_(types) {}

  const Type* fresh();
  /// Follows bound variables at the top.
  const Type* head(const Type* type) const;
  /// Also unfolds names at the top.
  const Type* shape(const Type* type);
  /// Replaces all bound variables.
  const Type* resolve(const Type* type);
  /// Binds every free variable to Unit.
  void defaultVariables();

  /// Whether a `from` may stand where a `to` is needed. It binds variables only if so.
  bool fits(const Type* from, const Type* to);
  /// The least type that both fit, or null.
  const Type* join(const Type* left, const Type* right) { return bound(left, right, Variance::Covariant); }
  /// The greatest type that fits both, or null.
  const Type* meet(const Type* left, const Type* right) { return bound(left, right, Variance::Contravariant); }

  /// Unfolds names until the outermost layers can be compared part by part; false if they differ.
  bool align(const Type*& left, const Type*& right);

private:
  bool relate(const Type* left, const Type* right, Variance variance);
  const Type* bound(const Type* left, const Type* right, Variance variance);
  const Type* combine(const Type* left, const Type* right, Variance variance);
  bool bind(const Type* variable, const Type* type);
  bool occurs(const Type* variable, const Type* type) const;
  void undoUnless(bool succeeded);

  TypeStore& types_;
  llvm::SmallVector<const Type*, 16> bindings_;
  llvm::SmallVector<unsigned, 8> trail_; // the variables that the current question has bound
};

} // namespace sigilc::check
