#include "sigil/fiber/scheduler.h"

#include "sigil/fiber/operations.h"
#include "sigil/fiber/text.h"

#include <algorithm>

namespace sigil::sched {

Frame* activeFrame = nullptr;
Fiber* current = nullptr;
Run* currentRun = nullptr;
std::uint64_t currentRunId = 0;

namespace {

constexpr Int maxFrames = 10'000'000;
constexpr Int maxNestedFibers = 2'100'000;
/// A prime, so that fibers which take turns in step are all looked at.
constexpr Int resumesPerDepthCheck = 499'979;

Int resumesUntilDepthCheck = resumesPerDepthCheck;
Fiber* successor = nullptr;
Ending completion;

/// The reason of the unwind that is about to begin; a fiber that unwinds keeps its turn, so one is enough.
Ending& pendingEnding() {
  static Ending ending;
  return ending;
}

// Every promise is a Frame and nothing more, so all coroutines have this one layout.
std::coroutine_handle<Frame> handleOf(Frame* frame) { return std::coroutine_handle<Frame>::from_promise(*frame); }

/// The older fiber that cannot go on before `fiber` ends.
const Fiber* waiterOf(const Fiber& fiber) {
  if (fiber.extra && !fiber.extra->awaiters.empty() && fiberOf(fiber.extra->awaiters.next).order < fiber.order) {
    return &fiberOf(fiber.extra->awaiters.next);
  }
  return fiber.group != nullptr ? &fiber.group->owner() : nullptr;
}

/// Frames live on the heap, so endless recursion would only end with the machine's memory. Measuring the depth now and
/// then costs the calls themselves nothing. Returns how many resumes may pass before the next check.
[[gnu::noinline]] Int checkDepth() {
  Int frames = 0;
  Int fibers = 0;
  Site site = nullptr;
  for (const Fiber* fiber = current; fiber != nullptr; fiber = waiterOf(*fiber), ++fibers) {
    site = site != nullptr ? site : Site(fiber->forkSite);
    for (const Frame* frame = fiber == current ? activeFrame : fiber->top; frame != nullptr; frame = frame->caller) {
      ++frames;
    }
  }
  if (frames > maxFrames || fibers > maxNestedFibers) {
    fatalFault(site, "stack overflow: the recursion is too deep, or never ends");
  }
  return resumesPerDepthCheck * (1 + frames / (4 * resumesPerDepthCheck));
}

/// Returns whether its group has given the fiber something new to run.
inline bool finish(Fiber& fiber, Ending& ending) {
  fiber.top = nullptr;
  if (hasTicked()) [[unlikely]] {
    chargeLongTurn(fiber);
  }
  if (fiber.role == Role::Forked) {
    finishForked(fiber, ending);
    return false;
  }
  fiber.group->ended(fiber, ending);
  return activeFrame != nullptr;
}

/// Destroys frames down to the innermost catcher and makes that active, or else finishes the fiber.
bool leaveFrames(Fiber& fiber, Ending ending) {
  Catcher* catcher = fiber.extra ? fiber.extra->catcher : nullptr;
  Frame* const stop = catcher != nullptr ? catcher->frame : nullptr;
  for (Frame* frame = fiber.top; frame != stop;) {
    handleOf(std::exchange(frame, frame->caller)).destroy();
  }
  if (catcher == nullptr) {
    return finish(fiber, ending);
  }
  catcher->ending = std::move(ending);
  activeFrame = stop;
  return true;
}

bool start(Fiber& fiber) {
  void* closure = std::exchange(fiber.closure, nullptr);
  if (fiber.marked) [[unlikely]] {
    if (closure != nullptr) {
      const Work unused(closure, *fiber.type);
    }
    return leaveFrames(fiber, Ending::cancellation());
  }
  activeFrame = closure != nullptr ? fiber.type->start(closure, fiber.slot) : fiber.group->start(fiber);
  return true;
}

Ending closedEnding(Site site) { return Ending::failure(message("the channel used at ", site, " is closed")); }

[[gnu::noinline]] bool beginUnwinding(Fiber& fiber) {
  if (fiber.step == Step::Unwind) {
    return leaveFrames(fiber, std::move(pendingEnding()));
  }
  if (fiber.step == Step::FailClosed && !fiber.marked) {
    return leaveFrames(fiber, closedEnding(fiber.waitSite));
  }
  cancelTree(fiber);
  return leaveFrames(fiber, Ending::cancellation());
}

/// Does what the fiber's step says and sets the active frame. False if that ended the fiber.
[[gnu::always_inline]] inline bool prepare(Fiber& fiber) {
  if (detail::likely(fiber.step <= Step::Point && !fiber.marked) || fiber.step == Step::Proceed) [[likely]] {
    activeFrame = fiber.top;
    return true;
  }
  return fiber.step == Step::Start ? start(fiber) : beginUnwinding(fiber);
}

/// Where indirect branches are predicted without history, as under the Spectre defences of many virtual machines,
/// a call that alternates between two coroutines always misses. So the last two each get a call of their own.
[[gnu::always_inline]] inline void resume(Frame* frame) {
  static void* firstCode = nullptr;
  static void* secondCode = nullptr;
  if (--resumesUntilDepthCheck == 0) [[unlikely]] {
    resumesUntilDepthCheck = checkDepth();
  }
  const std::coroutine_handle<Frame> handle = handleOf(frame);
  void* const code = *static_cast<void**>(handle.address());
  if (code == secondCode) [[likely]] {
    handle.resume();
    asm volatile("# second call"); // Keeps the compiler from merging the two.
  } else {
    if (code != firstCode) {
      firstCode = std::exchange(secondCode, code);
    }
    handle.resume();
    asm volatile("# first call");
  }
}

/// Until the fiber parks, begins to unwind or ends.
[[gnu::always_inline]] inline void runTurn(Fiber& fiber) {
  current = &fiber;
  if (!prepare(fiber)) {
    return;
  }
  do {
    fiber.step = Step::Running;
    while (activeFrame != nullptr) {
      resume(activeFrame);
    }
  } while (fiber.step == Step::Running &&
           ((fiber.role == Role::Slot && fiber.group->renew(fiber)) || finish(fiber, completion)));
}

[[gnu::noinline]] void runSuccessors() {
  while (successor != nullptr) {
    runTurn(*std::exchange(successor, nullptr));
  }
}

/// Gives `run` one turn, and more for as long as no other run wants one. Everything runs in this loop.
[[gnu::noinline]] void giveTurns(Run& run) {
  RunLink& waiting = run.turnOrder();
  currentRun = &run;
  currentRunId = run.id();
  while (detail::likely(run.hasReady())) {
    runTurn(run.dequeue());
    if (successor != nullptr) [[unlikely]] {
      runSuccessors();
    }
    current = nullptr;
    countTurn();
    if (detail::unlikely(!waiting.empty()) && run.hasReady()) {
      run.insertBefore(waiting);
      return;
    }
  }
  run.rest();
}

/// Starts to unwind the running fiber from `frame`, for the fault that is being handled.
void unwindThrownFault(Frame* frame) {
  activeFrame = frame;
  static_cast<void>(unwind(Ending::faulted(takeThrownFault())));
}

/// A fault arrives here from work that never suspends, or from a coroutine that was compiled without exceptions. The
/// locals of such a coroutine are in an unknown state, so its frame is skipped; the program is about to end.
void giveTurnsCatchingFaults(Run& run) {
  while (true) {
    try {
      if (successor != nullptr) {
        runSuccessors();
        current = nullptr;
      }
      giveTurns(run);
      return;
    } catch (...) {
      unwindThrownFault(activeFrame != nullptr ? activeFrame->caller : nullptr);
    }
  }
}

void yieldInPoint(Fiber& self) {
  suspend(self, Step::Point);
  currentRun->enqueueOwn(self);
}

} // namespace

void Frame::unhandled_exception() const noexcept { unwindThrownFault(caller); }

void drive(Run& root) {
  const bool wasInHandler = std::exchange(isInHandler, false);
  Fiber* const outerFiber = std::exchange(current, nullptr);
  Fiber* const outerSuccessor = std::exchange(successor, nullptr);
  Frame* const outerFrame = std::exchange(activeFrame, nullptr);
  Run* const outerRun = currentRun;
  RunLink& waiting = root.turnOrder();
  while (root.live() > 0) {
    if (waiting.empty()) {
      idle(root);
      continue;
    }
    auto& run = static_cast<Run&>(*waiting.next);
    run.unlink();
    giveTurnsCatchingFaults(run);
  }
  isInHandler = wasInHandler;
  current = outerFiber;
  successor = outerSuccessor;
  activeFrame = outerFrame;
  currentRun = outerRun;
  currentRunId = outerFiber != nullptr ? outerRun->id() : 0;
}

void replaceActiveFrame(Frame* callee) {
  Frame* const replaced = std::exchange(activeFrame, callee);
  callee->caller = replaced->caller;
  callee->result = replaced->result;
  handleOf(replaced).destroy();
}

void handOver(Fiber& fiber, Step next) {
  fiber.parked = Parked::No;
  fiber.step = next;
  successor = &fiber;
}

Pause unwind(Ending ending) {
  pendingEnding() = std::move(ending);
  suspend(*current, Step::Unwind);
  successor = current;
  return {};
}

Pause raise(String message) { return unwind(Ending::failure(std::move(message))); }

Pause cancelSelf() {
  cancelTree(*current);
  return unwind(Ending::cancellation());
}

void failClosed(Site site) { static_cast<void>(unwind(closedEnding(site))); }

bool unwindIfMarked(Fiber& self) {
  deliverSignal();
  chargeLongTurn(self);
  if (self.marked) {
    static_cast<void>(unwind(Ending::cancellation()));
  }
  return self.marked;
}

Pause yield() {
  runInPoint<yieldInPoint>();
  return {};
}

void Work::drop() {
  // Releasing a closure does not depend on its signature.
  Fn<Unit()> function;
  __builtin_memcpy(static_cast<void*>(&function), static_cast<void*>(&closure_), sizeof closure_);
}

} // namespace sigil::sched
