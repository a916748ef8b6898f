// The progress line on standard error. It shows the oldest region, which is the outermost of a nest.
#pragma once

#include "sigil/fiber/region_watch.h"

namespace sigil::sched::progress {

/// Whether the settings ask for the line.
bool start();
/// Draws the line if that is due, and returns the nanoseconds until it is due again.
Int update(const RegionWatch& region);
void finish(const RegionWatch& region);

} // namespace sigil::sched::progress
