#include "sigil/io/file_ops.h"

#include "sigil/core/paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>

namespace sigil::io {

namespace fs = std::filesystem;

int openFile(const std::string& path, int flags, Descriptor& file, struct stat& status) {
  file = Descriptor(::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666));
  return file && ::fstat(file.get(), &status) == 0 ? 0 : errno;
}

bool mayBlock(const Descriptor& file, const struct stat& status) {
  return S_ISFIFO(status.st_mode) || (S_ISCHR(status.st_mode) && ::isatty(file.get()) != 0);
}

int readSome(int fd, Sink& sink, bool& ended) {
  std::array<char, 65536> buffer; // NOLINT(cppcoreguidelines-pro-type-member-init): read() fills it.
  const ssize_t count = ::read(fd, buffer.data(), buffer.size());
  ended = count == 0;
  if (count < 0) {
    return errno == EAGAIN || errno == EINTR ? 0 : errno;
  }
  return sink.add({buffer.data(), static_cast<size_t>(count)}) ? 0 : textTooLargeError;
}

int writeSome(int fd, std::string_view& bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (errno != EINTR) {
      return errno == EAGAIN ? 0 : errno;
    }
  }
  return 0;
}

int readFile(const std::string& path, Sink& sink, Descriptor& stream, const std::atomic<bool>& cancelled) {
  Descriptor file;
  struct stat status{};
  if (const int error = openFile(path, O_RDONLY, file, status)) {
    return error;
  }
  if (mayBlock(file, status)) {
    stream = std::move(file);
    return 0;
  }
  if (!sink.expect(static_cast<size_t>(status.st_size))) {
    return textTooLargeError;
  }
  for (bool ended = false; !ended;) {
    if (const int error = cancelled ? ECANCELED : readSome(file.get(), sink, ended)) {
      return error;
    }
  }
  return 0;
}

int listDirectory(const std::string& path, std::vector<std::string>& names) {
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(::opendir(path.c_str()), ::closedir);
  if (!directory) {
    return errno;
  }
  errno = 0;
  while (const dirent* entry = ::readdir(directory.get())) {
    if (const std::string_view name = entry->d_name; name != "." && name != "..") {
      names.emplace_back(name);
    }
    errno = 0;
  }
  const int error = errno;
  std::sort(names.begin(), names.end());
  return error;
}

int makeDirectories(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  return error.value();
}

int makeTempDirectory(const std::string& base, const std::string& prefix, std::string& made) {
  std::error_code error;
  fs::path parent = base;
  if (base.empty()) {
    parent = fs::temp_directory_path(error);
  } else {
    fs::create_directories(parent, error);
  }
  if (!error) {
    parent = fs::absolute(parent, error);
  }
  if (error) {
    return error.value();
  }
  // As if `parent` were the root, so that no prefix leads out of it.
  const fs::path name = fs::path("/" + prefix + "XXXXXX").lexically_normal().relative_path();
  made = (parent / name).lexically_normal().string();
  if (!base.empty() && !isWithin(resolveLinks(made), base)) {
    return EACCES;
  }
  return ::mkdtemp(made.data()) != nullptr ? 0 : errno;
}

std::string withoutTrailingSlashes(const std::string& path) {
  return path.substr(0, std::max<size_t>(path.find_last_not_of('/') + 1, 1));
}

bool isRemovableName(const std::string& path) {
  const fs::path name = fs::path(path).filename();
  return !name.empty() && name != "." && name != "..";
}

int removeTree(const std::string& path) {
  // "link/" would be followed, and what the link points to emptied.
  const std::string target = withoutTrailingSlashes(path);
  if (!isRemovableName(target)) {
    return path.empty() ? 0 : EINVAL;
  }
  std::error_code error;
  fs::remove_all(target, error);
  return error.value();
}

} // namespace sigil::io
