#pragma once

#include "modules/modules.h"

namespace sigilc::modules {

/// Reads sources from disk, or from the overlay that stands in for it.
class Files {
public:
  explicit Files(const std::map<std::string, std::string>& overlay);

  /// `path` is absolute in all of these.
  bool exists(const std::string& path) const;
  /// Reports why it cannot, at `where`, calling the file `shownPath`.
  std::optional<std::string> read(const std::string& path, llvm::StringRef shownPath, Range where,
                                  Diagnostics& diagnostics) const;

private:
  std::map<std::string, llvm::StringRef> overlay_;
};

/// Absolute, with links resolved if the file exists, so that each file has one name.
std::string absolutePath(const llvm::Twine& path);
/// The part of `path` below `directory`, or empty when it lies elsewhere.
llvm::StringRef pathBelow(llvm::StringRef directory, llvm::StringRef path);
/// Relative to the working directory when it lies below it.
std::string shortPath(llvm::StringRef path);

} // namespace sigilc::modules
