#pragma once

#include "check/program.h"
#include "modules/modules.h"

namespace sigilc::check {

struct Options {
  /// The program will run, so a project with a topology must have selected an environment.
  bool needsEnvironment = false;
  /// Also prove the library's own contracts, which a compilation otherwise trusts.
  bool proveLibrary = false;
};

/// Checks every module of the graph. On any error it reports all that it finds and gives null.
std::unique_ptr<Program> checkProgram(const modules::Graph& graph, SourceManager& sources, Diagnostics& diagnostics,
                                      const Options& options = {});

} // namespace sigilc::check
