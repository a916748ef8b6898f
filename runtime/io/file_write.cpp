#include "sigil/io/file_write.h"

#include "sigil/core/paths.h"
#include "sigil/io/file_ops.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace sigil::io {
namespace {

namespace fs = std::filesystem;

fs::path getDirectory(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// Some file systems have nothing to synchronize.
int syncFile(int fd) { return ::fsync(fd) == 0 || errno == EINVAL ? 0 : errno; }

/// A new file beside `target`. Where the file system allows, it has no name until it is complete, so that a program
/// that is killed leaves nothing behind.
class TemporaryFile : Pinned {
public:
  explicit TemporaryFile(fs::path target) : target_(std::move(target)) {}
  ~TemporaryFile() {
    if (!name_.empty()) {
      ::unlink(name_.c_str());
    }
  }

  int create(mode_t mode) {
    file_ = Descriptor(::open(getDirectory(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    return file_ ? 0 : claimName([&](const char* name) {
      file_ = Descriptor(::open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
      return file_.get();
    });
  }

  [[nodiscard]] int get() const { return file_.get(); }

  int replaceTarget() {
    int error = syncFile(get());
    if (error == 0 && name_.empty()) {
      const std::string link = "/proc/self/fd/" + std::to_string(get());
      error = claimName(
          [&](const char* name) { return ::linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW); });
    }
    error = error != 0 ? error : file_.close();
    error = error != 0 ? error : errnoUnless(::rename(name_.c_str(), target_.c_str()));
    if (error != 0) {
      return error;
    }
    name_.clear();
    return syncParentDirectory(target_);
  }

private:
  int claimName(const std::function<int(const char* name)>& createEntry) {
    static std::atomic<uint64_t> lastSerial = 0;
    while (true) {
      const fs::path name = getDirectory(target_) /
                            (".sigil-" + std::to_string(::getpid()) + "-" + std::to_string(++lastSerial) + ".tmp");
      if (createEntry(name.c_str()) >= 0) {
        name_ = name;
        return 0;
      }
      if (errno != EEXIST) {
        return errno;
      }
    }
  }

  fs::path target_;
  fs::path name_;
  Descriptor file_;
};

/// They include the access control list, without which the mode would grant the group too much.
void copyExtendedAttributes(int source, int target) {
  ::fremovexattr(target, "system.posix_acl_access"); // Inherited from the directory.
  std::string names(std::max<ssize_t>(::flistxattr(source, nullptr, 0), 0), '\0');
  names.resize(names.empty() ? 0 : std::max<ssize_t>(::flistxattr(source, names.data(), names.size()), 0));
  for (const char* name = names.c_str(); name < names.c_str() + names.size(); name += std::strlen(name) + 1) {
    std::string value(std::max<ssize_t>(::fgetxattr(source, name, nullptr, 0), 0), '\0');
    // A write to the old file would have cleared its capabilities too.
    if (name != std::string_view("security.capability") && ::fgetxattr(source, name, value.data(), value.size()) >= 0) {
      ::fsetxattr(target, name, value.data(), value.size(), 0);
    }
  }
}

/// Fails with EPERM if the owner or the group cannot be kept.
int copyOwnerAndPermissions(int source, const struct stat& status, int target) {
  if (struct stat created{};
      ::fstat(target, &created) != 0 || ((created.st_uid != status.st_uid || created.st_gid != status.st_gid) &&
                                         ::fchown(target, status.st_uid, status.st_gid) != 0)) {
    return EPERM;
  }
  copyExtendedAttributes(source, target);
  return errnoUnless(::fchmod(target, status.st_mode & ALLPERMS));
}

/// `old` is the file to replace, if there is one.
int replaceAtomically(const fs::path& path, const FileContent& content, const Descriptor& old,
                      const struct stat& status) {
  TemporaryFile file(path);
  int error = file.create(old || content.newFileMode ? S_IRUSR | S_IWUSR : DEFFILEMODE);
  error = error != 0 ? error : content.writeTo(file.get());
  if (error == 0 && old) {
    error = copyOwnerAndPermissions(old.get(), status, file.get());
  } else if (error == 0 && content.newFileMode) {
    ::fchmod(file.get(), *content.newFileMode); // Some file systems have no modes.
  }
  return error != 0 ? error : file.replaceTarget();
}

/// Whether a file that can be written cannot be replaced: it is a mount point, belongs to another user, or lies in a
/// read-only directory or under /proc.
bool preventsReplacement(int error) {
  return error == EACCES || error == EPERM || error == EROFS || error == EBUSY || error == ENOENT;
}

/// Writers take turns, and a full disk is found before the old content is touched.
int overwriteInPlace(int fd, const FileContent& content) {
  ::flock(fd, LOCK_EX);
  if (content.size > 0 && ::fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(content.size)) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    return errno;
  }
  int error = content.writeTo(fd);
  if (struct stat status{}; error == 0 && ::fstat(fd, &status) == 0 && status.st_size > ::lseek(fd, 0, SEEK_CUR)) {
    error = errnoUnless(::ftruncate(fd, ::lseek(fd, 0, SEEK_CUR)));
  }
  return error != 0 ? error : syncFile(fd);
}

} // namespace

int writeFile(const fs::path& path, const FileContent& content, WriteMode mode, Descriptor& stream) {
  const fs::path target = followLinks(path);
  Descriptor file;
  struct stat status{};
  const int openError = openFile(target, O_WRONLY | (mode == WriteMode::Append ? O_CREAT | O_APPEND : 0), file, status);
  if (openError == 0 && mayBlock(file, status)) {
    stream = std::move(file);
    return 0;
  }
  // Opening it again would lose its offset.
  if (const std::optional<int> fd = findOwnDescriptor(target)) {
    stream = Descriptor(::fcntl(*fd, F_DUPFD_CLOEXEC, 3));
    return stream ? 0 : errno;
  }
  if (openError == ENOENT && mode == WriteMode::Replace) {
    return replaceAtomically(target, content, file, status);
  }
  if (openError != 0) {
    return openError == ENXIO && ::stat(target.c_str(), &status) == 0 && S_ISFIFO(status.st_mode) ? EAGAIN : openError;
  }
  int error = 0;
  if (mode == WriteMode::Append || !S_ISREG(status.st_mode)) {
    error = content.writeTo(file.get());
  } else if (error = replaceAtomically(target, content, file, status); preventsReplacement(error)) {
    error = overwriteInPlace(file.get(), content);
  }
  return error != 0 ? error : file.close();
}

int writeAll(int fd, std::string_view bytes) {
  int error = 0;
  while ((error = writeSome(fd, bytes)) == 0 && !bytes.empty()) {
    pollfd request{fd, POLLOUT, 0};
    ::poll(&request, 1, -1);
  }
  return error;
}

int syncParentDirectory(const fs::path& path) {
  // A directory that can be written need not be readable.
  const Descriptor directory(::open(getDirectory(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return directory ? syncFile(directory.get()) : 0;
}

} // namespace sigil::io
