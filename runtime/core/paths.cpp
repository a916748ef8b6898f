#include "sigil/core/paths.h"

#include <cstdlib>

namespace sigil {

namespace fs = std::filesystem;

fs::path followLinks(fs::path path) {
  constexpr int maxLinkCount = 40; // As in the kernel, which reports the loop.
  for (int linkCount = 0; linkCount < maxLinkCount; ++linkCount) {
    std::error_code error;
    const fs::path target = fs::read_symlink(path, error);
    if (error || findOwnDescriptor(path))
      break;
    path = path.parent_path() / target;
  }
  return path;
}

std::optional<int> findOwnDescriptor(const fs::path& path) {
  const std::string name = path.filename();
  std::error_code error;
  if (name.empty() || name.find_first_not_of("0123456789") != std::string::npos ||
      !fs::equivalent(path.parent_path(), "/proc/self/fd", error))
    return std::nullopt;
  return std::atoi(name.c_str());
}

fs::path resolveLinks(const fs::path& path) {
  std::error_code error;
  const fs::path target = followLinks(fs::absolute(path, error));
  const fs::path resolved = fs::weakly_canonical(target, error);
  return error ? target.lexically_normal() : resolved;
}

bool isWithin(const fs::path& path, const fs::path& directory) {
  const fs::path relative = path.lexically_relative(directory);
  return !relative.empty() && *relative.begin() != "..";
}

} // namespace sigil
