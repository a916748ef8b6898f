// The natives of §stream and §timer.
#pragma once

#include "sigil/fiber/handle.h"
#include "sigil/fiber/work.h"

namespace sigil::sched {

void destroyFeed(Shared* feed);
void destroyHub(Shared* hub);

Shared* openHub(const ValueType& type, void (*copy)(void* place, const void* value));
Shared* subscribe(Shared* hub);
void publish(Shared* hub, const void* value);
void closeHub(Shared* hub);

Routine takeFromFeed(Handle<destroyFeed> feed, const SumAccess& option, Site site);
void closeFeed(Shared* feed);

} // namespace sigil::sched

namespace sigil::stream {

/// Whatever its producer is, a source is a way to get the next value and a way to stop.
template <class T>
struct Source {
  Fn<Option<T>(Site)> pull;
  Fn<Unit()> stop;

  friend bool operator==(const Source& left, const Source& right) { return left.pull == right.pull; }
  friend Hash hashOf(const Source& source) { return hashOf(source.pull); }
  friend void show(String& out, const Source&) { showText(out, "<source>"); }
};

template <class T>
struct Hub : sched::Handle<sched::destroyHub> {
  using Handle::Handle;
  friend void show(String& out, const Hub&) { showText(out, "<hub>"); }
};

} // namespace sigil::stream

namespace sigil {

template <class T>
inline constexpr bool mayHoldItself<stream::Source<T>> = true;
template <class T>
inline constexpr bool mayHoldItself<stream::Hub<T>> = true;

} // namespace sigil

namespace sigil::stream {

template <class T>
Owned<Source<T>> ownFeed(sched::Shared* object) {
  const sched::Handle<sched::destroyFeed> feed(object);
  const Fn<Unit()> stop = [feed] {
    sched::closeFeed(feed.get());
    return Unit();
  };
  const auto pull = [feed](Site site) {
    return Task<Option<T>>{sched::takeFromFeed(feed, sched::optionAccess<T>, site).frame};
  };
  return {{pull, stop}, stop};
}

template <class T>
Owned<Source<T>> pulled(Fn<Option<T>()> pull, Fn<Unit()> stop) {
  if (pull.suspends()) {
    return {{[pull](Site) { return pull.task(); }, stop}, stop};
  }
  return {{[pull](Site) { return pull(); }, stop}, stop};
}

template <class T>
sched::Call<Option<T>> next(const Source<T>& source, Site site) {
  return call(source.pull, site);
}

template <class T>
sched::Call<Unit> close(const Source<T>& source) {
  return call(source.stop);
}

template <class T>
Owned<Hub<T>> hub() {
  const auto copy = [](void* place, const void* value) { ::new (place) T(*static_cast<const T*>(value)); };
  const Hub<T> opened(sched::openHub(sched::valueType<T>, copy));
  return {opened, [opened] {
            sched::closeHub(opened.get());
            return Unit();
          }};
}

template <class T>
Owned<Source<T>> subscribe(const Hub<T>& hub) {
  return ownFeed<T>(sched::subscribe(hub.get()));
}

template <class T>
Unit publish(const Hub<T>& hub, const T& value) {
  sched::publish(hub.get(), &value);
  return {};
}

Owned<Source<Unit>> ticks(Int ms, Bool repeats);

} // namespace sigil::stream
