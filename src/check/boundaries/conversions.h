#pragma once

#include "check/program.h"

namespace sigilc::check {

/// A value of type `from`, written at `range`, that goes where a `to` is needed.
struct Conversion {
  Range range;
  const Type* from;
  const Type* to;
};

/// Visits the conversions from the direct subexpressions of `expr` into it.
void forEachConversion(TypeStore& types, const Expr& expr, llvm::function_ref<void(const Conversion&)> visit);

} // namespace sigilc::check
