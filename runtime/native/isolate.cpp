#include "sigil/native/isolate.h"

#include "sigil/core/text.h"
#include "sigil/fiber/scheduler.h"

namespace sigil::sched {
namespace {

/// Runs the work as a fiber of its own, in its owner's turn. It is also the nursery of what the work forks, so that a
/// fault in a task stops here too; forks that outlive the work go on in the owner's nursery.
class Isolation final : public Group {
public:
  Isolation(Fiber& owner, Work& work, void* result, Site site)
      : Group(owner, nullptr, this), fiber_(site), work_(work), result_(result) {
    ++isolationCount;
    enrol(owner, fiber_);
    fiber_.order = owner.order;
    fiber_.marked = false; // Entering is not a suspension point.
    handOver(fiber_, Step::Start);
  }
  ~Isolation() { --isolationCount; }

  Frame* start(Fiber& member) override {
    member.marked = owner().marked;
    return work_.start(result_);
  }

  void ended(Fiber& member, Ending& ending) override {
    leaveFamily(member);
    if (ending.fault) {
      fail(ending);
    }
    workEnding = std::move(ending);
    if (failed()) {
      leave();
      return;
    }
    Group& nursery = owner().group->nursery();
    transferMembers(nursery);
    nursery.leave(); // For `member`; the owner keeps the nursery alive.
    handOver(owner(), Step::Proceed);
  }

  void fail(Ending& ending) override {
    if (ending.fault) {
      Group::fail(ending);
    } else {
      owner().group->nursery().fail(ending);
    }
  }

  using Group::failure;

  Ending workEnding;

private:
  Fiber fiber_;
  Work& work_;
  void* result_;
};

} // namespace

Routine runIsolated(Work work, void* (*storeResult)(void* sum),
                    void (*storeFault)(void* sum, const String& location, const String& message), Site site) {
  void* result = activeFrame->result;
  Isolation isolation(*current, work, storeResult(result), site);
  co_await isolation.join(site);
  if (const Fault* fault = isolation.failure().fault.get()) {
    storeFault(result, decodeUtf8(fault->site != nullptr ? fault->site : site), fault->message);
  } else if (!isolation.workEnding.normal()) {
    if (isolation.workEnding.cancelled) {
      cancelTree(isolation.owner());
    }
    co_await unwind(std::move(isolation.workEnding));
  }
}

} // namespace sigil::sched
