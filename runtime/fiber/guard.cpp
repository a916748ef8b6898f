// The frames at which an unwind stops: `attempt`, `finally` and `onCancel`.
#include "sigil/fiber/operations.h"
#include "sigil/fiber/scheduler.h"

namespace sigil::sched {
namespace {

/// A cleanup runs as a fiber of its own, in its owner's turn. Shielding is then just where a cancellation stops in the
/// family, and a cleanup that awaits a cancelled fiber ends alone.
class Cleanup final : public Group {
public:
  Cleanup(Fiber& owner, Work& work, Ending& ownerEnding)
      : Group(owner), fiber_(owner.forkSite, Role::Cleanup), ownerEnding_(ownerEnding) {
    fiber_.assign(work, &result_);
    enrol(owner, fiber_);
    fiber_.order = owner.order;
    raiseShield(fiber_);
    handOver(fiber_, Step::Start);
  }

  void ended(Fiber& member, Ending& ending) override {
    ownerEnding_.mergeFailure(ending);
    dropShield(member, owner().marked);
    retire(member);
  }

private:
  void wakeOwner() override { handOver(owner(), Step::Proceed); }

  Fiber fiber_;
  Ending& ownerEnding_;
  Unit result_;
};

/// A routine of its own, so that a frame whose cleanup is merely pending stays small.
Routine cleanUp(Work& work, Ending& ending) {
  Cleanup cleanup(*current, work, ending);
  co_await cleanup.join(nullptr);
}

/// A body that never suspends runs inside this call, so its fault arrives as an exception.
Frame* startCatchingFault(Work& body, void* result, Ending& ending) {
  try {
    return body.start(result);
  } catch (...) {
    ending = Ending::faulted(takeThrownFault());
    return nullptr;
  }
}

} // namespace

Routine attempt(Work body, const SumAccess& access) {
  void* result = activeFrame->result;
  Ending ending;
  {
    const Catcher catcher(ending);
    co_await Enter{body.start(access.storeUsual(result))};
  }
  if (ending.cancelled || ending.fault) {
    co_await unwind(std::move(ending));
  } else if (ending.failed) {
    access.storeOther(result, ending.message);
  }
}

Routine guard(Work body, Work cleanup, CleanUp when) {
  const PendingCleanup pending;
  Ending ending;
  {
    const Catcher catcher(ending);
    co_await Enter{startCatchingFault(body, activeFrame->result, ending)};
  }
  if (when == CleanUp::Always || ending.cancelled) {
    co_await Enter{cleanUp(cleanup, ending).frame};
  }
  if (!ending.normal()) {
    co_await unwind(std::move(ending));
  }
}

} // namespace sigil::sched
