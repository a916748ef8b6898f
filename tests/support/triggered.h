// Records which diagnostics the tests bring about, for the test `diagnostic_coverage`.
#pragma once

#include "base/diagnostics.h"

#include <cstdlib>
#include <fstream>

namespace sigilc::testing {

/// Takes errors as sigilc prints them. CTest names a file for each test; without one, nothing is kept.
inline void noteTriggered(const std::string& errors) {
  if (const char* path = std::getenv("SIGIL_TRIGGERED_LOG")) {
    static std::ofstream log(path);
    log << errors << std::flush;
  }
}

/// How a printed error names its code.
inline std::string labelOf(const CodeInfo& code) { return "error[" + code.id.str() + "]"; }

/// Notes its errors when it dies.
struct NotedDiagnostics : Diagnostics {
  using Diagnostics::Diagnostics;
  NotedDiagnostics(const NotedDiagnostics&) = delete;
  NotedDiagnostics& operator=(const NotedDiagnostics&) = delete;

  ~NotedDiagnostics() {
    for (const Diagnostic& error : all()) {
      noteTriggered(labelOf(infoOf(error.code)) + '\n');
    }
  }
};

} // namespace sigilc::testing
