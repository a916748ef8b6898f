// What the scheduler does between turns and when nobody can run: timers, I/O and signals.
#include "sigil/fiber/outside.h"

#include "sigil/core/text.h"
#include "sigil/fiber/region_watch.h"
#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/stalls.h"
#include "sigil/fiber/timers.h"

#include <algorithm>

namespace sigil::sched {
namespace {

constexpr Int maxTurnsPerPoll = 256;
/// Turns that take longer than this between two polls make the polls more frequent.
constexpr Int slowRoundNs = 1'000'000;
/// Asking the event loop is a system call, which quick turns should not pay for each time.
constexpr Int ioPollGapNs = 100'000;
constexpr Int noTimeout = -1;

EventLoop* eventLoop = nullptr;
Int realIoWaits = 0;
Int allWaits = 0;
Int turnsPerPoll = 1;
Int lastPollNs = 0;
Int lastIoPollNs = 0;
Site lastWaitSite = nullptr;

/// Fibers that timers or I/O have woken, and that may not have had a turn since.
Int awakenedCount = 0;

void block(Int timeoutNs) {
  timeoutNs = showProgress(timeoutNs);
  if (eventLoop != nullptr && (realIoWaits > 0 || eventLoop->alive())) {
    eventLoop->poll(timeoutNs);
  } else {
    sleepUnlessInterrupted(timeoutNs);
  }
}

void reportDeadlock(Run& root) {
  const char* description = "deadlock: every fiber waits, and nothing is left that could wake one";
  if (root.failed() || pendingCleanups == 0) {
    fatalFault(lastWaitSite, description);
  }
  Ending ending = Ending::faulted(std::make_unique<Fault>(lastWaitSite, validText(description), ""));
  root.fail(ending);
}

void waitForSomething(Run& root) {
  const std::optional<Moment> deadline = nextDeadline();
  if (deadline && timeIsVirtual() && (realIoWaits == 0 || *deadline <= now())) {
    jumpVirtualTime(*deadline);
    return;
  }
  if (!deadline && realIoWaits == 0 && (eventLoop == nullptr || !eventLoop->alive())) {
    reportDeadlock(root);
    return;
  }
  flushOutput();
  endBusyPeriod();
  block(deadline && !timeIsVirtual() ? std::max<Int>(*deadline - now(), 0) : noTimeout);
  beginBusyPeriod();
}

void resetTicks() { tickCount.store(interrupted() ? 1 : 0, std::memory_order_relaxed); }

} // namespace

Int turnsUntilPoll = 1;

void installEventLoop(EventLoop& loop) {
  eventLoop = &loop;
  startTicks();
  interruptOnSignal(loop);
}

bool alone() {
  if (current == nullptr) {
    return true;
  }
  const Run& run = current->group->run();
  return allWaits == 0 && !nextDeadline() && !run.hasReady() && run.turnOrder().empty();
}

void chargeLongTurn(const Fiber& fiber) {
  if (!isTurnLong()) {
    return;
  }
  for (const Fiber* member = &fiber; member != nullptr && !member->finished(); member = getEnclosingFiber(*member)) {
    if (member->group != nullptr) {
      member->group->noteLongTurn();
    }
  }
}

void poll() {
  if (current != nullptr) {
    chargeLongTurn(*current);
  }
  resetTicks();
  // Under virtual time, when timers fire must not depend on the machine's speed.
  if (timeIsVirtual() && turnsUntilPoll != 0 && !interrupted()) {
    return;
  }
  const Int ns = monotonicNs();
  const bool slow = ns - lastPollNs > slowRoundNs && !timeIsVirtual();
  turnsPerPoll = slow ? 1 : std::min(2 * turnsPerPoll, maxTurnsPerPoll);
  turnsUntilPoll = turnsPerPoll;
  lastPollNs = ns;
  endBusyPeriod(ns);
  // Callbacks belong to no fiber.
  Fiber* const fiber = std::exchange(current, nullptr);
  if (eventLoop != nullptr && ns - lastIoPollNs > ioPollGapNs) {
    lastIoPollNs = ns;
    eventLoop->poll(0);
  }
  fireDueTimers();
  deliverSignal();
  showProgress(0);
  current = fiber;
}

void pollWithinTurn() {
  if (activeFrame == nullptr || !isTurnLong()) {
    return;
  }
  poll();
  if (!timeIsVirtual() && std::exchange(awakenedCount, 0) > 0) {
    suspend(*current, Step::Proceed);
    currentRun->enqueuePreempted(*current);
  }
}

void idle(Run& root) {
  if (!deliverSignal()) {
    awakenedCount = -1; // The first gets the next turn.
    waitForSomething(root);
    fireDueTimers();
    awakenedCount = std::max<Int>(awakenedCount, 0);
    resetTicks();
  }
}

void OutsideWait::park() {
  if (enterPoint(*current)) {
    parkInPoint();
  }
}

void OutsideWait::parkInPoint() {
  Fiber& self = *current;
  fiber_ = &self;
  starting_ = true;
  start();
  starting_ = false;
  if (fiber_ == nullptr) {
    leavePoint();
    return;
  }
  if (Site place = site()) {
    lastWaitSite = place;
  }
  sched::park(self, Parked::Outside, nullptr);
  self.slot = this;
  self.group->run().beginOutsideWait();
  ++allWaits;
  realIoWaits += source_ == Source::RealIo ? 1 : 0;
}

void OutsideWait::complete() { finish(false); }
void OutsideWait::deliver() { finish(true); }

void OutsideWait::finish(bool delivered) {
  Fiber& fiber = *std::exchange(fiber_, nullptr);
  if (starting_) {
    return;
  }
  --allWaits;
  realIoWaits -= source_ == Source::RealIo ? 1 : 0;
  fiber.group->run().endOutsideWait();
  fiber.group->run().noteOutsideEvent();
  awakenedCount += fiber.marked ? 0 : 1;
  wake(fiber, delivered ? Step::Proceed : Step::Event);
}

} // namespace sigil::sched
