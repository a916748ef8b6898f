#include "sigil/fiber/family.h"

#include "sigil/fiber/outside.h"
#include "sigil/fiber/scheduler.h"

#include <algorithm>
#include <vector>

namespace sigil::sched {
namespace {

struct Sleeper {
  std::uint64_t order;
  Fiber* fiber;
};

/// A stack that the cancellations in progress share, so that cancelling allocates nothing.
std::vector<Sleeper> toWake;

void mark(Fiber& fiber) {
  fiber.marked = true;
  if (fiber.parked == Parked::InQueue || fiber.parked == Parked::Outside) {
    toWake.push_back({fiber.order, &fiber});
  }
}

void interrupt(Fiber& fiber) {
  if (fiber.parked == Parked::Outside) {
    static_cast<OutsideWait*>(fiber.slot)->cancel();
  } else if (fiber.parked == Parked::InQueue) {
    fiber.queued().unlink();
    wake(fiber, Step::Point);
  }
}

const std::shared_ptr<Shield>& firstUp(const std::shared_ptr<Shield>& shield) {
  const std::shared_ptr<Shield>* candidate = &shield;
  while (*candidate && !(*candidate)->up) {
    candidate = &(*candidate)->outer;
  }
  return *candidate;
}

const Shield* shieldOf(const Fiber& fiber) { return fiber.extra ? firstUp(fiber.extra->shield).get() : nullptr; }

} // namespace

Extra& addExtra(Fiber& fiber) {
  // Its members initialise themselves; clearing it first would take longer than all the rest.
  fiber.extra = std::make_unique_for_overwrite<Extra>();
  fiber.extra->end.family().insertAfter(fiber.family());
  return *fiber.extra;
}

void inherit(const Extra& parent, Fiber& child) {
  Extra& extra = extraOf(child);
  extra.clock = parent.clock;
  extra.shield = firstUp(parent.shield);
}

void disown(Fiber& parent, Fiber& fiber) {
  leaveFamily(fiber);
  fiber.family().insertAfter(parent.family());
  fiber.extra->end.family().insertAfter(fiber.family());
}

Cancellation::Cancellation() : firstParked_(toWake.size()) {}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): only a live Cancellation wakes what this marks.
void Cancellation::add(Fiber& fiber) {
  if (fiber.marked) {
    return;
  }
  mark(fiber);
  if (!fiber.extra) {
    return;
  }
  forEachFiber(fiber, fiber.extra->end, [](Fiber& descendant) {
    // Whatever is below a marked fiber is marked or shielded already.
    if (descendant.marked || descendant.role == Role::Cleanup) {
      return false;
    }
    mark(descendant);
    return true;
  });
}

Cancellation::~Cancellation() {
  const auto first = toWake.begin() + static_cast<std::ptrdiff_t>(firstParked_);
  std::sort(first, toWake.end(), [](const Sleeper& left, const Sleeper& right) { return left.order < right.order; });
  for (std::size_t index = firstParked_; index < toWake.size(); ++index) {
    interrupt(*toWake[index].fiber);
  }
  toWake.resize(firstParked_);
}

bool shields(const Fiber& target, const Fiber& canceller) {
  const Shield* shield = shieldOf(target);
  const Shield* around = shieldOf(canceller);
  while (shield != nullptr && around != nullptr && around != shield) {
    around = around->outer.get();
  }
  return shield != nullptr && around != shield;
}

void raiseShield(Fiber& cleanup) {
  Extra& extra = extraOf(cleanup);
  extra.shield = std::make_shared<Shield>(Shield{std::move(extra.shield)});
  cleanup.marked = false;
}

void dropShield(Fiber& cleanup, bool ownerMarked) {
  cleanup.extra->shield->up = false;
  Cancellation cancellation;
  forEachFiber(cleanup, cleanup.extra->end, [&](Fiber& fiber) {
    if (fiber.role == Role::Cleanup) {
      return false;
    }
    if (ownerMarked || fiber.markDeferred) {
      cancellation.add(fiber);
      return false;
    }
    return true;
  });
}

} // namespace sigil::sched
