#include "sigil/fiber/region_watch.h"

#include "sigil/core/program.h"
#include "sigil/fiber/progress.h"
#include "sigil/fiber/trace.h"

namespace sigil::sched {
namespace {

bool progressOn = false;
bool traceOn = false;
/// The regions that are running, oldest first.
WatchLink watches;

const char* nameOf(ChildEnd end) {
  switch (end) {
  case ChildEnd::Success: return "Success";
  case ChildEnd::Failure: return "Failure";
  case ChildEnd::Aborted: return "Aborted";
  case ChildEnd::Raised: return "fail";
  case ChildEnd::Unfinished: break;
  }
  return "unfinished";
}

void stopWatching() {
  while (!watches.empty()) {
    static_cast<RegionWatch*>(watches.next)->close();
  }
  if (traceOn) {
    trace::close();
  }
}

} // namespace

RegionWatch::RegionWatch(const char* name, Int children, Int slots)
    : name_(name), counts_{children}, startedNs_(monotonicNs()), started_(now()), slots_(slots) {
  insertBefore(watches);
  if (traceOn) {
    traceId_ = trace::beginRegion(name, slots);
  }
}

RegionWatch::~RegionWatch() { close(); }

void RegionWatch::close() {
  if (traceOn) {
    const Int neverStarted = counts_.children - counts_.done - counts_.running;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      end(static_cast<Int>(slot), ChildEnd::Unfinished);
    }
    trace::region(traceId_, name_, started_, {counts_.children, counts_.failed, neverStarted});
  }
  if (progressOn && watches.next == this) {
    progress::finish(*this);
  }
  unlink();
}

void RegionWatch::wait(Int slot) { slots_[slot] = {traceOn ? now() : 0, waiting}; }

void RegionWatch::start(Int slot, Int child) {
  end(slot, ChildEnd::Unfinished);
  slots_[slot] = {traceOn ? now() : 0, child};
  ++counts_.running;
}

void RegionWatch::end(Int slot, ChildEnd how) {
  const Activity activity = std::exchange(slots_[slot], {});
  if (activity.child == waiting && traceOn) {
    trace::wait(traceId_, slot, activity.since);
  }
  if (activity.child < 0) {
    return;
  }
  --counts_.running;
  ++counts_.done;
  counts_.failed += how == ChildEnd::Failure || how == ChildEnd::Raised ? 1 : 0;
  if (traceOn) {
    trace::child(traceId_, slot, activity.since, activity.child, nameOf(how));
  }
}

void startWatching() {
  progressOn = progress::start();
  traceOn = trace::open();
  if (progressOn || traceOn) {
    atProgramEnd(stopWatching);
  }
}

std::unique_ptr<RegionWatch> watchRegion(const char* name, Int children, Int slots) {
  return progressOn || traceOn ? std::make_unique<RegionWatch>(name, children, slots) : nullptr;
}

Int showProgress(Int timeoutNs) {
  if (!progressOn || watches.empty()) {
    return timeoutNs;
  }
  const Int untilRedraw = progress::update(*static_cast<RegionWatch*>(watches.next));
  return timeoutNs < 0 ? untilRedraw : std::min(timeoutNs, untilRedraw);
}

} // namespace sigil::sched
