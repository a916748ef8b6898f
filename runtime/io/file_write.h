// Blocking writes of whole files, safe on any thread. Each returns 0 or an errno value.
#pragma once

#include "sigil/io/handles.h"

#include <sys/types.h>

#include <filesystem>
#include <optional>

namespace sigil::io {

struct FileContent {
  /// Writes everything to a descriptor. It may be called again with another.
  std::function<int(int fd)> writeTo;
  size_t size = 0;
  /// Of a file that does not exist yet; otherwise the umask decides.
  std::optional<mode_t> newFileMode{};
};

enum class WriteMode { Replace, Append };

/// Replaces a regular file atomically and durably, through any links, and keeps its owner and permissions. A device is
/// written in place. A pipe, a terminal or an open descriptor such as /dev/stdout could block a thread for ever, so it
/// is only opened, and handed back in `stream`. EAGAIN means that a named pipe has no reader yet.
int writeFile(const std::filesystem::path& path, const FileContent& content, WriteMode mode, Descriptor& stream);

/// Waits whenever `fd` is not ready.
int writeAll(int fd, std::string_view bytes);

/// Makes the entries of the directory that contains `path` durable.
int syncParentDirectory(const std::filesystem::path& path);

} // namespace sigil::io
