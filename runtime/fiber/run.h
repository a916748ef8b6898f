// A run is a group with a queue and a policy of its own. The program's `main` has one too.
#pragma once

#include "sigil/fiber/group.h"
#include "sigil/fiber/ready_queue.h"

namespace sigil::sched {

using RunLink = Link<struct RunTag>;
using ChannelLink = Link<struct ChannelTag>;

class Run : public Group, public RunLink {
public:
  /// `turnOrder` lists the runs that wait for a turn.
  Run(Fiber& owner, RunLink& turnOrder, fiber::Scheduler policy, Site site);
  virtual ~Run();

  void enqueue(Fiber& fiber) {
    schedule();
    ready_.add(fiber);
  }

  /// For the run whose turn it is.
  void enqueueOwn(Fiber& fiber) { ready_.add(fiber); }

  /// For a fiber whose long turn is cut short. It goes last, unless no timer or I/O has ever woken a fiber of this run:
  /// then it continues its turn, so that the run's result does not depend on timing.
  void enqueuePreempted(Fiber& fiber) {
    ready_.add(fiber);
    turns_ -= hasOutsideEvents_ ? 0 : 1;
    const bool takesOldest = policy_ == fiber::Scheduler::Fifo || (turns_ + 1) % fairTurn == 0;
    if (hasOutsideEvents_ ? policy_ == fiber::Scheduler::Lifo : takesOldest) {
      ready_.makeNewestOldest();
    }
  }
  void noteOutsideEvent() { hasOutsideEvents_ = true; }

  /// Takes the fiber whose turn it is, as the policy says. There must be one.
  Fiber& dequeue() {
    ++turns_;
    if (detail::likely(policy_ == fiber::Scheduler::Fifo) || turns_ % fairTurn == 0) {
      return ready_.takeOldest();
    }
    return policy_ == fiber::Scheduler::Lifo ? ready_.takeNewest() : takeAtRandom();
  }

  bool hasReady() const { return !ready_.empty(); }
  /// Called when its queue has run dry. Finds a deadlock, and starts to unwind it.
  void rest();

  /// Counts the waits that something other than this run's fibers will end: timers, I/O and nested runs.
  void beginOutsideWait() { ++outsideWaits_; }
  void endOutsideWait() {
    --outsideWaits_;
    schedule();
  }

  void ended(Fiber& member, Ending& ending) override;

  Fiber& main() { return main_; }
  bool mainCompleted() const { return mainCompleted_; }
  std::uint64_t id() const { return main_.order; }
  std::uint64_t turns() const { return turns_; }
  RunLink& turnOrder() const { return turnOrder_; }
  /// What outlives its use only through handles. The run's end empties them, which breaks any cycle.
  Queue& finishedFibers() { return finishedFibers_; }
  ChannelLink& channels() { return channels_; }

  static constexpr std::uint64_t fairTurn = 1024;

private:
  void schedule() {
    if (!scheduled_) {
      scheduled_ = true;
      insertBefore(turnOrder_);
    }
  }
  Fiber& takeAtRandom();
  String describeDeadlock();
  void wakeOwner() override;

  ReadyQueue ready_;
  RunLink& turnOrder_;
  std::uint64_t turns_ = 0;
  Int outsideWaits_ = 0;
  fiber::Scheduler policy_;
  bool scheduled_ = false; ///< It has its turn, or waits for one.
  bool mainCompleted_ = false;
  bool hasOutsideEvents_ = false;
  Fiber main_;
  Queue finishedFibers_;
  ChannelLink channels_;
};

[[noreturn]] void faultForeignHandle(const char* kind, Site site);

void finishForked(Fiber& fiber, Ending& ending);
void forgetResults(Queue& finishedFibers);
void emptyChannels(ChannelLink& channels);

} // namespace sigil::sched
