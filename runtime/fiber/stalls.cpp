#include "sigil/fiber/stalls.h"

#include "sigil/fiber/timers.h"

#include <algorithm>
#include <inplace_vector>

namespace sigil::sched {
namespace {

constexpr Int minStallNs = 10 * nsPerMs;
constexpr int maxExtensionCount = 4;

struct Stall {
  Int startNs;
  Int durationNs;
};

/// Oldest first, and each longer than all later ones; so the first after some time is the longest since that time.
std::inplace_vector<Stall, 64> stalls;
Int busySinceNs = 0;

} // namespace

void beginBusyPeriod() { busySinceNs = monotonicNs(); }
void endBusyPeriod() { endBusyPeriod(monotonicNs()); }

void endBusyPeriod(Int nowNs) {
  const Int startNs = std::exchange(busySinceNs, nowNs);
  if (startNs == 0 || nowNs - startNs < minStallNs) {
    return;
  }
  while (!stalls.empty() && stalls.back().durationNs <= nowNs - startNs) {
    stalls.pop_back();
  }
  if (stalls.size() == stalls.capacity()) {
    stalls.erase(stalls.begin());
  }
  stalls.push_back({startNs, nowNs - startNs});
}

Int StallAllowance::takeExtensionMs(Int deadlineNs, Int durationMs) {
  const Int nowNs = monotonicNs();
  // Lateness covers the stalls that are not recorded, as when the process was stopped.
  Int longestNs = nowNs - std::max(deadlineNs, sinceNs_);
  for (const Stall& stall : stalls) {
    longestNs = std::max(longestNs, stall.startNs + stall.durationNs - std::max(stall.startNs, sinceNs_));
  }
  if (longestNs < minStallNs || extensionCount_ == maxExtensionCount) {
    return 0;
  }
  ++extensionCount_;
  sinceNs_ = nowNs;
  return std::clamp<Int>(durationMs, 0, longestNs / nsPerMs);
}

} // namespace sigil::sched
