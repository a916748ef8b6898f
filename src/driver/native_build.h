#pragma once

#include "driver/options.h"
#include "emit/emit.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>
#include <vector>

namespace sigilc::driver {

struct CppProgram {
  emit::Output generated;
  std::vector<std::string> bridgeSources;
};

struct Executable {
  std::string contents;
  std::optional<std::string> cachedPath;
  /// The files that its bridges include, other than the system's and sigilc's. Empty without bridges.
  std::vector<std::string> bridgeInputs;

  /// A path to run: the cache's copy, or else one in memory that lasts as long as this process.
  std::string runnablePath() const;
};

/// Compiles and links whatever the cache does not hold, side by side. Throws Failure.
std::vector<Executable> buildExecutables(llvm::ArrayRef<CppProgram> programs, const ToolchainOptions& options);

} // namespace sigilc::driver
