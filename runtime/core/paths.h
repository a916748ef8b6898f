// Where a path leads once its symbolic links are followed.
#pragma once

#include <filesystem>
#include <optional>

namespace sigil {

/// Follows the links in the last component as `open` does, to a file that need not exist. Stops at an open descriptor.
std::filesystem::path followLinks(std::filesystem::path path);

/// The descriptor of this process that `path` names, as /dev/fd/1 does.
std::optional<int> findOwnDescriptor(const std::filesystem::path& path);

/// The absolute path without links, as far as it exists.
std::filesystem::path resolveLinks(const std::filesystem::path& path);

/// Whether `path` is `directory` or below it. Compares their components only.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& directory);

} // namespace sigil
