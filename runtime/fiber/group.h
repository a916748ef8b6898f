// A group is the fibers that one parked fiber, its owner, waits for: a run, scope, region, race, timeout or cleanup.
#pragma once

#include "sigil/fiber/family.h"

#include <optional>

namespace sigil::sched {

class RateWindow;
class Run;

struct RegionChild {
  const char* region;
  Int index;
};

/// Awaits a frame that `begin` returned, if there is one.
struct Enter {
  Frame* frame;

  bool await_ready() const { return frame == nullptr; }
  void await_suspend(std::coroutine_handle<> /*caller*/) const {
    frame->caller = activeFrame;
    activeFrame = frame;
  }
  static void await_resume() {}
};

/// Lives in a frame of its owner, which calls `join` and then `conclude`.
class Group {
public:
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  /// Makes `fiber` a member and a child of `parent`.
  void enrol(Fiber& parent, Fiber& fiber) {
    fiber.group = this;
    ++live_;
    adopt(parent, fiber);
  }
  /// Enrols `fiber` as a child of the owner, and queues it.
  void launch(Fiber& fiber);
  /// Counts a member out. The last one wakes the owner.
  void leave() {
    if (--live_ == 0) {
      wakeOwner();
    }
  }

  /// Records the failure of `ending` as `mergeFailure` does, and cancels the members.
  virtual void fail(Ending& ending);
  void fail(String message);
  void cancelMembers();

  /// Parks the owner until every member has ended.
  Pause join(Site site);
  /// Passes the first failure on to the owner, or else the owner's own cancellation.
  Pause conclude();

  /// Gives the first frame of a member that has no closure, as `begin` does.
  virtual Frame* start(Fiber& member);
  /// A member that was not forked has ended. This must `retire` it, or queue it to start again, or set
  /// the active frame to its next work.
  virtual void ended(Fiber& member, Ending& ending) = 0;
  /// A slot has completed a child. If nothing but the next child is called for, this starts it as `begin` does, in the
  /// active frame, and returns true; `ended` is then not called.
  virtual bool renew(Fiber& /*slot*/) { return false; }
  /// Which child of a region `member` is running, for a fault's message.
  virtual std::optional<RegionChild> regionChild(const Fiber& /*member*/) const { return std::nullopt; }

  /// The rate window of a region that has one.
  virtual RateWindow* getRateWindow() { return nullptr; }
  /// A member, or a fiber that a member waits for, has computed for a long turn.
  virtual void noteLongTurn() {}

  Fiber& owner() const { return owner_; }
  Run& run() const { return *run_; }
  /// The scope or run that takes the fibers which members fork.
  Group& nursery() const { return *nursery_; }
  Int live() const { return live_; }
  bool failed() const { return failure_.failed; }

protected:
  /// A null `run` or `nursery` means the owner's.
  explicit Group(Fiber& owner, Run* run = nullptr, Group* nursery = nullptr);
  ~Group() { end_.family().unlink(); }

  void retire(Fiber& member) {
    leaveFamily(member);
    leave();
  }
  virtual void wakeOwner();
  Node& end() { return end_; }
  Ending& failure() { return failure_; }
  /// Hands the members, and the forks that they have yet to make, to `nursery`.
  void transferMembers(Group& nursery);

private:
  Fiber& owner_;
  Run* run_;
  Group* nursery_;
  Node end_;
  Int live_ = 0;
  Ending failure_;
};

/// The fiber that waits for `fiber`'s group; for a host, the fiber whose plain code it stands for.
inline const Fiber* getEnclosingFiber(const Fiber& fiber) {
  return fiber.group != nullptr ? &fiber.group->owner() : static_cast<const Fiber*>(fiber.slot);
}

} // namespace sigil::sched
