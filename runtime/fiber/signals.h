// SIGINT and SIGTERM cancel the program's `main`, so that its cleanups run before it ends.
#pragma once

#include "sigil/core/basics.h"

#include <atomic>

namespace sigil::sched {

class EventLoop;
struct Fiber;

/// A signal has come that has not yet been turned into a cancellation.
extern std::atomic<bool> signalWaiting;
extern std::atomic<Int> pendingCleanups;

inline bool interrupted() { return signalWaiting.load(std::memory_order_relaxed); }

/// While none of these exists, a signal ends the program at once.
struct PendingCleanup {
  PendingCleanup() { add(1); }
  PendingCleanup(const PendingCleanup&) = delete;
  PendingCleanup& operator=(const PendingCleanup&) = delete;
  ~PendingCleanup() { add(-1); }

  /// Only the program's thread writes, so this needs no locked instruction.
  static void add(Int change) {
    pendingCleanups.store(pendingCleanups.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
  }
};

void catchSignals();
/// Sets the fiber that a signal cancels, and returns the one before. Null makes signals wait.
Fiber* setSignalTarget(Fiber* fiber);
void interruptOnSignal(EventLoop& loop);

/// Turns a waiting signal into a cancellation, and says whether it did.
bool deliverSignal();
/// Ends the program by the signal that has come, if one has.
void endIfSignalled();

/// -1 is no limit.
void sleepUnlessInterrupted(Int timeoutNs);

} // namespace sigil::sched
