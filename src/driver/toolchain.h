#pragma once

#include "driver/cache.h"
#include "driver/options.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace sigilc::driver {

/// The C++ compiler, and the command lines to give it.
class Toolchain {
public:
  using Words = std::vector<std::string>;

  /// Throws Failure if there is no such compiler.
  explicit Toolchain(const ToolchainOptions& options);

  const std::string& name() const { return compiler_.front(); }
  /// Changes with the compiler, its flags, and the runtime's headers and libraries.
  CacheKey identity() const;
  /// Whether the user's flags name libraries, which can change unseen by `identity`.
  bool linksUserLibraries() const;
  /// Whether the user's flags or environment give the executable a run path.
  bool setsRunPath() const;
  /// Throws Failure if the compiler is too old. Such a compiler fails every build, so only a failed build calls this.
  void checkVersion() const;

  // `folder` holds the generated files.
  Words compileUnit(const std::string& folder, const std::string& source, const std::string& object,
                    bool usesExceptions) const;
  Words compileBridge(const std::string& folder, const std::string& source, const std::string& object) const;
  Words preprocessBridge(const std::string& folder, const std::string& source, const std::string& output) const;
  Words link(llvm::ArrayRef<std::string> objects, llvm::ArrayRef<std::string> nativeModules,
             const std::string& executable) const;

private:
  Words compile(const std::string& folder, const Words& ending) const;

  ToolchainOptions options_;
  Words compiler_;
  Words linker_;
};

} // namespace sigilc::driver
