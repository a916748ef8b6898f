// The coroutine type of generated code, and the ways to call one.
#pragma once

#include "sigil/core/core.h"

#include <coroutine>

namespace sigil::sched {

/// The promise of every coroutine. A fiber is a chain of these, linked from callee to caller.
struct Frame {
  Frame* caller = nullptr;
  void* result = nullptr;

  static void* operator new(std::size_t bytes) { return allocate(bytes); }
  static void operator delete(void* frame, std::size_t bytes) { deallocate(frame, bytes); }
  static std::suspend_always initial_suspend() noexcept { return {}; }
  static std::suspend_never final_suspend() noexcept { return {}; }
  /// A fault has destroyed this frame's locals; the fiber goes on to unwind its callers.
  void unhandled_exception() const noexcept;
};

/// The frame that runs now, or that the scheduler resumes next; null once the running fiber has parked or ended.
/// Calls and returns only set it, so that they use no native stack at any optimisation level.
extern Frame* activeFrame;

/// Destroys the active frame and puts `callee` in its place.
void replaceActiveFrame(Frame* callee);

/// Runs `frame` as the main fiber of a scheduler of its own.
void runAlone(Frame* frame, void* result);

/// Awaits `callee`, or gives `value` at once when there is none.
template <class T>
struct Call {
  Frame* callee;
  T value;

  bool await_ready() const { return callee == nullptr; }
  void await_suspend(std::coroutine_handle<> /*caller*/) {
    callee->caller = activeFrame;
    callee->result = &value;
    activeFrame = callee;
  }
  T await_resume() { return std::move(value); }
};

template <class T>
struct TailCall : Call<T> {
  void await_suspend(std::coroutine_handle<> /*caller*/) { replaceActiveFrame(this->callee); }
};

/// What a scheduler operation returns. The operation has already happened, or parked the fiber, or begun to unwind it,
/// so it must be awaited at once.
struct [[nodiscard]] Pause {
  static bool await_ready() { return activeFrame != nullptr; }
  static void await_suspend(std::coroutine_handle<> /*caller*/) {}
  static Unit await_resume() { return {}; }
};

} // namespace sigil::sched

namespace sigil {

/// A call that has not started. It must be awaited, or handed on, exactly once.
template <class T>
class [[nodiscard]] Task {
public:
  struct promise_type : sched::Frame {
    Task get_return_object() { return {this}; }
    /// Built in place: copying a sum that has only just been written stalls the processor.
    template <class Value = T>
    void return_value(Value&& value) {
      static_cast<T*>(result)->~T();
      ::new (result) T(std::forward<Value>(value));
      sched::activeFrame = caller;
    }
  };

  sched::Frame* frame;

  sched::Call<T> operator co_await() const { return *this; }
  operator sched::Call<T>() const { return {frame, T()}; }
};

using sched::Call;

template <class T>
Call<T> ready(std::type_identity_t<T> value) {
  return {nullptr, std::move(value)};
}

template <class R, class... Parameters, class... Arguments>
sched::Call<R> call(const Fn<R(Parameters...)>& function, Arguments&&... arguments) {
  if (function.suspends()) {
    return {function.task(std::forward<Arguments>(arguments)...).frame, R()};
  }
  return {nullptr, function(std::forward<Arguments>(arguments)...)};
}

template <class T>
sched::TailCall<T> tailCall(Task<T> task) {
  return {task};
}

template <class T>
sched::TailCall<T> tailCall(Call<T> call) {
  return {std::move(call)};
}

template <class R, class... Parameters, class... Arguments>
sched::TailCall<R> tailCall(const Fn<R(Parameters...)>& function, Arguments&&... arguments) {
  return {sigil::call(function, std::forward<Arguments>(arguments)...)};
}

/// Runs `task` from a plain function. No fiber outside it runs meanwhile.
template <class T>
T runToEnd(Task<T> task) {
  T value = T();
  sched::runAlone(task.frame, &value);
  return value;
}

int runProgram(int argc, char** argv, Task<Unit> (*entry)());

} // namespace sigil

namespace sigil::fiber {

enum class Scheduler : unsigned char { Fifo, Lifo, Random };

/// The policy of `runCooperative` when SIGIL_SCHEDULER is not set.
void setDefaultScheduler(Scheduler policy);

/// Switches to virtual time, keeping the current date, or back to what SIGIL_TIME says. No timer may be pending.
void useVirtualTime(bool on);

} // namespace sigil::fiber
