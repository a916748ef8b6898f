// Taking turns: which fiber runs, and how it parks, wakes and unwinds.
#pragma once

#include "sigil/fiber/run.h"
#include "sigil/fiber/signals.h"
#include "sigil/fiber/ticks.h"

namespace sigil::sched {

/// The fiber whose turn it is; null outside the scheduler.
extern Fiber* current;
/// Its run, and the id of that.
extern Run* currentRun;
extern std::uint64_t currentRunId;

/// Takes the running fiber off the processor once its active frame has suspended.
inline void suspend(Fiber& self, Step next) {
  self.top = std::exchange(activeFrame, nullptr);
  self.step = next;
}

inline void park(Fiber& self, Parked where, Site site) {
  suspend(self, Step::Point);
  self.parked = where;
  self.waitSite = site;
}

inline void parkIn(Fiber& self, Queue& queue, Site site) {
  park(self, Parked::InQueue, site);
  self.queued().insertBefore(queue);
}

/// Queues a parked fiber, which must be in no queue.
inline void wake(Fiber& fiber, Step next) {
  fiber.parked = Parked::No;
  fiber.step = next;
  fiber.group->run().enqueue(fiber);
}

/// As `wake`, for a fiber of the current run.
inline void wakeSibling(Fiber& fiber, Step next) {
  fiber.parked = Parked::No;
  fiber.step = next;
  currentRun->enqueueOwn(fiber);
}

/// Lets `fiber` have the rest of this turn, once the running one has parked or ended.
void handOver(Fiber& fiber, Step next);

/// Leaves the running fiber's frames, down to the innermost Catcher.
Pause unwind(Ending ending);
/// Cancels the running fiber and unwinds it, as when it has awaited a cancelled one.
Pause cancelSelf();
void failClosed(Site site);

bool unwindIfMarked(Fiber& self);

inline bool mayBeCancelled(const Fiber& self) { return detail::unlikely(self.marked || hasTicked()); }

/// Every suspension point begins with this. False means that the fiber is unwinding.
inline bool enterPoint(Fiber& self) { return !mayBeCancelled(self) || !unwindIfMarked(self); }

void pollWithinTurn();

/// Ends a suspension point that may have completed at once, so that a loop of those starves no timer and no I/O.
inline void leavePoint() {
  if (detail::unlikely(hasTicked())) {
    pollWithinTurn();
  }
}

template <auto Operation, class... Arguments>
[[gnu::noinline, gnu::cold]] void enterPointSlowly(Arguments... arguments) {
  if (enterPoint(*current)) {
    Operation(*current, arguments...);
    leavePoint();
  }
}

/// Enters a suspension point and runs `Operation` in it. The usual path then makes no call, and so saves no registers.
template <auto Operation, class... Arguments>
[[gnu::always_inline]] inline void runInPoint(Arguments... arguments) {
  if (mayBeCancelled(*current)) {
    enterPointSlowly<Operation>(arguments...);
  } else {
    Operation(*current, arguments...);
  }
}

/// While one exists, an unwind stops at the frame that made it, which resumes and finds the reason in `ending`.
struct Catcher {
  explicit Catcher(Ending& ending)
      : extra(extraOf(*current)), outer(std::exchange(extra.catcher, this)), frame(activeFrame), ending(ending) {}
  Catcher(const Catcher&) = delete;
  Catcher& operator=(const Catcher&) = delete;
  ~Catcher() { extra.catcher = outer; }

  Extra& extra;
  Catcher* outer;
  Frame* frame;
  Ending& ending;
};

/// Turns left until timers, I/O and signals are looked at.
extern Int turnsUntilPoll;
void poll();
inline void countTurn() {
  if (--turnsUntilPoll == 0 || hasTicked()) [[unlikely]] {
    poll();
  }
}
/// Blocks, or moves virtual time on, until something may have woken a fiber.
void idle(Run& root);
/// Tells the groups around `fiber` if its turn has been long.
void chargeLongTurn(const Fiber& fiber);

/// Gives turns to the runs in `root`'s turn order until `root` has ended.
void drive(Run& root);

/// A draw for jitter or the random policy. SIGIL_SEED fixes them, and they leave §random's sequence alone.
Int drawBetween(Int min, Int max);
void reseedDraws(std::uint64_t seed);

} // namespace sigil::sched
