#pragma once

#include "sigil/fiber/timers.h"
#include "sigil/fiber/work.h"

#include <algorithm>
#include <vector>

namespace sigil::sched {

/// Allows at most `limit` starts in any span of `spanMs`.
class RateWindow {
public:
  RateWindow(Int limit, Int spanMs) : limit_(limit), spanMs_(spanMs) {}

  /// When a start that queues now, behind those that wait, is due.
  Moment estimateNextStart() const { return getEarliestStart(startCount_ + std::min(waiterCount_, limit_ - 1)); }

  /// Counts a start now, if the window allows one.
  bool tryStart();
  /// Waits until `due`, and then for as long as the window requires, and counts a start.
  Routine waitForStart(Moment due);

private:
  /// The time before which start number `index` would exceed the limit.
  Moment getEarliestStart(Int index) const {
    return index < limit_ ? 0 : later(recentStarts_[index % limit_], spanMs_);
  }

  Int limit_;
  Int spanMs_;
  Int startCount_ = 0;
  Int waiterCount_ = 0;
  std::vector<Moment> recentStarts_; ///< A ring of the last `limit_` start times.
};

} // namespace sigil::sched
