// The operations of §fiber on erased values. native/fiber.h gives them their types.
#pragma once

#include "sigil/fiber/handle.h"
#include "sigil/fiber/work.h"

namespace sigil::sched {

Pause yield();
Pause raise(String message);
Routine attempt(Work body, const SumAccess& result);

enum class CleanUp : unsigned char { Always, OnCancel };
Routine guard(Work body, Work cleanup, CleanUp when);

fiber::Scheduler cooperativePolicy();
Routine run(Work main, fiber::Scheduler policy, Site site);

/// `tasks` are really closures of `type`. `prepare` stores a list of `count` empty values and returns its items.
Routine scope(List<Fn<Unit()>> tasks, const WorkType& type, std::size_t stride, void* (*prepare)(void* list, Int count),
              Site site);
Routine race(Work first, Work second, Site site);
Routine timeout(Int ms, Work work, const SumAccess& option, Site site);
/// Counts a start against the window of the innermost region, first waiting until the window allows it.
Call<Unit> waitForRetry();

void destroyFiber(Shared* fiber);
Shared* fork(Work work, Site site);
void cancel(Shared* fiber, Site site);
enum class IfCancelled : unsigned char { Follow, Report };
Pause await(Shared* fiber, IfCancelled reaction, Site site);
/// The result of a finished fiber; null if it did not complete.
const void* resultOf(Shared* fiber);

void destroyChannel(Shared* channel);
Shared* openChannel(const ValueType& type, Int capacity);
void close(Shared* channel, Site site);
/// Takes the bytes of `value`, now or while the fiber is parked, unless the fiber unwinds.
void send(Shared* channel, void* value, Site site);
/// Overwrites the empty `value`, now or while the fiber is parked, unless the fiber unwinds.
void receive(Shared* channel, void* value, Site site);
/// Receives from the first of `channels` that has a value. The usual variant of `option` holds a tuple of the
/// channel's index and the value.
Routine select(List<Handle<destroyChannel>> channels, const SumAccess& option, Site site);
/// Receives from one channel. The usual variant of `option` holds the value.
Routine tryReceive(Handle<destroyChannel> channel, const SumAccess& option, Site site);

} // namespace sigil::sched
