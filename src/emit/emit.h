// The back end: from a checked program to C++.
#pragma once

#include "ir/lower/lower.h"

#include <optional>

namespace sigilc::emit {

using ir::Entry;

struct Options {
  Entry entry = Entry::Main;
  /// Writes `#line`, so that debuggers show the Sigil source.
  bool lineDirectives = false;
  /// Runs the passes that only add speed.
  bool optimize = true;
  /// "fifo", "lifo" or "random"; empty for the default.
  std::string scheduler;
  /// A large program is split into at most this many translation units.
  unsigned maxUnits = 1;
};

struct File {
  std::string name;
  std::string text;
};

struct Output {
  std::vector<File> units;
  /// They belong beside the units.
  std::vector<File> headers;
  std::vector<std::string> nativeModules;
  std::vector<std::string> bridges;
};

std::optional<Output> compile(const check::Program& checked, const Options& options, const SourceManager& sources,
                              Diagnostics& diagnostics);

} // namespace sigilc::emit
