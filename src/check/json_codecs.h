#pragma once

#include "check/context.h"

namespace sigilc::check {

/// Adds to the module the functions that its `derive json` declarations stand for.
void deriveCodecs(Context& context, ModuleScope& scope);

} // namespace sigilc::check
