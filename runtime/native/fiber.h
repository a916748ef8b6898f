// The natives of §fiber: types for the erased operations of fiber/operations.h.
#pragma once

#include "sigil/fiber/operations.h"

namespace sigil::fiber {

template <class T>
struct Chan : sched::Handle<sched::destroyChannel> {
  using Handle::Handle;
  friend void show(String& out, const Chan&) { showText(out, "<channel>"); }
};

template <class T>
struct Fiber : sched::Handle<sched::destroyFiber> {
  using Handle::Handle;
  friend void show(String& out, const Fiber&) { showText(out, "<fiber>"); }
};

} // namespace sigil::fiber

namespace sigil {

template <class T>
inline constexpr bool mayHoldItself<fiber::Chan<T>> = true;
template <class T>
inline constexpr bool mayHoldItself<fiber::Fiber<T>> = true;

} // namespace sigil

namespace sigil::sched {

struct Failing : Pause {
  static Never await_resume() { return {}; }
};

/// A parked fiber points at the value in its awaiter, so these two are built in place and never move.
template <class T>
struct Sending : Pause {
  Sending(Shared* channel, T&& given, Site site) : value(std::move(given)) { send(channel, &value, site); }
  Sending(Sending&&) = delete;

  /// Reached only once the bytes of `value` have been taken.
  Unit await_resume() {
    ::new (&value) T();
    return {};
  }

  T value;
};

template <class T>
struct Receiving : Pause {
  Receiving(Shared* channel, Site site) { receive(channel, &value, site); }
  Receiving(Receiving&&) = delete;

  T await_resume() { return std::move(value); }

  T value = T();
};

template <class T>
struct Awaiting : Pause {
  Shared* fiber;

  T await_resume() const { return *static_cast<const T*>(resultOf(fiber)); }
};

template <class T>
struct TryAwaiting : Pause {
  Shared* fiber;

  Option<T> await_resume() const {
    const void* result = resultOf(fiber);
    return result != nullptr ? Option<T>(Some<T>{*static_cast<const T*>(result)}) : Option<T>(None{});
  }
};

template <class T>
void* storeEmptyItems(void* place, Int count) {
  auto& list = *static_cast<List<T>*>(place);
  list.pushRepeated(count, T());
  return list.own();
}

/// Moves a list to an element type with the same representation.
template <class To, class From>
List<To> reinterpretList(List<From>& from) {
  List<To> to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<void*>(&from), sizeof to);
  ::new (&from) List<From>();
  return to;
}

} // namespace sigil::sched

namespace sigil::fiber {

template <class T>
Task<T> runAsync(Fn<T()> main, Site site) {
  return {sched::run(sched::Work(std::move(main)), Scheduler::Fifo, site).frame};
}

template <class T>
Task<T> runLifo(Fn<T()> main, Site site) {
  return {sched::run(sched::Work(std::move(main)), Scheduler::Lifo, site).frame};
}

template <class T>
Task<T> runCooperative(Fn<T()> main, Site site) {
  return {sched::run(sched::Work(std::move(main)), sched::cooperativePolicy(), site).frame};
}

template <class T>
Fiber<T> fork(Fn<T()> work, Site site) {
  return Fiber<T>(sched::fork(sched::Work(std::move(work)), site));
}

inline sched::Pause yield() { return sched::yield(); }

template <class T>
sched::Awaiting<T> await(const Fiber<T>& fiber, Site site) {
  return {sched::await(fiber.get(), sched::IfCancelled::Follow, site), fiber.get()};
}

template <class T>
sched::TryAwaiting<T> tryAwait(const Fiber<T>& fiber, Site site) {
  return {sched::await(fiber.get(), sched::IfCancelled::Report, site), fiber.get()};
}

template <class T>
Unit cancel(const Fiber<T>& fiber, Site site) {
  sched::cancel(fiber.get(), site);
  return {};
}

template <class T>
Task<List<T>> scope(List<Fn<T()>> tasks, Site site) {
  return {sched::scope(sched::reinterpretList<Fn<Unit()>>(tasks), sched::workType<T>, sizeof(T),
                       sched::storeEmptyItems<T>, site)
              .frame};
}

template <class T>
Task<T> onCancel(Fn<T()> body, Fn<Unit()> cleanup) {
  return {sched::guard(sched::Work(std::move(body)), sched::Work(std::move(cleanup)), sched::CleanUp::OnCancel).frame};
}

template <class T>
Task<T> finally(Fn<T()> body, Fn<Unit()> cleanup) {
  return {sched::guard(sched::Work(std::move(body)), sched::Work(std::move(cleanup)), sched::CleanUp::Always).frame};
}

template <class T>
Owned<T> own(T resource, Fn<Unit()> disposer) {
  return {std::move(resource), std::move(disposer)};
}

template <class T>
Chan<T> bounded(Int capacity) {
  return Chan<T>(sched::openChannel(sched::valueType<T>, capacity));
}

template <class T>
Chan<T> channel() {
  return bounded<T>(INT64_MAX);
}

template <class T>
sched::Sending<T> send(const Chan<T>& chan, T value, Site site) {
  return {chan.get(), std::move(value), site};
}

template <class T>
sched::Receiving<T> recv(const Chan<T>& chan, Site site) {
  return {chan.get(), site};
}

template <class T>
Task<Option<T>> tryRecv(Chan<T> chan, Site site) {
  return {sched::tryReceive(std::move(chan), sched::optionAccess<T>, site).frame};
}

template <class T>
Task<Option<Tuple<Int, T>>> select(List<Chan<T>> chans, Site site) {
  return {sched::select(sched::reinterpretList<sched::Handle<sched::destroyChannel>>(chans),
                        sched::optionAccess<Tuple<Int, T>>, site)
              .frame};
}

template <class T>
Unit close(const Chan<T>& chan, Site site) {
  sched::close(chan.get(), site);
  return {};
}

inline sched::Failing fail(String message) { return {sched::raise(std::move(message))}; }

template <class T>
Task<Result<T, String>> attempt(Fn<T()> body) {
  return {sched::attempt(sched::Work(std::move(body)), sched::resultAccess<T>).frame};
}

template <class T>
Task<Option<T>> timeout(Int ms, Fn<T()> work, Site site) {
  return {sched::timeout(ms, sched::Work(std::move(work)), sched::optionAccess<T>, site).frame};
}

inline sched::Call<Unit> waitForRetry() { return sched::waitForRetry(); }

template <class T>
Task<T> race(Fn<T()> first, Fn<T()> second, Site site) {
  return {sched::race(sched::Work(std::move(first)), sched::Work(std::move(second)), site).frame};
}

} // namespace sigil::fiber
