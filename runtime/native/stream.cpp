#include "sigil/native/stream.h"

#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/timers.h"
#include "sigil/fiber/value_queue.h"
#include "sigil/fiber/waiters.h"

#include <algorithm>

namespace sigil::sched {
namespace {

/// A source whose producer is the runtime.
struct Feed : Shared, Pooled {
  virtual ~Feed() = default;
  /// Overwrites the empty `value` with the next one, if that is there now.
  virtual bool take(void* value) = 0;
  virtual void aboutToWait() {}
  virtual void stoppedWaiting() {}
  virtual void close() {
    closed = true;
    Waiter::completeAll(waiters);
  }

  /// Wakes the oldest waiter, and returns the place for its value.
  void* serveOldest() {
    Waiter& waiter = Waiter::takeOldest(waiters);
    waiter.served = true;
    waiter.deliver();
    return waiter.value;
  }

  Waiters waiters;
  bool closed = false;
};

using SubscriberLink = Link<struct SubscriberTag>;

struct Subscription final : Feed, SubscriberLink {
  explicit Subscription(const ValueType& type) : backlog(type) {}
  ~Subscription() override { unlink(); }

  bool take(void* value) override {
    if (backlog.size() == 0) {
      return false;
    }
    backlog.pop(value);
    return true;
  }

  void close() override {
    unlink();
    Feed::close();
    ++references; // The backlog may hold the last other reference.
    const Handle<destroyFeed> keptAlive(this);
    backlog.clear();
  }

  ValueQueue backlog;
};

struct Hub : Shared, Pooled {
  Hub(const ValueType& type, void (*copy)(void*, const void*)) : type(type), copy(copy) {}

  const ValueType& type;
  void (*copy)(void* place, const void* value);
  SubscriberLink subscribers;
  bool closed = false;
};

/// Ticks that nobody has taken are worked out from the time, and the timer is set only while somebody waits. So an
/// unread ticker costs nothing, and does not keep virtual time running for ever.
class Ticker final : public Feed, private Timer {
public:
  Ticker(Int ms, bool repeats) : periodMs_(ms), repeats_(repeats), nextTick_(later(now(), ms)) {}
  ~Ticker() override { clear(); }

  bool take(void* /*value*/) override { return waiters.empty() && takeTick(); }

  void aboutToWait() override {
    if (!pending()) {
      set(nextTick_);
    }
  }

  void stoppedWaiting() override {
    if (waiters.empty()) {
      clear();
    }
  }

private:
  bool takeTick() {
    if (closed || nextTick_ > now()) {
      return false;
    }
    nextTick_ = later(nextTick_, periodMs_);
    closed = !repeats_;
    return true;
  }

  void fire() override {
    while (!waiters.empty() && takeTick()) {
      serveOldest();
    }
    if (closed) {
      close();
    } else if (!waiters.empty()) {
      set(nextTick_);
    }
  }

  Int periodMs_;
  bool repeats_;
  Moment nextTick_;
};

struct FeedWait {
  FeedWait(Feed& feed, void* value, Site site) : feed(feed), waiter(feed.waiters, site) { waiter.value = value; }
  ~FeedWait() { feed.stoppedWaiting(); }

  Pause receive() {
    if (!enterPoint(*current)) {
      return {};
    }
    waiter.served = feed.take(waiter.value);
    if (waiter.served || feed.closed) {
      leavePoint();
      return {};
    }
    feed.aboutToWait();
    return waiter.wait();
  }

  Feed& feed;
  Waiter waiter;
};

} // namespace

void destroyFeed(Shared* feed) { delete static_cast<Feed*>(feed); }
void closeFeed(Shared* feed) { static_cast<Feed*>(feed)->close(); }

Routine takeFromFeed(Handle<destroyFeed> feed, const SumAccess& option, Site site) {
  void* result = activeFrame->result;
  FeedWait wait(static_cast<Feed&>(*feed.get()), option.storeUsual(result), site);
  co_await wait.receive();
  if (!wait.waiter.served) {
    option.storeOther(result, String());
  }
}

Shared* openHub(const ValueType& type, void (*copy)(void* place, const void* value)) { return new Hub(type, copy); }

void closeHub(Shared* handle) {
  auto& hub = static_cast<Hub&>(*handle);
  hub.closed = true;
  while (!hub.subscribers.empty()) {
    static_cast<Subscription*>(hub.subscribers.next)->close();
  }
}

void destroyHub(Shared* handle) {
  auto* hub = static_cast<Hub*>(handle);
  // Nobody can publish any more, but what has been published can still be read.
  while (!hub->subscribers.empty()) {
    auto& subscription = static_cast<Subscription&>(*hub->subscribers.next);
    subscription.unlink();
    subscription.Feed::close();
  }
  delete hub;
}

Shared* subscribe(Shared* handle) {
  auto& hub = static_cast<Hub&>(*handle);
  auto* subscription = new Subscription(hub.type);
  subscription->closed = hub.closed;
  if (!hub.closed) {
    subscription->insertBefore(hub.subscribers);
  }
  return subscription;
}

void publish(Shared* handle, const void* value) {
  auto& hub = static_cast<Hub&>(*handle);
  for (SubscriberLink* link = hub.subscribers.next; link != &hub.subscribers; link = link->next) {
    auto& subscription = static_cast<Subscription&>(*link);
    hub.copy(subscription.waiters.empty() ? subscription.backlog.append() : subscription.serveOldest(), value);
  }
}

} // namespace sigil::sched

sigil::Owned<sigil::stream::Source<sigil::Unit>> sigil::stream::ticks(Int ms, Bool repeats) {
  return ownFeed<Unit>(new sched::Ticker(std::max<Int>(ms, repeats ? 1 : 0), repeats));
}
