#pragma once

// Blocking file operations, safe on any thread. Each returns 0 or an errno value.

#include "sigil/io/bytes.h"
#include "sigil/io/handles.h"

#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <string>
#include <string_view>
#include <vector>

namespace sigil::io {

/// For the result of a system call.
inline int errnoUnless(int status) { return status == 0 ? 0 : errno; }

/// Does not wait for the other end of a named pipe.
int openFile(const std::string& path, int flags, Descriptor& file, struct stat& status);
bool mayBlock(const Descriptor& file, const struct stat& status);

/// A pipe or a terminal could hold a thread for ever, so it is only opened, and handed back in `stream`.
int readFile(const std::string& path, Sink& sink, Descriptor& stream, const std::atomic<bool>& cancelled);

/// Reads once. `ended` tells the end of the file from EAGAIN, which is not an error here.
int readSome(int fd, Sink& sink, bool& ended);
/// Writes as much as fits without waiting, and drops that from `bytes`.
int writeSome(int fd, std::string_view& bytes);

int listDirectory(const std::string& path, std::vector<std::string>& names);
int makeDirectories(const std::string& path);
/// `base` is a sandbox, which the new directory must not leave, or empty for the system's temporary directory.
int makeTempDirectory(const std::string& base, const std::string& prefix, std::string& made);
std::string withoutTrailingSlashes(const std::string& path);
/// False for the root, and for a last component of "." or "..".
bool isRemovableName(const std::string& path);
int removeTree(const std::string& path);

} // namespace sigil::io
