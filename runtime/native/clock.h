// The natives of §clock.
#pragma once

#include "sigil/fiber/work.h"

namespace sigil::clock {

Int now();
Unit sleep(Int ticks, Site site);
Int wallNow();
Int monoNow();

/// The counter of the innermost `runClock`; null outside one.
Int* ownCounter();
/// Generated code calls this before an extern with `!Clock`, which `runClock` could not answer for.
void requireRealClock(Site site);

sched::Routine withOwnCounter(sched::Work action);

template <class T>
Task<T> runClock(Fn<T()> action) {
  return {withOwnCounter(sched::Work(std::move(action))).frame};
}

} // namespace sigil::clock
