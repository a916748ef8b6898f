// §fiber.isolate
#pragma once

#include "sigil/fiber/work.h"

namespace sigil::sched {

/// Stores the result of `work` where `storeResult` says, or else calls `storeFault`.
Routine runIsolated(Work work, void* (*storeResult)(void* sum),
                    void (*storeFault)(void* sum, const String& location, const String& message), Site site);

} // namespace sigil::sched

namespace sigil::isolate {

/// The error is the fault's location and message.
template <class T>
Task<Result<T, Tuple<String, String>>> run(Fn<T()> work, Site site) {
  using Outcome = Result<T, Tuple<String, String>>;
  const auto storeFault = [](void* sum, const String& location, const String& message) {
    *static_cast<Outcome*>(sum) = Err<Tuple<String, String>>{{location, message}};
  };
  return {sched::runIsolated(sched::Work(std::move(work)), sched::storeUsual<Outcome, Ok<T>>, storeFault, site).frame};
}

} // namespace sigil::isolate
