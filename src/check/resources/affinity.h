#pragma once

#include "check/context.h"

#include <llvm/ADT/DenseSet.h>

namespace sigilc::check {

/// How often values may be used.
struct Multiplicities {
  /// The lambdas and function names whose value is called at most once.
  llvm::DenseSet<const Expr*> calledOnce;
  /// The type parameters, by function and index, whose values may be copied.
  llvm::DenseSet<std::pair<const Function*, unsigned>> copiedTypeParameters;
};

/// Reports each value that holds an `Owned` and may be used twice: on one path, in a function that is called twice, or
/// by a generic function.
Multiplicities checkAffinity(Context& context);

} // namespace sigilc::check
