#pragma once

#include "check/resources/affinity.h"

namespace sigilc::check {

/// Proves the contracts, refinements, measures and protocol states of a well-typed program. The library's own are
/// trusted unless `proveLibrary` is set.
void proveProgram(Context& context, const Multiplicities& multiplicities, bool proveLibrary);

} // namespace sigilc::check
