#pragma once

#include "sigil/fiber/stalls.h"
#include "sigil/io/handles.h"

namespace sigil::io {

/// A timer for timeouts: it does not count the time in which the program could not poll.
class Deadline : Pinned {
public:
  /// `onExpired` may destroy this object.
  explicit Deadline(std::function<void()> onExpired) : onExpired_(std::move(onExpired)) {}

  void start(Int durationMs);
  void stop() { timer_.stop(); }

private:
  void arm(Int nowNs, Int delayMs);
  void onTimer();

  std::function<void()> onExpired_;
  Timer timer_{[this] { onTimer(); }};
  sched::StallAllowance allowance_;
  Int durationMs_ = 0;
  Int deadlineNs_ = 0;
};

} // namespace sigil::io
