#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace sigilc::driver {

/// The files that ship with sigilc, found relative to the executable so that the tree can be moved.
struct Installation {
  std::string includeFolder;
  std::string libraryFolder;
  std::string stdlibFolder;

  /// Throws Failure if the tree is incomplete.
  static const Installation& get();

  /// What generated C++ needs from any compiler.
  std::vector<std::string> compileFlags() const;
  /// Whether a program that uses these native modules goes on after a fault, and so must be built with exceptions.
  bool catchesFaults(llvm::ArrayRef<std::string> nativeModules) const;
  /// The libraries for a program that uses these native modules.
  std::vector<std::string> linkFlags(llvm::ArrayRef<std::string> nativeModules) const;
  std::vector<std::string> allNativeModules() const;
};

} // namespace sigilc::driver
