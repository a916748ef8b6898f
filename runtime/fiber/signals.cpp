#include "sigil/fiber/signals.h"

#include "sigil/core/program.h"
#include "sigil/fiber/family.h"
#include "sigil/fiber/outside.h"
#include "sigil/fiber/ticks.h"

#include <cerrno>
#include <csignal>
#include <poll.h>
#include <unistd.h>

namespace sigil::sched {

constinit std::atomic<bool> signalWaiting = false;
constinit std::atomic<Int> pendingCleanups = 0;

namespace {

constexpr unsigned graceSeconds = 1;

constinit std::atomic<int> caughtSignal = 0;
constinit std::atomic<EventLoop*> loopToInterrupt = nullptr;
Fiber* signalTarget = nullptr;

void onSignal(int signal) {
  if (caughtSignal.exchange(signal) != 0 || pendingCleanups == 0) {
    endBySignal(signal);
  }
  const int error = errno;
  std::signal(SIGALRM, [](int) { endIfSignalled(); });
  alarm(graceSeconds);
  signalWaiting = true;
  ++tickCount;
  if (EventLoop* loop = loopToInterrupt) {
    loop->interrupt();
  }
  errno = error;
}

} // namespace

void catchSignals() {
  for (const int signal : {SIGINT, SIGTERM}) {
    if (std::signal(signal, onSignal) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
}

Fiber* setSignalTarget(Fiber* fiber) { return std::exchange(signalTarget, fiber); }

void interruptOnSignal(EventLoop& loop) { loopToInterrupt = &loop; }

bool deliverSignal() {
  if (!interrupted() || signalTarget == nullptr) {
    return false;
  }
  signalWaiting = false;
  alarm(0);
  cancelTree(*signalTarget);
  return true;
}

void endIfSignalled() {
  if (const int signal = caughtSignal) {
    endBySignal(signal);
  }
}

void sleepUnlessInterrupted(Int timeoutNs) {
  constexpr Int nsPerSecond = 1'000'000'000;
  // Blocked from the check until the sleep has begun, so that a signal in between is not slept through.
  sigset_t signals;
  sigset_t before;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  if (!interrupted() || signalTarget == nullptr) {
    const timespec timeout{timeoutNs / nsPerSecond, timeoutNs % nsPerSecond};
    ppoll(nullptr, 0, timeoutNs < 0 ? nullptr : &timeout, &before);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

} // namespace sigil::sched
