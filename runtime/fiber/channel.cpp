// Channels. A value goes straight from one fiber's frame into the buffer or another's frame, and whoever it has
// reached or left is woken with Step::Proceed, so a cancellation never finds it in between.
#include "sigil/fiber/operations.h"
#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/value_queue.h"

#include <span>
#include <vector>

namespace sigil::sched {
namespace {

struct Channel : Shared, ChannelLink, Pooled {
  Channel(const ValueType& type, std::size_t capacity) : runId(currentRunId), capacity(capacity), buffer(type) {}

  std::uint64_t runId;
  std::size_t capacity;
  bool closed = false;
  Queue receivers;
  Queue senders;
  ValueQueue buffer;
};

constexpr Int noChannel = -1;

/// A fiber's wait on several channels.
struct Selection {
  Fiber& fiber;
  Int open = 0;
  Int chosen = noChannel;
};

/// Stays in its channel's queue until the fiber runs again, and is passed over once the fiber has been woken.
struct Proxy : Node {
  Proxy() { role = Role::Proxy; }
  ~Proxy() { queued().unlink(); }

  bool stale() const { return selection->fiber.parked == Parked::No; }

  Selection* selection = nullptr;
  Int index = 0;
};

Channel& ownChannel(Shared* handle, Site site) {
  auto& channel = static_cast<Channel&>(*handle);
  if (channel.runId != currentRunId) [[unlikely]] {
    faultForeignHandle("channel", site);
  }
  return channel;
}

Node& takeOldest(Queue& waiters) { return nodeOf(&waiters.takeFirst()); }

struct Receiver {
  Fiber* fiber = nullptr;
  void* value = nullptr;
};

/// Takes the oldest fiber that still waits to receive.
[[gnu::always_inline]] inline Receiver takeReceiver(Channel& channel) {
  while (!channel.receivers.empty()) {
    if (nodeOf(channel.receivers.next).role != Role::Proxy) [[likely]] {
      Fiber& fiber = fiberOf(channel.receivers.next);
      const Receiver receiver{&fiber, fiber.slot};
      channel.receivers.takeFirst();
      return receiver;
    }
    if (const auto& proxy = static_cast<Proxy&>(takeOldest(channel.receivers)); !proxy.stale()) {
      proxy.selection->chosen = proxy.index;
      return {&proxy.selection->fiber, proxy.selection->fiber.slot};
    }
  }
  return {};
}

[[gnu::always_inline]] inline bool takeValue(Channel& channel, void* value) {
  const bool buffered = channel.buffer.size() > 0;
  if (buffered) {
    channel.buffer.pop(value);
  }
  if (channel.senders.empty()) {
    return buffered;
  }
  auto& sender = static_cast<Fiber&>(takeOldest(channel.senders));
  if (buffered) {
    channel.buffer.pushInRoom(sender.slot);
  } else {
    relocate(value, sender.slot, channel.buffer.valueSize());
  }
  wakeSibling(sender, Step::Proceed);
  return true;
}

[[gnu::always_inline]] inline void sendInPoint(Fiber& self, Channel* channel, void* value, Site site) {
  if (const Receiver receiver = takeReceiver(*channel); receiver.fiber != nullptr) {
    relocate(receiver.value, value, channel->buffer.valueSize());
    wakeSibling(*receiver.fiber, Step::Proceed);
  } else if (channel->closed) [[unlikely]] {
    failClosed(site);
  } else if (channel->buffer.size() < channel->capacity) {
    channel->buffer.push(value);
  } else {
    self.slot = value;
    parkIn(self, channel->senders, site);
  }
}

[[gnu::always_inline]] inline void receiveInPoint(Fiber& self, Channel* channel, void* value, Site site) {
  if (takeValue(*channel, value)) {
    return;
  }
  if (channel->closed) [[unlikely]] {
    failClosed(site);
  } else {
    self.slot = value;
    parkIn(self, channel->receivers, site);
  }
}

void turnAway(Node& waiter) {
  if (waiter.role != Role::Proxy) {
    wakeSibling(static_cast<Fiber&>(waiter), Step::FailClosed);
  } else if (const auto& proxy = static_cast<Proxy&>(waiter); !proxy.stale() && --proxy.selection->open == 0) {
    wakeSibling(proxy.selection->fiber, Step::Point);
  }
}

using Channels = std::span<const Handle<destroyChannel>>;

/// Receives from the first channel that has a value. Returns whether the fiber must wait instead.
bool tryEach(Channels channels, Selection& selection, void* value, Site site) {
  for (const auto& handle : channels) {
    ownChannel(handle.get(), site);
  }
  if (!enterPoint(selection.fiber)) {
    return false;
  }
  bool anyOpen = false;
  for (std::size_t index = 0; index < channels.size(); ++index) {
    auto& channel = static_cast<Channel&>(*channels[index].get());
    if (takeValue(channel, value)) {
      selection.chosen = static_cast<Int>(index);
      return false;
    }
    anyOpen |= !channel.closed;
  }
  return anyOpen;
}

/// Parks with one of `proxies` in each channel that is still open.
void parkInEach(Channels channels, Proxy* proxies, Selection& selection, void* value, Site site) {
  for (std::size_t index = 0; index < channels.size(); ++index) {
    if (auto& channel = static_cast<Channel&>(*channels[index].get()); !channel.closed) {
      ++selection.open;
      proxies[index].selection = &selection;
      proxies[index].index = static_cast<Int>(index);
      proxies[index].queued().insertBefore(channel.receivers);
    }
  }
  park(selection.fiber, Parked::InQueue, site);
  selection.fiber.slot = value;
}

} // namespace

Shared* openChannel(const ValueType& type, Int capacity) {
  auto* channel = new Channel(type, capacity > 0 ? static_cast<std::size_t>(capacity) : 0);
  channel->insertBefore(currentRun->channels());
  return channel;
}

void destroyChannel(Shared* handle) {
  auto* channel = static_cast<Channel*>(handle);
  channel->unlink();
  delete channel;
}

void emptyChannels(ChannelLink& channels) {
  while (!channels.empty()) {
    auto& channel = static_cast<Channel&>(*channels.next);
    channel.unlink();
    ++channel.references;
    const Handle<destroyChannel> keptAlive(&channel);
    channel.buffer.clear();
  }
}

void send(Shared* handle, void* value, Site site) { runInPoint<sendInPoint>(&ownChannel(handle, site), value, site); }

void receive(Shared* handle, void* value, Site site) {
  runInPoint<receiveInPoint>(&ownChannel(handle, site), value, site);
}

void close(Shared* handle, Site site) {
  Channel& channel = ownChannel(handle, site);
  channel.closed = true;
  for (Queue* waiters : {&channel.receivers, &channel.senders}) {
    while (!waiters->empty()) {
      turnAway(takeOldest(*waiters));
    }
  }
}

Routine select(List<Handle<destroyChannel>> channels, const SumAccess& option, Site site) {
  void* result = activeFrame->result;
  auto* index = static_cast<Int*>(option.storeUsual(result));
  const Channels all(channels.begin(), channels.end());
  std::vector<Proxy> proxies;
  Selection selection{*current};
  if (tryEach(all, selection, index + 1, site)) {
    proxies = std::vector<Proxy>(all.size());
    parkInEach(all, proxies.data(), selection, index + 1, site);
  }
  leavePoint();
  co_await Pause();
  *index = selection.chosen;
  if (selection.chosen == noChannel) {
    option.storeOther(result, String());
  }
}

Routine tryReceive(Handle<destroyChannel> channel, const SumAccess& option, Site site) {
  void* result = activeFrame->result;
  Proxy proxy;
  Selection selection{*current};
  void* value = option.storeUsual(result);
  if (tryEach({&channel, 1}, selection, value, site)) {
    parkInEach({&channel, 1}, &proxy, selection, value, site);
  }
  leavePoint();
  co_await Pause();
  if (selection.chosen == noChannel) {
    option.storeOther(result, String());
  }
}

} // namespace sigil::sched
