#include "sigil/native/clock.h"

#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/timers.h"
#include "sigil/world/hooks.h"

#include <algorithm>
#include <chrono>

namespace sigil::clock {
namespace {

Int programCounter = 0;

Int& counter() {
  Int* own = ownCounter();
  return own != nullptr ? *own : programCounter;
}

/// Gives the running fiber a fresh counter, until it returns or unwinds past here.
class FreshCounter {
public:
  FreshCounter()
      : extra_(sched::extraOf(*sched::current)), outer_(std::exchange(extra_.clock, std::make_shared<Int>(0))) {}
  FreshCounter(const FreshCounter&) = delete;
  FreshCounter& operator=(const FreshCounter&) = delete;
  ~FreshCounter() { extra_.clock = std::move(outer_); }

private:
  sched::Extra& extra_;
  std::shared_ptr<Int> outer_;
};

} // namespace

Int* ownCounter() {
  const sched::Fiber* fiber = sched::current;
  return fiber != nullptr && fiber->extra ? fiber->extra->clock.get() : nullptr;
}

Int now() { return counter(); }

Unit sleep(Int ticks, Site site) {
  counter() = add(counter(), std::max<Int>(ticks, 0), site);
  return {};
}

Int wallNow() {
  if (const Int* own = ownCounter()) {
    return *own;
  }
  constexpr std::chrono::nanoseconds millisecond = std::chrono::milliseconds(1);
  return world::hooks.now != nullptr ? multiply(world::hooks.now(sched::epochMs()), millisecond.count(), nullptr)
                                     : sched::wallNs();
}

Int monoNow() {
  const Int* own = ownCounter();
  return own != nullptr ? *own : sched::monotonicNs();
}

void requireRealClock(Site site) {
  if (ownCounter() != nullptr) {
    fault(site, "an extern with !Clock cannot be called inside §clock.runClock, which has no way to answer for it");
  }
}

sched::Routine withOwnCounter(sched::Work action) {
  const FreshCounter fresh;
  co_await sched::Enter{action.start(sched::activeFrame->result)};
}

} // namespace sigil::clock
