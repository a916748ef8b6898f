#include "sigil/fiber/timers.h"

#include "sigil/core/settings.h"
#include "sigil/fiber/scheduler.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <tuple>
#include <vector>

namespace sigil::sched {

/// A 4-ary heap whose timers know their position, so that a cancelled one leaves at once and holds no memory.
class TimerHeap {
public:
  struct Entry {
    Moment deadline;
    std::uint64_t order;
    Timer* timer;

    bool operator<(const Entry& other) const {
      return std::tie(deadline, order) < std::tie(other.deadline, other.order);
    }
  };

  const Entry* first() const { return entries_.empty() ? nullptr : entries_.data(); }
  std::uint64_t lastOrder() const { return lastOrder_; }

  void insert(Timer& timer, Moment deadline) {
    entries_.emplace_back();
    settle(entries_.size() - 1, {deadline, ++lastOrder_, &timer});
  }

  void remove(Timer& timer) {
    const std::size_t position = std::exchange(timer.position_, Timer::unset);
    const Entry last = entries_.back();
    entries_.pop_back();
    if (position < entries_.size()) {
      settle(position, last);
    }
  }

private:
  static constexpr std::size_t arity = 4;

  void place(std::size_t position, const Entry& entry) {
    entries_[position] = entry;
    entry.timer->position_ = position;
  }

  /// Moves the hole at `position` up or down to where `entry` belongs.
  void settle(std::size_t position, const Entry& entry) {
    while (position > 0 && entry < entries_[(position - 1) / arity]) {
      place(position, entries_[(position - 1) / arity]);
      position = (position - 1) / arity;
    }
    for (std::size_t child = position * arity + 1; child < entries_.size(); child = position * arity + 1) {
      const Entry* children = &entries_[child];
      const Entry* least = std::min_element(children, children + std::min(arity, entries_.size() - child));
      if (!(*least < entry)) {
        break;
      }
      place(position, *least);
      position = static_cast<std::size_t>(least - entries_.data());
    }
    place(position, entry);
  }

  std::vector<Entry> entries_;
  std::uint64_t lastOrder_ = 0;
};

namespace {

TimerHeap timers;
/// Virtual time counts epoch milliseconds; real time counts nanoseconds.
bool switchedToVirtual = false;
Moment virtualNow = 0;

Int ticksPerMs() { return timeIsVirtual() ? 1 : nsPerMs; }

template <class Clock>
Int nanoseconds() {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(Clock::now().time_since_epoch()).count();
}

class Sleep final : public OutsideWait, public Timer, public Pooled {
public:
  explicit Sleep(Moment deadline) : OutsideWait(Source::Program), deadline_(deadline) {}

private:
  void start() override { set(deadline_); }
  void cancel() override {
    clear();
    fire();
  }
  void fire() override {
    complete();
    delete this;
  }

  Moment deadline_;
};

} // namespace

bool timeIsVirtual() { return switchedToVirtual || settings().virtualTime; }

Moment now() { return timeIsVirtual() ? virtualNow : monotonicNs(); }

Moment later(Moment start, Int ms) {
  Moment moment = 0;
  if (__builtin_mul_overflow(std::max<Int>(ms, 0), ticksPerMs(), &moment) ||
      __builtin_add_overflow(moment, start, &moment)) {
    return std::numeric_limits<Moment>::max();
  }
  return moment;
}

double millisecondsBetween(Moment start, Moment end) {
  return static_cast<double>(end - start) / static_cast<double>(ticksPerMs());
}

Int epochMs() { return timeIsVirtual() ? virtualNow : wallNs() / nsPerMs; }
Int wallNs() { return nanoseconds<std::chrono::system_clock>(); }
Int monotonicNs() { return nanoseconds<std::chrono::steady_clock>(); }

void Timer::set(Moment deadline) {
  startTicks();
  timers.insert(*this, deadline);
}

void Timer::clear() {
  if (pending()) {
    timers.remove(*this);
  }
}

std::optional<Moment> nextDeadline() {
  const TimerHeap::Entry* first = timers.first();
  return first != nullptr ? std::optional(first->deadline) : std::nullopt;
}

void fireDueTimers() {
  if (timers.first() == nullptr) {
    return;
  }
  const Moment moment = now();
  // A timer that is set while firing waits for the next round, or one that sets itself again would never let go.
  const std::uint64_t lastOrder = timers.lastOrder();
  for (const auto* due = timers.first(); due != nullptr && due->deadline <= moment && due->order <= lastOrder;
       due = timers.first()) {
    Timer& timer = *due->timer;
    timer.clear();
    timer.fire();
  }
}

void jumpVirtualTime(Moment moment) { virtualNow = std::max(virtualNow, moment); }

Pause sleepUntil(Moment deadline) {
  if (enterPoint(*current)) {
    (new Sleep(deadline))->parkInPoint();
  }
  return {};
}

Pause sleepFor(Int ms) { return sleepUntil(later(now(), ms)); }

} // namespace sigil::sched

void sigil::fiber::useVirtualTime(bool on) {
  sched::virtualNow = sched::epochMs();
  sched::switchedToVirtual = on;
}
