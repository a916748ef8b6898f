#include "sigil/fiber/run.h"

#include "sigil/core/random.h"
#include "sigil/core/settings.h"
#include "sigil/fiber/operations.h"
#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/text.h"

#include <algorithm>
#include <map>

namespace sigil::sched {
namespace {

fiber::Scheduler builtPolicy = fiber::Scheduler::Fifo;

Random& draws() {
  static Random random(Random(settings().seed).next());
  return random;
}

/// The fibers that began at one place and wait at one place.
struct Stuck {
  Site forkSite;
  Site waitSite;
  std::uint64_t order;
  Int count;
};

String describeStuck(const Stuck& stuck, bool isMain) {
  if (isMain) {
    return message("main, started at ", stuck.forkSite, ", waits at ", stuck.waitSite);
  }
  if (stuck.count == 1) {
    return message("a fiber forked at ", stuck.forkSite, " waits at ", stuck.waitSite);
  }
  return message(stuck.count, " fibers forked at ", stuck.forkSite, " wait at ", stuck.waitSite);
}

} // namespace

Run::Run(Fiber& owner, RunLink& turnOrder, fiber::Scheduler policy, Site site)
    : Group(owner, this, this), turnOrder_(turnOrder), policy_(policy), main_(site) {
  if (owner.group != nullptr) {
    owner.group->run().beginOutsideWait();
  }
  launch(main_);
}

Run::~Run() {
  forgetResults(finishedFibers_);
  emptyChannels(channels_);
}

Fiber& Run::takeAtRandom() {
  // Only the fibers near the ends are candidates, which keeps a turn O(1).
  constexpr Int reach = 32;
  const Int distance = drawBetween(0, std::min(static_cast<Int>(ready_.size()), reach) - 1);
  return drawBetween(0, 1) == 0 ? ready_.takeNearOldest(distance) : ready_.takeNearNewest(distance);
}

void Run::rest() {
  scheduled_ = false;
  if (outsideWaits_ > 0 || live() == 0) {
    return;
  }
  const String description = describeDeadlock();
  fail(message("deadlock: every fiber of the run waits for another", description));
  if (!hasReady()) {
    fault(main_.forkSite, message("deadlock in a cleanup, which cannot be cancelled", description));
  }
}

String Run::describeDeadlock() {
  std::map<std::pair<Site, Site>, Stuck> places;
  forEachFiber(owner(), end(), [&](const Fiber& fiber) {
    if (fiber.parked != Parked::No && fiber.waitSite != nullptr) {
      const Stuck fresh{fiber.forkSite, fiber.waitSite, fiber.order, 0};
      Stuck& stuck = places.try_emplace({fresh.forkSite, fresh.waitSite}, fresh).first->second;
      stuck.order = std::min(stuck.order, fiber.order);
      ++stuck.count;
    }
    return true;
  });
  std::map<std::uint64_t, Stuck> inForkOrder;
  for (const auto& [sites, stuck] : places) {
    inForkOrder.emplace(stuck.order, stuck);
  }
  String text;
  for (const auto& [order, stuck] : inForkOrder) {
    text = message(std::move(text), "\n  ", describeStuck(stuck, order == main_.order));
  }
  return text;
}

void Run::ended(Fiber& member, Ending& ending) {
  mainCompleted_ = ending.normal();
  if (ending.failed) {
    fail(ending);
  }
  cancelMembers();
  retire(member);
}

void Run::wakeOwner() {
  if (owner().group != nullptr) {
    owner().group->run().endOutsideWait();
    wake(owner(), Step::Proceed);
  }
}

void faultForeignHandle(const char* kind, Site site) {
  fault(site, message("this ", kind, " belongs to another run; a handle works only in the run that made it"));
}

Int drawBetween(Int min, Int max) { return draws().between(min, max); }
void reseedDraws(std::uint64_t seed) { draws() = Random(seed); }

fiber::Scheduler cooperativePolicy() {
  switch (settings().scheduler) {
  case Settings::Scheduler::Fifo: return fiber::Scheduler::Fifo;
  case Settings::Scheduler::Lifo: return fiber::Scheduler::Lifo;
  case Settings::Scheduler::Random: return fiber::Scheduler::Random;
  case Settings::Scheduler::AsBuilt: break;
  }
  return builtPolicy;
}

Routine run(Work main, fiber::Scheduler policy, Site site) {
  Fiber& self = *current;
  Run run(self, self.group->run().turnOrder(), policy, site);
  run.main().assign(main, activeFrame->result);
  co_await run.join(site);
  if (!run.mainCompleted() && !self.marked) {
    run.fail(message("the run at ", site, " ended without a result: its main fiber awaited a cancelled fiber"));
  }
  co_await run.conclude();
}

} // namespace sigil::sched

void sigil::fiber::setDefaultScheduler(Scheduler policy) { sched::builtPolicy = policy; }
