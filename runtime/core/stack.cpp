#include "sigil/core/stack.h"

#include "sigil/core/fault.h"
#include "sigil/core/machine.h"
#include "sigil/core/memory.h"

#include <algorithm>
#include <csignal>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fakeStack, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fakeStack, const void** oldBottom, std::size_t* oldSize);

/// Makes running out of memory our fault to report. Frames stay on the real stack, where there is room for them.
[[gnu::weak]] const char* __asan_default_options() {
  return "allocator_may_return_null=1:detect_stack_use_after_return=0";
}
}

namespace sigil::detail {
namespace {

constexpr std::size_t gigabyte = std::size_t{1} << 30;
constexpr std::size_t guardSize = hugePageSize;

struct Stack {
  char* bottom = nullptr;
  std::size_t size = 0;
};

Stack stack;
void (*stackEntry)() = nullptr;
ucontext_t caller;
struct sigaction earlierHandler;

std::size_t wantedSize() {
  std::size_t size = std::min(underSanitizer() ? 4 * gigabyte : 2 * gigabyte, machineMemory() / 2);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      size = std::min<std::size_t>(size, limit.rlim_cur / 3);
  return size;
}

Stack mapStack() {
  for (std::size_t wanted = wantedSize(); wanted >= 4 * guardSize; wanted /= 2) {
    const std::size_t size = wanted - wanted % hugePageSize;
    void* bottom = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bottom == MAP_FAILED)
      continue;
    mprotect(bottom, guardSize, PROT_NONE);
    // Only a deep recursion gets past the top, and it then takes far fewer page faults.
    madvise(bottom, size - hugePageSize, MADV_HUGEPAGE);
    return {static_cast<char*>(bottom), size};
  }
  outOfMemory();
}

void onBadAccess(int signal, siginfo_t* info, void* /*context*/) {
  const char* address = static_cast<char*>(info->si_addr);
  if (address >= stack.bottom && address < stack.bottom + guardSize)
    fatalFault(nullptr, "stack overflow: the recursion is too deep, or never ends");
  // Not ours: the access happens again, for a sanitizer or a core dump to explain.
  sigaction(signal, &earlierHandler, nullptr);
  if (info->si_code <= 0)
    raise(signal);
}

void catchOverflow() {
  // A sanitizer brings its own stack for handlers, and expects to find it there at the end.
  static char handlerStack[std::size_t{1} << 17];
  if (stack_t current{}; sigaltstack(nullptr, &current) == 0 && current.ss_flags == SS_DISABLE) {
    const stack_t alternate{.ss_sp = handlerStack, .ss_flags = 0, .ss_size = sizeof handlerStack};
    sigaltstack(&alternate, nullptr);
  }
  struct sigaction action{};
  action.sa_sigaction = onBadAccess;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlierHandler);
}

/// A null `fakeStack` tells the sanitizer that the stack is left for good.
void announceSwitch(void** fakeStack, const void* bottom, std::size_t size) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(fakeStack, bottom, size);
}

void confirmSwitch(void* fakeStack, const void** oldBottom, std::size_t* oldSize) {
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(fakeStack, oldBottom, oldSize);
}

void enter() {
  const void* oldBottom = nullptr;
  std::size_t oldSize = 0;
  confirmSwitch(nullptr, &oldBottom, &oldSize);
  withRoomToNest(std::exchange(stackEntry, nullptr));
  announceSwitch(nullptr, oldBottom, oldSize);
}

} // namespace

// A second thread would do too, but then malloc takes locks. AddressSanitizer prints a warning about swapcontext.
void runOnLargeStack(void (*entry)()) {
  if (stack.bottom == nullptr) {
    stack = mapStack();
    catchOverflow();
  }
  stackEntry = entry;
  static ucontext_t callee;
  static void* fakeStack = nullptr;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.bottom, .ss_flags = 0, .ss_size = stack.size};
  callee.uc_link = &caller;
  makecontext(&callee, enter, 0);
  getcontext(&caller);
  if (stackEntry != nullptr) {
    announceSwitch(&fakeStack, stack.bottom, stack.size);
    setcontext(&callee);
  }
  confirmSwitch(fakeStack, nullptr, nullptr);
}

} // namespace sigil::detail
