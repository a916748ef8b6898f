// The SIGIL_… environment variables. An empty one counts as unset; an unknown value ends the program with status 2.
#pragma once

#include "sigil/core/basics.h"

namespace sigil {

struct Settings {
  enum class Scheduler : std::uint8_t { AsBuilt, Fifo, Lifo, Random };
  enum class Progress : std::uint8_t { OnTerminal, Off, On };

  bool virtualTime = false;
  Scheduler scheduler = Scheduler::AsBuilt;
  Progress progress = Progress::OnTerminal;
  /// From the system's entropy unless SIGIL_SEED gives it.
  std::uint64_t seed = 0;
  const char* traceFile = nullptr;
};

/// Read on first use. Tests may change them.
Settings& settings();

} // namespace sigil
