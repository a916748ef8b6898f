// Stalls: periods in which the program could not poll, because a fiber computed or the thread blocked. Work that waits
// for a timer or for I/O makes no progress in a stall, so a timeout does not count it.
#pragma once

#include "sigil/core/basics.h"

namespace sigil::sched {

/// The thread stops polling. `endBusyPeriod` records the time since then if it is long, and begins the next period.
void beginBusyPeriod();
void endBusyPeriod(Int nowNs);
void endBusyPeriod();

/// The extensions that one timeout gets for stalls. Their number is bounded, so that it still fires in a program that
/// stalls all the time.
class StallAllowance {
public:
  /// Begins to count stalls.
  void start(Int nowNs) {
    sinceNs_ = nowNs;
    extensionCount_ = 0;
  }
  /// Disregards the stalls so far and the current one, which the timed work has caused itself.
  void disregardStalls(Int nowNs) { sinceNs_ = nowNs; }

  /// For a timeout of `durationMs` that was due at `deadlineNs`: how many more milliseconds to wait, or 0.
  Int takeExtensionMs(Int deadlineNs, Int durationMs);

private:
  Int sinceNs_ = 0;
  int extensionCount_ = 0;
};

} // namespace sigil::sched
