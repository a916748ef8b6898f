#include "sigil/fiber/ticks.h"

#include <csignal>
#include <ctime>
#include <unistd.h>
#include <utility>

namespace sigil::sched {

constinit std::atomic<int> tickCount = 0;

void startTicks() {
  static bool isStarted = false;
  if (std::exchange(isStarted, true)) {
    return;
  }
  struct sigaction action{};
  action.sa_handler = [](int) { ++tickCount; };
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  sigaction(SIGVTALRM, &action, nullptr);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGVTALRM;
  event._sigev_un._tid = gettid();
  // The kernel rounds this up to its own tick, of 1 to 10 ms.
  constexpr timespec period{0, 1'000'000};
  constexpr itimerspec schedule{period, period};
  if (timer_t timer{}; timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0) {
    timer_settime(timer, 0, &schedule, nullptr);
  }
}

} // namespace sigil::sched
