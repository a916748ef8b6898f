#include "sigil/fiber/rate_window.h"

#include "sigil/fiber/operations.h"
#include "sigil/fiber/scheduler.h"

namespace sigil::sched {

bool RateWindow::tryStart() {
  const Moment moment = now();
  if (startCount_ < limit_) {
    recentStarts_.push_back(moment);
  } else if (moment >= getEarliestStart(startCount_)) {
    recentStarts_[startCount_ % limit_] = moment;
  } else {
    return false;
  }
  ++startCount_;
  return true;
}

// The estimate is exact unless more than `limit_` wait at once, or a waiter was cancelled.
Routine RateWindow::waitForStart(Moment due) {
  struct Waiter {
    explicit Waiter(Int& count) : count(++count) {}
    ~Waiter() { --count; }
    Int& count;
  };
  const Waiter waiter(waiterCount_);
  for (co_await sleepUntil(due); !tryStart();) {
    co_await sleepUntil(getEarliestStart(startCount_));
  }
}

Call<Unit> waitForRetry() {
  for (const Fiber* fiber = current; fiber != nullptr; fiber = getEnclosingFiber(*fiber)) {
    if (fiber->role != Role::Slot) {
      continue;
    }
    RateWindow* window = fiber->group->getRateWindow();
    if (window == nullptr) {
      break;
    }
    const Moment due = window->estimateNextStart();
    return {due <= now() && window->tryStart() ? nullptr : window->waitForStart(due).frame, {}};
  }
  return {nullptr, {}};
}

} // namespace sigil::sched
