// Blocking copies and moves of files and directories, safe on any thread. Each returns 0 or an errno value.
#pragma once

#include <optional>
#include <string>

namespace sigil::io {

struct CopyOptions {
  bool isRecursive = true;
  bool replacesFiles = true;
  bool keepsTimes = false;
  /// A link in the target that leads out of this directory fails with EACCES.
  std::optional<std::string> sandbox{};
};

/// Makes the target's parents, and merges into an existing directory. Links inside a directory are copied as links, and
/// what is created has the mode of its source.
int copyTree(const std::string& source, const std::string& target, const CopyOptions& options);

/// As `rename`. Across file systems, the target appears complete before the source is removed.
int movePath(const std::string& source, const std::string& target);

} // namespace sigil::io
