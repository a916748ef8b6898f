// Forked fibers and their handles.
#include "sigil/fiber/operations.h"
#include "sigil/fiber/scheduler.h"

namespace sigil::sched {
namespace {

void* resultPlace(Fiber& fiber) {
  static Unit nowhere; // An empty result takes no room behind its fiber.
  return fiber.type->result.size > 0 ? static_cast<void*>(&fiber + 1) : &nowhere;
}

void release(Fiber& fiber) {
  if (--fiber.references == 0) {
    destroyFiber(&fiber);
  }
}

Fiber& ownFiber(Shared* handle, Site site) {
  auto& fiber = static_cast<Fiber&>(*handle);
  if ((fiber.finished() ? fiber.runId : fiber.group->run().id()) != currentRunId) {
    faultForeignHandle("fiber", site);
  }
  return fiber;
}

void wakeAwaiters(Fiber& target) {
  for (Queue& awaiters = target.extra->awaiters; !awaiters.empty();) {
    Fiber& awaiter = fiberOf(awaiters.next);
    awaiter.queued().unlink();
    wakeSibling(awaiter, awaiter.followsTarget && target.step != Step::Completed ? Step::FollowOther : Step::Point);
  }
}

} // namespace

Shared* fork(Work work, Site site) {
  const ValueType& result = work.type().result;
  auto* fiber = ::new (allocate(sizeof(Fiber) + result.size)) Fiber(site, Role::Forked);
  fiber->assign(work, nullptr);
  fiber->slot = resultPlace(*fiber);
  result.construct(fiber->slot);
  fiber->references = 2; // The handle's, and its own until it finishes.
  Group& nursery = current->group->nursery();
  nursery.enrol(*current, *fiber);
  currentRun->enqueueOwn(*fiber);
  return fiber;
}

void finishForked(Fiber& fiber, Ending& ending) {
  Group& group = *fiber.group;
  if (ending.failed) {
    group.fail(ending);
  }
  fiber.step = ending.normal() ? Step::Completed : Step::Abandoned;
  fiber.runId = group.run().id();
  if (fiber.extra) {
    wakeAwaiters(fiber);
  }
  // Cancelling a finished fiber still reaches its descendants.
  if (!hasDescendants(fiber)) {
    leaveFamily(fiber);
    fiber.extra.reset();
  }
  if (fiber.references > 1) {
    fiber.queued().insertBefore(group.run().finishedFibers());
  }
  release(fiber);
  group.leave();
}

void destroyFiber(Shared* handle) {
  auto& fiber = static_cast<Fiber&>(*handle);
  const ValueType& result = fiber.type->result;
  leaveFamily(fiber);
  fiber.queued().unlink();
  result.destroy(resultPlace(fiber));
  fiber.~Fiber();
  deallocate(&fiber, sizeof(Fiber) + result.size);
}

void forgetResults(Queue& finishedFibers) {
  while (!finishedFibers.empty()) {
    Fiber& fiber = fiberOf(finishedFibers.next);
    fiber.queued().unlink();
    leaveFamily(fiber);
    ++fiber.references;
    fiber.type->result.destroy(resultPlace(fiber));
    fiber.type->result.construct(resultPlace(fiber));
    release(fiber);
  }
}

void cancel(Shared* handle, Site site) {
  Fiber& target = ownFiber(handle, site);
  if (shields(target, *current)) {
    target.markDeferred = true;
  } else {
    cancelTree(target);
  }
}

Pause await(Shared* handle, IfCancelled reaction, Site site) {
  Fiber& self = *current;
  Fiber& target = ownFiber(handle, site);
  if (!enterPoint(self)) {
    return {};
  }
  self.followsTarget = reaction == IfCancelled::Follow;
  if (!target.finished()) {
    parkIn(self, extraOf(target).awaiters, site);
  } else if (target.step == Step::Abandoned && self.followsTarget) {
    return cancelSelf();
  }
  leavePoint();
  return {};
}

const void* resultOf(Shared* handle) {
  auto& fiber = static_cast<Fiber&>(*handle);
  return fiber.step == Step::Completed ? resultPlace(fiber) : nullptr;
}

} // namespace sigil::sched
