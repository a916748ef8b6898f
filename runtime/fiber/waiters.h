// Waiting for something that fibers of any run may share, as §stream and §task do.
#pragma once

#include "sigil/fiber/link.h"
#include "sigil/fiber/outside.h"

namespace sigil::sched {

using Waiters = Link<struct WaiterTag>;

/// Parks in a queue until its owner takes it out and calls `complete` or `deliver`.
class Waiter final : public OutsideWait, public Waiters {
public:
  Waiter(Waiters& queue, Site site) : OutsideWait(Source::Program), queue_(queue), site_(site) {}

  static Waiter& takeOldest(Waiters& queue) {
    auto& oldest = static_cast<Waiter&>(*queue.next);
    oldest.unlink();
    return oldest;
  }

  static void completeAll(Waiters& queue) {
    while (!queue.empty()) {
      takeOldest(queue).complete();
    }
  }

  /// For a fiber that has entered the suspension point already.
  Pause wait() {
    parkInPoint();
    return {};
  }

  /// Where a value for it goes, and whether one has come.
  void* value = nullptr;
  bool served = false;

private:
  Site site() const override { return site_; }
  void start() override { insertBefore(queue_); }
  void cancel() override {
    unlink();
    complete();
  }

  Waiters& queue_;
  Site site_;
};

} // namespace sigil::sched
