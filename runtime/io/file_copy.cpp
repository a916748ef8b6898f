#include "sigil/io/file_copy.h"

#include "sigil/core/paths.h"
#include "sigil/io/file_ops.h"
#include "sigil/io/file_write.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace sigil::io {
namespace {

namespace fs = std::filesystem;

int copyBytes(int source, int target) {
  std::array<char, 128 << 10> buffer;
  for (off_t offset = 0;;) {
    const ssize_t count = ::pread(source, buffer.data(), buffer.size(), offset);
    if (count <= 0) {
      return count == 0 ? 0 : errno;
    }
    if (const int error = writeAll(target, {buffer.data(), static_cast<size_t>(count)})) {
      return error;
    }
    offset += count;
  }
}

int copyFile(const fs::path& source, const fs::path& target) {
  Descriptor file;
  struct stat status{};
  if (const int error = openFile(source, O_RDONLY, file, status)) {
    return error;
  }
  // Without set-user-ID and set-group-ID, since the copy may have another owner.
  const FileContent content{[&](int fd) { return copyBytes(file.get(), fd); }, static_cast<size_t>(status.st_size),
                            status.st_mode & ACCESSPERMS};
  Descriptor stream;
  const int error = writeFile(target, content, WriteMode::Replace, stream);
  return stream ? content.writeTo(stream.get()) : error;
}

int copyLink(const fs::path& source, const fs::path& target) {
  std::error_code error;
  const fs::path destination = fs::read_symlink(source, error);
  if (error) {
    return error.value();
  }
  ::unlink(target.c_str());
  return errnoUnless(::symlink(destination.c_str(), target.c_str()));
}

int copyEntry(const fs::path& source, const fs::path& target, const CopyOptions& options);

int copyDirectory(const fs::path& source, mode_t mode, const fs::path& target, const CopyOptions& options) {
  // Private and writable until it is filled.
  const bool isNew = ::mkdir(target.c_str(), S_IRWXU) == 0;
  const int creationError = errno;
  if (std::error_code ignored; !isNew && !fs::is_directory(target, ignored)) {
    return creationError;
  }
  std::vector<std::string> names;
  int error = listDirectory(source, names);
  for (auto name = names.begin(); error == 0 && name != names.end(); ++name) {
    error = copyEntry(source / *name, target / *name, options);
  }
  if (isNew) {
    ::chmod(target.c_str(), mode & ALLPERMS);
  }
  return error;
}

int copyEntry(const fs::path& source, const fs::path& target, const CopyOptions& options) {
  struct stat status{};
  if (::lstat(source.c_str(), &status) != 0) {
    return errno;
  }
  if (options.sandbox && !S_ISLNK(status.st_mode) && !isWithin(resolveLinks(target), *options.sandbox)) {
    return EACCES;
  }
  int error = ENOTSUP;
  if (S_ISDIR(status.st_mode)) {
    error = options.isRecursive ? copyDirectory(source, status.st_mode, target, options) : EISDIR;
  } else if (struct stat existing{}; !options.replacesFiles && ::lstat(target.c_str(), &existing) == 0) {
    return 0;
  } else if (S_ISLNK(status.st_mode)) {
    error = copyLink(source, target);
  } else if (S_ISREG(status.st_mode)) {
    error = copyFile(source, target);
  }
  if (error == 0 && options.keepsTimes) {
    const std::array times{status.st_atim, status.st_mtim};
    ::utimensat(AT_FDCWD, target.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
  }
  return error;
}

} // namespace

int copyTree(const std::string& source, const std::string& target, const CopyOptions& options) {
  std::error_code error;
  const fs::path from = fs::canonical(source, error);
  if (error) {
    return error.value();
  }
  if (isWithin(resolveLinks(target), from)) {
    return EINVAL; // Into itself.
  }
  const fs::path to = withoutTrailingSlashes(target);
  const int parentError = to.has_parent_path() ? makeDirectories(to.parent_path()) : 0;
  return parentError != 0 ? parentError : copyEntry(from, to, options);
}

int movePath(const std::string& source, const std::string& target) {
  if (const int error = errnoUnless(::rename(source.c_str(), target.c_str())); error != EXDEV) {
    return error;
  }
  const fs::path from = withoutTrailingSlashes(source);
  const fs::path to = withoutTrailingSlashes(target);
  if (!isRemovableName(from) ||
      isWithin(resolveLinks(to.parent_path() / "."), resolveLinks(from.parent_path() / ".") / from.filename())) {
    return EINVAL;
  }
  // Two mounts may show one file, which would be lost.
  if (struct stat first{}, second{}; ::lstat(from.c_str(), &first) == 0 && ::lstat(to.c_str(), &second) == 0 &&
                                     first.st_dev == second.st_dev && first.st_ino == second.st_ino) {
    return 0;
  }
  std::string staging = to.parent_path() / ".sigil-XXXXXX";
  if (::mkdtemp(staging.data()) == nullptr) {
    return errno;
  }
  const fs::path staged = fs::path(staging) / "entry";
  int error = copyEntry(from, staged, {.keepsTimes = true});
  error = error != 0 ? error : errnoUnless(::rename(staged.c_str(), to.c_str()));
  removeTree(staging);
  error = error != 0 ? error : syncParentDirectory(to);
  return error != 0 ? error : removeTree(from);
}

} // namespace sigil::io
