// The Chrome trace-event file. Each entry into a region is a process, and each of its slots a thread.
#pragma once

#include "sigil/fiber/timers.h"

namespace sigil::sched::trace {

/// Whether the settings ask for a trace. A file that cannot be created is a fault.
bool open();
void close();

/// Names the tracks of a region, and returns its id. The spans below last from `since` until now.
Int beginRegion(const char* name, Int slots);

struct Totals {
  Int children;
  Int failed;
  Int neverStarted;
};

void region(Int id, const char* name, Moment since, const Totals& totals);
void wait(Int id, Int slot, Moment since);
void child(Int id, Int slot, Moment since, Int index, const char* outcome);

} // namespace sigil::sched::trace
