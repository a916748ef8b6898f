#pragma once

#include "check/context.h"

namespace sigilc::check {

/// Reports the values that no arm takes, and the arms that take no value.
void checkCoverage(Context& context, const Module& home, const MatchExpr& match);
/// Reports a pattern of `l` that some value does not fit.
void checkIrrefutable(Context& context, const Module& home, const Pattern& pattern);

} // namespace sigilc::check
