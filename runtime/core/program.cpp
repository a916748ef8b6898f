#include "sigil/core/program.h"

#include "sigil/core/fault.h"
#include "sigil/core/output.h"
#include "sigil/core/settings.h"
#include "sigil/core/stack.h"
#include "sigil/core/text.h"

#include <csignal>
#include <cstdio>
#include <span>
#include <unistd.h>

namespace sigil {
namespace {

std::span<char*> arguments;

struct EndHook {
  void (*run)();
  EndHook* next;
};
EndHook* endHooks = nullptr;

/// Leaves alone a signal that our parent had us ignore, as nohup and background jobs do.
void handleUnlessIgnored(int signal, void (*handler)(int)) {
  if (std::signal(signal, handler) == SIG_IGN)
    std::signal(signal, SIG_IGN);
}

} // namespace

int runProgram(int argc, char** argv, void (*entry)()) {
  if (argc > 0)
    arguments = {argv + 1, argv + argc};
  settings();
  std::set_new_handler(outOfMemory);
  // Unlike SIG_IGN, a handler is not passed on to child processes.
  std::signal(SIGPIPE, [](int) {});
  std::signal(SIGXFSZ, [](int) {});
  // A parent may hand down any signal mask, but these signals are the runtime's own.
  sigset_t internalSignals;
  sigemptyset(&internalSignals);
  for (const int signal : {SIGALRM, SIGCHLD, SIGSEGV, SIGVTALRM})
    sigaddset(&internalSignals, signal);
  sigprocmask(SIG_UNBLOCK, &internalSignals, nullptr);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM})
    handleUnlessIgnored(signal, endBySignal);
  detail::runOnLargeStack(entry);
  flushOutput();
  detail::runEndHooks();
  return 0;
}

List<String> programArguments() {
  List<String> texts;
  for (const char* argument : arguments)
    texts.push(decodeUtf8(argument));
  return texts;
}

void atProgramEnd(void (*hook)()) { endHooks = create<EndHook>(hook, endHooks); }

void detail::runEndHooks() {
  static EndHook* next = nullptr; // The list itself stays, so that it is not reported as a leak.
  static bool started = false;
  if (!std::exchange(started, true))
    next = endHooks;
  while (next != nullptr)
    std::exchange(next, next->next)->run();
}

void exitProgram(int status) {
  setFaultThrower(nullptr);
  flushOutput();
  detail::runEndHooks();
  std::fflush(nullptr); // What bridges printed.
  _exit(status);
}

void endBySignal(int signal) {
  // Unblocked first, so that a second signal ends a flush that nobody reads.
  std::signal(signal, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  detail::runEndHooks();
  detail::flushOutputOrDrop();
  raise(signal);
  _exit(128 + signal);
}

} // namespace sigil
