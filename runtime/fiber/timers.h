// The scheduler's clock, real or virtual, and the timers that follow it.
#pragma once

#include "sigil/fiber/outside.h"

#include <optional>

namespace sigil::sched {

/// A point in time, in a unit that depends on the clock: only the functions below can make sense of it.
using Moment = Int;

inline constexpr Int nsPerMs = 1'000'000;

bool timeIsVirtual();
/// Monotonic.
Moment now();
/// Saturates; a negative `ms` counts as 0.
Moment later(Moment start, Int ms);
double millisecondsBetween(Moment start, Moment end);
Int epochMs();

/// The system's clocks, whether or not time is virtual.
Int wallNs();
Int monotonicNs();

class Timer {
public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  void set(Moment deadline);
  void clear();
  bool pending() const { return position_ != unset; }

protected:
  ~Timer() = default;

private:
  friend class TimerHeap;
  friend void fireDueTimers();

  /// Called between turns, when it is no longer pending.
  virtual void fire() = 0;

  static constexpr std::size_t unset = ~std::size_t{0};
  std::size_t position_ = unset;
};

std::optional<Moment> nextDeadline();
/// Fires them in order of deadline, and equal ones in the order in which they were set.
void fireDueTimers();
void jumpVirtualTime(Moment moment);

/// A suspension point that lasts until `deadline`.
Pause sleepUntil(Moment deadline);
Pause sleepFor(Int ms);

} // namespace sigil::sched
