#include "sigil/fiber/faults.h"

#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/stalls.h"

namespace sigil::sched {

Int isolationCount = 0;
bool isInHandler = false;

namespace {

/// Oldest first.
Link<FaultTag> unwindingFaults;

struct FaultException {
  Fault* fault; ///< Owned by whoever catches it; an exception must be copyable.
};

bool isUnwindingObservable() {
  return isInHandler || (current != nullptr && (isolationCount > 0 || pendingCleanups > 0));
}

void printUnwindingFaults() {
  while (!unwindingFaults.empty()) {
    const auto& fault = static_cast<Fault&>(unwindingFaults.takeFirst());
    printFault(fault.site, fault.message, fault.context.c_str());
  }
}

} // namespace

Fault::Fault(Site site, String message, const char* context)
    : site(site), message(std::move(message)), context(context) {
  [[maybe_unused]] static const bool isRegistered = (atProgramEnd(printUnwindingFaults), true);
  insertBefore(unwindingFaults);
}

void enableFaultUnwinding() {
  setFaultThrower([](Site site, const String& message, const char* context) {
    if (isUnwindingObservable()) {
      throw FaultException{new Fault(site, message, context)};
    }
  });
}

std::unique_ptr<Fault> takeThrownFault() {
  try {
    throw;
  } catch (const FaultException& exception) {
    return std::unique_ptr<Fault>(exception.fault);
  } catch (...) {
    fatalFault(nullptr, "a C++ exception left a bridge function");
  }
}

void rethrowFault(std::unique_ptr<Fault> fault) {
  if (isUnwindingObservable()) {
    throw FaultException{fault.release()};
  }
  exitProgram(faultStatus);
}

bool callIsolated(const std::function<void()>& handler) {
  enableFaultUnwinding();
  beginBusyPeriod();
  isInHandler = true;
  std::unique_ptr<Fault> fault;
  try {
    handler();
  } catch (...) {
    fault = takeThrownFault();
  }
  isInHandler = false;
  endBusyPeriod();
  if (fault) {
    printFault(fault->site, fault->message, fault->context.c_str());
  }
  return !fault;
}

} // namespace sigil::sched
