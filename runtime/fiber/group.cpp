#include "sigil/fiber/group.h"

#include "sigil/fiber/scheduler.h"

namespace sigil::sched {

Group::Group(Fiber& owner, Run* run, Group* nursery)
    : owner_(owner), run_(run != nullptr ? run : owner.group->run_),
      nursery_(nursery != nullptr ? nursery : owner.group->nursery_) {
  extraOf(owner);
  end_.family().insertAfter(owner.family());
}

void Group::launch(Fiber& fiber) {
  enrol(owner_, fiber);
  run_->enqueue(fiber);
}

void Group::fail(Ending& ending) {
  const bool isFirst = !failed();
  failure_.mergeFailure(ending);
  if (isFirst) {
    cancelMembers();
  }
}

void Group::fail(String message) {
  Ending ending = Ending::failure(std::move(message));
  fail(ending);
}

void Group::transferMembers(Group& nursery) {
  forEachFiber(owner_, end_, [&](Fiber& fiber) {
    if (!fiber.finished() && fiber.group == this) {
      fiber.group = &nursery;
    } else if (!fiber.finished() && fiber.group->nursery_ == this) {
      fiber.group->nursery_ = &nursery;
    }
    return true;
  });
  nursery.live_ += std::exchange(live_, 0);
}

void Group::cancelMembers() {
  Cancellation cancellation;
  forEachFiber(owner_, end_, [&](Fiber& fiber) {
    if (fiber.finished() || fiber.group != this) {
      return true;
    }
    cancellation.add(fiber);
    return false;
  });
}

Pause Group::join(Site site) {
  if (live_ > 0) {
    park(owner_, Parked::Joining, site);
  }
  return {};
}

Pause Group::conclude() {
  if (failed()) {
    return unwind(std::move(failure_));
  }
  return owner_.marked ? unwind(Ending::cancellation()) : Pause();
}

Frame* Group::start(Fiber& /*member*/) { unreachable(); }

void Group::wakeOwner() { wake(owner_, Step::Proceed); }

} // namespace sigil::sched
