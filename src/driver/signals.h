#pragma once

#include <csignal>

namespace sigilc::driver {

/// The signals that ask sigilc to stop, less those that it was started ignoring.
sigset_t stopSignals();

/// Holds signals back while it lives, so that Ctrl-C takes effect only after cleaning up.
class HeldSignals {
public:
  explicit HeldSignals(const sigset_t& signals = stopSignals()) { pthread_sigmask(SIG_BLOCK, &signals, &previous_); }
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  const sigset_t& previous() const { return previous_; }

private:
  sigset_t previous_{};
};

} // namespace sigilc::driver
