#include "sigil/io/deadline.h"

#include "sigil/fiber/timers.h"

#include <algorithm>

namespace sigil::io {

void Deadline::start(Int durationMs) {
  constexpr Int centuryMs = Int{100} * 365 * 24 * 60 * 60 * 1000; // In nanoseconds it still fits.
  const Int nowNs = sched::monotonicNs();
  durationMs_ = std::clamp<Int>(durationMs, 0, centuryMs);
  allowance_.start(nowNs);
  arm(nowNs, durationMs_);
}

void Deadline::arm(Int nowNs, Int delayMs) {
  deadlineNs_ = nowNs + delayMs * sched::nsPerMs;
  timer_.start(delayMs);
}

void Deadline::onTimer() {
  if (const Int extensionMs = allowance_.takeExtensionMs(deadlineNs_, durationMs_)) {
    arm(sched::monotonicNs(), extensionMs);
  } else {
    onExpired_();
  }
}

} // namespace sigil::io
