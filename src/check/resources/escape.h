#pragma once

#include "check/context.h"

namespace sigilc::check {

/// Reports each resource that may outlive its `using`, which disposes of it.
void checkEscapes(Context& context);

} // namespace sigilc::check
