#pragma once

#include "check/context.h"

namespace sigilc::check {

/// The rules of `total` and `decreases` that need no solver. The library's functions are total by declaration, since
/// many loop over native data that no measure can describe.
void checkTotality(Context& context);

/// Whether the prover can use the function's `decreases`, or it has none.
bool hasUsableMeasure(const Function& function);

} // namespace sigilc::check
