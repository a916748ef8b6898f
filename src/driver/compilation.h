#pragma once

#include "check/program.h"
#include "driver/native_build.h"
#include "driver/options.h"
#include "modules/modules.h"

namespace sigilc::driver {

/// Takes some entry files through the phases. Each step says whether it succeeded, and needs the one before it.
class Compilation {
public:
  explicit Compilation(const Options& options) : options_(options) {}

  bool load(llvm::ArrayRef<std::string> paths);
  bool check();
  /// Reports an error unless the first entry file has a `main`.
  bool requireMain();
  std::optional<CppProgram> generate(emit::Entry entry);

  /// Prints the errors: as JSON on stdout if that was asked for, or else on stderr.
  void report() const;
  /// Prints them and ends the command.
  [[noreturn]] void refuse() const;

  bool hasMain() const { return entries().front()->main != nullptr; }
  /// In the order given to `load`.
  std::vector<const check::Module*> entries() const;
  /// The Sigil sources and project files that were read.
  std::vector<std::string> inputs() const;

  const Diagnostics& diagnostics() const { return diagnostics_; }
  const modules::Graph& graph() const { return *graph_; }
  check::Program& program() { return *program_; }

private:
  std::vector<std::string> findBridges(llvm::ArrayRef<std::string> names);

  const Options& options_;
  SourceManager sources_;
  Diagnostics diagnostics_{sources_};
  std::optional<modules::Graph> graph_;
  std::unique_ptr<check::Program> program_;
};

} // namespace sigilc::driver
