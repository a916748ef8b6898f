#pragma once

#include "check/program.h"
#include "modules/modules.h"

namespace sigilc::check {

/// Reports what is not canonical in the user's own modules. `program` is null when the checker refused it; the rules
/// that need types are then left out.
void checkCanonicalForm(const modules::Graph& graph, const Program* program, Diagnostics& diagnostics);

} // namespace sigilc::check
