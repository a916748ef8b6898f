#include "driver/signals.h"

#include <initializer_list>

namespace sigilc::driver {

sigset_t stopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (int signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXFSZ}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN)
      sigaddset(&signals, signal);
  }
  return signals;
}

} // namespace sigilc::driver
