// From the checker's typed tree to the IR: reachable code only, one copy for each list of type arguments.
#pragma once

#include "base/diagnostics.h"
#include "check/program.h"
#include "ir/ir.h"

namespace sigilc::ir {

enum class Entry : std::uint8_t {
  Main,
  Tests,
  Library, // Every function of the entry modules that is not generic.
};

/// Null after an error.
std::unique_ptr<Program> lower(const check::Program& checked, Entry entry, const SourceManager& sources,
                               Diagnostics& diagnostics);

} // namespace sigilc::ir
