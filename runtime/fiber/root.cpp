// Where plain code enters the scheduler: the program's `main`, and pure functions that run fibers inside themselves.
#include "sigil/core/program.h"
#include "sigil/fiber/region_watch.h"
#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/text.h"

#include <cinttypes>
#include <cstdio>

namespace sigil::sched {
namespace {

/// Stands for the plain code that waits for a root run.
struct Host {
  Host() { fiber.slot = current; }

  Fiber fiber{nullptr};
  RunLink turnOrder;
};

class RootRun final : private Host, public Run {
public:
  RootRun(Frame* (*entry)(void*), void* argument, void* result)
      : Run(Host::fiber, Host::turnOrder, fiber::Scheduler::Fifo, nullptr), entry_(entry), argument_(argument),
        result_(result) {}

  Frame* start(Fiber& /*member*/) override { return directResult(entry_(argument_), result_); }

  using Run::failure;

private:
  Frame* (*entry_)(void*);
  void* argument_;
  void* result_;
};

void describeRegions(char* text, std::size_t capacity) {
  constexpr int mostShown = 4;
  std::size_t length = 0;
  int shown = 0;
  for (const Fiber* fiber = current; fiber != nullptr && !fiber->finished(); fiber = getEnclosingFiber(*fiber)) {
    const std::optional<RegionChild> child = fiber->group != nullptr ? fiber->group->regionChild(*fiber) : std::nullopt;
    if (child) {
      length += std::snprintf(text + length, capacity - length, " (in region %s, child %" PRId64 ")", child->region,
                              child->index);
      if (length >= capacity || ++shown == mostShown) {
        return;
      }
    }
  }
}

Task<Unit> (*programEntry)() = nullptr;

void runMain() {
  startWatching();
  catchSignals();
  setFaultContext(describeRegions);
  enableFaultUnwinding();
  Unit result;
  RootRun root([](void*) { return programEntry().frame; }, nullptr, &result);
  setSignalTarget(&root.main());
  drive(root);
  setSignalTarget(nullptr);
  if (root.failed() && !root.failure().fault) {
    writeError(message(root.failure().message, "\n"));
  }
  endIfSignalled();
  if (root.failed()) {
    exitProgram(root.failure().fault ? faultStatus : 1);
  }
}

} // namespace

void runAlone(Frame* frame, void* result) {
  setFaultContext(describeRegions);
  enableFaultUnwinding();
  RootRun root([](void* first) { return static_cast<Frame*>(first); }, frame, result);
  Fiber* const target = setSignalTarget(nullptr);
  drive(root);
  setSignalTarget(target);
  if (root.failure().fault) {
    rethrowFault(std::move(root.failure().fault));
  }
  // The types rule this out, except for a failure in `Async` code, which a run function always turns into `Fail`.
  if (root.failed()) {
    fault(nullptr, root.failure().message);
  }
}

} // namespace sigil::sched

int sigil::runProgram(int argc, char** argv, Task<Unit> (*entry)()) {
  sched::programEntry = entry;
  return runProgram(argc, argv, sched::runMain);
}
