// How an event loop plugs into the scheduler, and how a fiber waits for it. The scheduler itself links no I/O library.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::sched {

struct Fiber;

class EventLoop {
public:
  /// Runs the callbacks that are due, first blocking until there is one or `timeoutNs` has passed (-1: no limit).
  /// It may return early. It is called whenever no fiber can run, and with 0 every few hundred turns.
  virtual void poll(Int timeoutNs) = 0;
  /// Makes the current or next `poll` return. Called from a signal handler.
  virtual void interrupt() = 0;
  /// Whether a callback may still come, even though no fiber waits for I/O: a listening server, say.
  virtual bool alive() = 0;

protected:
  ~EventLoop() = default;
};

void installEventLoop(EventLoop& loop);

/// Whether blocking the thread would hold nobody up: no other fiber is ready or waits outside, and no timer is set.
bool alone();

/// A suspension point that waits for something outside the run. Derive an awaiter from it and add `await_resume`.
///
/// A marked fiber unwinds before `start`. After `start`, the fiber stays parked, and the awaiter alive at its address,
/// until `complete` is called, exactly once and even after `cancel`. A fiber that was marked meanwhile then unwinds,
/// which destroys the awaiter without `await_resume`.
class OutsideWait {
public:
  enum class Source : unsigned char {
    RealIo, ///< Holds virtual time still while it is pending.
    Program ///< Another part of the program, or a callback that may never come, ends it.
  };

  explicit OutsideWait(Source source = Source::RealIo) : source_(source) {}

  static bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> /*caller*/) { park(); }

  /// Parks the running fiber, which has already entered the suspension point, and calls `start`.
  void parkInPoint();

  /// Wakes the fiber; it runs later. May be called from `start`, and then the fiber goes on without losing its turn.
  void complete();
  /// As `complete`, for a value that must not be lost: a marked fiber takes it, and unwinds at its next point.
  void deliver();

  /// The fiber's place in the user's code, for the message of a wait that can never end.
  virtual Site site() const { return nullptr; }
  virtual void start() = 0;
  /// The fiber was cancelled: give up the operation, and call `complete` now or once that is done. At most once.
  virtual void cancel() = 0;

protected:
  OutsideWait(const OutsideWait&) = default;
  OutsideWait& operator=(const OutsideWait&) = default;
  ~OutsideWait() = default;

private:
  void park();
  void finish(bool delivered);

  Fiber* fiber_ = nullptr;
  Source source_;
  bool starting_ = false;
};

} // namespace sigil::sched
