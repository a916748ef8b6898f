#pragma once

#include "check/program.h"

namespace sigilc::check {

/// Whether a function of one parameter names itself only to be mapped over parts of that parameter, as in
/// `children map size`. Values are finite, so it ends without a measure.
bool mapsOverOwnParts(const Function& function);

} // namespace sigilc::check
