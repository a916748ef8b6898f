// Faults that unwind. Plain C++ frames are left by an exception, and coroutine frames as for a failure.
#pragma once

#include "sigil/core/string.h"
#include "sigil/fiber/link.h"

#include <functional>
#include <memory>
#include <string>

namespace sigil::sched {

/// A fault that is unwinding. If the program ends meanwhile, it is printed then.
struct Fault : Link<struct FaultTag> {
  Fault(Site site, String message, const char* context);
  ~Fault() { unlink(); }

  Site site;
  String message;
  std::string context;
};

/// Lets faults unwind whenever a cleanup or an `isolate` could observe it.
void enableFaultUnwinding();

/// Takes the fault out of the exception that is being handled.
std::unique_ptr<Fault> takeThrownFault();

/// Passes on a fault that has unwound a run to the plain code that started the run.
[[noreturn]] void rethrowFault(std::unique_ptr<Fault> fault);

/// The number of live `isolate` calls.
extern Int isolationCount;
/// Whether a server's handler is running. It has no fiber.
extern bool isInHandler;

/// Calls a server's handler. If it faults, this prints the fault and returns false.
bool callIsolated(const std::function<void()>& handler);

} // namespace sigil::sched
