// Seeing a batch: SIGIL_PROGRESS and SIGIL_TRACE. With both off a region has no watch, and pays one test per child.
#pragma once

#include "sigil/fiber/link.h"
#include "sigil/fiber/timers.h"

#include <memory>
#include <vector>

namespace sigil::sched {

enum class ChildEnd : unsigned char { Success, Failure, Aborted, Raised, Unfinished };

using WatchLink = Link<struct WatchTag>;

class RegionWatch : public WatchLink {
public:
  RegionWatch(const char* name, Int children, Int slots);
  ~RegionWatch();

  void wait(Int slot);
  void start(Int slot, Int child);
  /// Ends the slot's wait or child, if it has one.
  void end(Int slot, ChildEnd how);
  /// Ends whatever is still going on, and traces the region itself.
  void close();

  struct Counts {
    Int children;
    Int done = 0;
    Int running = 0;
    Int failed = 0;
  };

  const char* name() const { return name_; }
  const Counts& counts() const { return counts_; }
  /// By the system's clock, even when time is virtual.
  Int startedNs() const { return startedNs_; }

private:
  static constexpr Int idle = -1;
  static constexpr Int waiting = -2;

  struct Activity {
    Moment since = 0;
    Int child = idle;
  };

  const char* name_;
  Counts counts_;
  Int startedNs_;
  Moment started_;
  Int traceId_ = 0;
  std::vector<Activity> slots_;
};

/// Reads the settings, and opens the trace file.
void startWatching();
std::unique_ptr<RegionWatch> watchRegion(const char* name, Int children, Int slots);

/// Redraws the progress line if that is due. Returns `timeoutNs` (-1: no limit), or less if the next redraw is sooner.
Int showProgress(Int timeoutNs);

} // namespace sigil::sched
