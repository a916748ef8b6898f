// The world's clock and timer.
#include "sigil/fiber/task.h"
#include "sigil/fiber/timers.h"
#include "sigil/native/world.h"
#include "sigil/world/hooks.h"

namespace sigil::world {
namespace {

Int fixedMs = 0;
/// What the scheduler's time was when the clock was fixed.
Int fixedSince = 0;

Int fixedNow(Int epochMs) { return sched::timeIsVirtual() ? fixedMs + (epochMs - fixedSince) : fixedMs; }

} // namespace

Unit fixClock(const Option<Int>& epochMs) {
  const bool fixed = epochMs.is<Some<Int>>();
  fixedMs = fixed ? epochMs.as<Some<Int>>()._0 : 0;
  fixedSince = sched::epochMs();
  hooks.now = fixed ? fixedNow : nullptr;
  return {};
}

Unit useVirtualTimer(Bool isVirtual) {
  fiber::useVirtualTime(isVirtual);
  fixedSince = sched::epochMs();
  return {};
}

Int nowMs(Site site) {
  requireTest(site);
  return hooks.now != nullptr ? hooks.now(sched::epochMs()) : sched::epochMs();
}

} // namespace sigil::world
