#pragma once

// How fibers wait for the event loop. Each wait is a cancellation point.

#include "sigil/fiber/outside.h"
#include "sigil/io/handles.h"

#include <atomic>
#include <list>

namespace sigil::io {

/// The fibers that wait for one event.
class Waiters : Pinned {
public:
  using Source = sched::OutsideWait::Source;

  class Wait final : public sched::OutsideWait {
  public:
    Wait(Waiters& owner, const std::function<void()>* stop) : OutsideWait(owner.source_), owner_(&owner), stop_(stop) {}

    static void await_resume() {}
    void start() override { place_ = owner_->parked_.insert(owner_->parked_.end(), this); }
    void cancel() override;

  private:
    Waiters* owner_;
    const std::function<void()>* stop_;
    std::list<Wait*>::iterator place_;
  };

  explicit Waiters(Source source = Source::RealIo) : source_(source) {}

  /// A cancelled fiber unwinds at once.
  Wait wait() { return {*this, nullptr}; }
  /// A cancelled fiber calls `stop`, and unwinds only when the event comes.
  Wait waitOrStop(const std::function<void()>& stop) { return {*this, &stop}; }

  void wakeAll();
  /// Wakes the oldest waiter, which returns from its wait even if it is cancelled meanwhile.
  void deliverToOne();
  [[nodiscard]] bool empty() const { return parked_.empty(); }

private:
  std::list<Wait*> parked_;
  Source source_;
};

/// A cancellation point that does not wait.
struct Checkpoint final : sched::OutsideWait {
  static void await_resume() {}
  void start() override { complete(); }
  void cancel() override {}
};

/// Runs blocking work on a pool thread, or right here if that holds nobody up, and gives its result.
/// The work touches no Sigil value. Once begun it is waited for; `cancelled` asks it to hurry.
Task<int> offload(std::function<int(const std::atomic<bool>& cancelled)> work);

/// Waits until `fd` is ready for `events`. Gives 0 or an errno value, and leaves the descriptor's mode as it was.
Task<int> whenReady(int fd, int events);

/// Waits in real time.
Task<Unit> pauseFor(uint64_t ms);

} // namespace sigil::io
