// `race` and `timeout`: groups that give up on a child.
#include "sigil/fiber/operations.h"
#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/stalls.h"
#include "sigil/fiber/timers.h"

#include <algorithm>
#include <array>

namespace sigil::sched {
namespace {

/// Whichever of the two fibers gets a turn first takes the first child, so they start in order under every policy.
class Race final : public Group {
public:
  Race(Fiber& owner, Work& first, Work& second, void* result, Site site)
      : Group(owner), fibers_{Fiber(site), Fiber(site)}, children_{&first, &second}, type_(first.type().result),
        result_(result), spare_(allocate(spareSize())) {
    type_.construct(spare_);
    launch(fibers_[0]);
    launch(fibers_[1]);
  }
  Race(const Race&) = delete;
  Race& operator=(const Race&) = delete;

  ~Race() {
    if (winner_ != nullptr && winner_ != firstStarted_) {
      auto* result = static_cast<char*>(result_);
      std::swap_ranges(result, result + type_.size, static_cast<char*>(spare_));
    }
    type_.destroy(spare_);
    deallocate(spare_, spareSize());
  }

  Frame* start(Fiber& member) override {
    member.order = nextOrder();
    if (firstStarted_ != nullptr) {
      return children_[1]->start(spare_);
    }
    firstStarted_ = &member;
    return children_[0]->start(result_);
  }

  void ended(Fiber& member, Ending& ending) override {
    retire(member);
    if (ending.failed) {
      fail(ending);
    } else if (ending.normal() && winner_ == nullptr) {
      winner_ = &member;
      cancelMembers();
    }
  }

  bool won() const { return winner_ != nullptr; }

private:
  std::size_t spareSize() const { return std::max<std::size_t>(type_.size, 1); }

  std::array<Fiber, 2> fibers_;
  std::array<Work*, 2> children_;
  const ValueType& type_;
  void* result_; ///< Takes the first child's result.
  void* spare_;  ///< Takes the second's.
  Fiber* firstStarted_ = nullptr;
  Fiber* winner_ = nullptr;
};

class Timeout final : public Group, private Timer {
public:
  Timeout(Fiber& owner, Int ms, Work& work, void* result, Site site)
      : Group(owner), fiber_(site), work_(work), result_(result), durationMs_(ms) {
    launch(fiber_);
    const Moment start = now();
    allowance_.start(start);
    set(deadline_ = later(start, ms));
    run().beginOutsideWait();
  }

  Frame* start(Fiber& /*member*/) override {
    if (!pending()) {
      allowance_.start(now());
      set(deadline_ = later(now(), durationMs_));
    }
    return work_.start(result_);
  }

  void ended(Fiber& member, Ending& ending) override {
    clear();
    if (!expired_) {
      run().endOutsideWait();
    }
    completed_ = ending.normal();
    retire(member);
    if (ending.failed) {
      fail(ending);
    }
  }

  void noteLongTurn() override { allowance_.disregardStalls(now()); }

  bool completed() const { return completed_; }

private:
  void fire() override {
    // Work always gets its first turn, so that the result does not depend on when timers are polled.
    if (fiber_.step == Step::Start) {
      return;
    }
    if (const Int extensionMs = timeIsVirtual() ? 0 : allowance_.takeExtensionMs(deadline_, durationMs_)) {
      set(deadline_ = later(now(), extensionMs));
      return;
    }
    expired_ = true;
    run().endOutsideWait();
    // A wait that ended before the deadline keeps its result.
    forEachFiber(owner(), end(), [](Fiber& fiber) {
      if (fiber.step == Step::Event && !fiber.marked) {
        fiber.step = Step::Proceed;
      }
      return true;
    });
    cancelTree(fiber_);
  }

  Fiber fiber_;
  Work& work_;
  void* result_;
  Int durationMs_;
  Moment deadline_ = 0;
  StallAllowance allowance_;
  bool expired_ = false;
  bool completed_ = false;
};

} // namespace

Routine race(Work first, Work second, Site site) {
  Race race(*current, first, second, activeFrame->result, site);
  co_await race.join(site);
  if (!race.won() && !race.failed()) {
    cancelTree(race.owner());
  }
  co_await race.conclude();
}

Routine timeout(Int ms, Work work, const SumAccess& option, Site site) {
  void* result = activeFrame->result;
  Timeout timeout(*current, ms, work, option.storeUsual(result), site);
  co_await timeout.join(site);
  co_await timeout.conclude();
  if (!timeout.completed()) {
    option.storeOther(result, String());
  }
}

} // namespace sigil::sched
