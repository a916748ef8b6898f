#pragma once

#include "check/context.h"
#include "check/flow/crossings.h"

namespace sigilc::check {

/// Where a project may make handles and read its environment, and whether the selected world suits the topology.
void checkTopology(Context& context, bool needsEnvironment);
/// That no flow drops a label, and that labelled data crosses boundaries as the rules say.
void checkLabels(Context& context);

} // namespace sigilc::check
