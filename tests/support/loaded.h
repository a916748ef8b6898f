#pragma once

#include "modules/modules.h"
#include "support/triggered.h"

#include <llvm/Support/raw_ostream.h>

namespace sigilc::testing {

/// Modules loaded from memory, with the real library. Paths are below a folder that does not exist.
struct Loaded {
  using Files = std::map<std::string, std::string>;
  static constexpr const char* folder = "/sigilc-test/";
  static constexpr const char* library = SIGIL_SOURCE_DIR "/runtime/stdlib";

  Loaded(const Files& files, const std::string& entry, const std::string& env = "") {
    modules::Options options{.stdlibDir = library, .env = env, .overlay = {}};
    for (const auto& [path, text] : files) {
      options.overlay[folder + path] = text;
    }
    graph = modules::load(folder + entry, options, sources, diagnostics);
  }

  /// Files on disk instead.
  explicit Loaded(llvm::ArrayRef<std::string> entries) {
    graph = modules::load(entries, {.stdlibDir = library, .env = "", .overlay = {}}, sources, diagnostics);
  }

  /// The codes of the errors, joined by spaces.
  std::string codes() const {
    std::string text;
    for (const Diagnostic& error : diagnostics.all()) {
      text += (text.empty() ? "" : " ") + infoOf(error.code).id.str();
    }
    return text;
  }

  std::string report() const {
    std::string text;
    llvm::raw_string_ostream out(text);
    diagnostics.print(out, false);
    return text;
  }

  SourceManager sources;
  NotedDiagnostics diagnostics{sources};
  std::optional<modules::Graph> graph;
};

} // namespace sigilc::testing
