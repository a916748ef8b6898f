#include "driver/files.h"

#include "driver/failure.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace sigilc::driver {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAndClose(int descriptor, llvm::StringRef contents) {
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << contents;
  stream.close();
  const std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::error_code writeThroughLinks(llvm::StringRef path, llvm::StringRef contents, FileMode mode) {
  if (fs::file_status status; !fs::status(path, status) && fs::is_other(status)) {
    int descriptor = -1;
    const std::error_code error = fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting);
    return error ? error : writeAndClose(descriptor, contents);
  }
  llvm::SmallString<256> target;
  return replaceFile(fs::real_path(path, target) ? path : target.str(), contents, mode);
}

bool holdsOthersFiles(llvm::StringRef folderName) {
  return folderName.starts_with(".") || folderName == "node_modules";
}

void addSourcesUnder(llvm::StringRef folder, std::vector<std::string>& found) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; entry != end && !error;
       entry.increment(error)) {
    const llvm::StringRef name = llvm::sys::path::filename(entry->path());
    if (holdsOthersFiles(name))
      continue;
    if (fs::get_file_type(entry->path(), /*Follow=*/false) == fs::file_type::directory_file)
      addSourcesUnder(entry->path(), found);
    else if (name.ends_with(".sigil"))
      found.push_back(llvm::sys::path::remove_leading_dotslash(entry->path()).str());
  }
  if (error)
    throw Failure{ExitStatus::WrongUsage, "cannot list " + folder.str() + ": " + error.message()};
}

} // namespace

std::string joinPath(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> path(folder);
  llvm::sys::path::append(path, name);
  return path.str().str();
}

std::string absolutePath(llvm::StringRef path) {
  llvm::SmallString<256> absolute(path);
  fs::make_absolute(absolute);
  llvm::sys::path::remove_dots(absolute);
  return absolute.str().str();
}

std::optional<std::string> readFile(llvm::StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer)
    return std::nullopt;
  return (*buffer)->getBuffer().str();
}

std::error_code replaceFile(llvm::StringRef path, llvm::StringRef contents, FileMode mode) {
  const HeldSignals held;
  // Not createUniqueFile, which would take a % in the path for a placeholder.
  llvm::SmallString<32> suffix;
  fs::createUniquePath(".%%%%%%%%%%%%.tmp", suffix, /*MakeAbsolute=*/false);
  const std::string temporary = (path + suffix).str();
  int descriptor = -1;
  if (auto error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None, unsigned(mode)))
    return error;
  std::error_code error = writeAndClose(descriptor, contents);
  if (!error)
    error = fs::rename(temporary, path);
  if (error)
    fs::remove(temporary);
  return error;
}

void writeOutput(llvm::StringRef path, llvm::StringRef contents, FileMode mode) {
  if (auto error = writeThroughLinks(path, contents, mode))
    throw Failure{ExitStatus::MachineFailed, "cannot write " + path.str() + ": " + error.message()};
}

void checkOutputPath(llvm::StringRef path, llvm::ArrayRef<std::string> inputs) {
  auto refuse = [&](const std::string& reason) {
    throw Failure{ExitStatus::WrongUsage, "cannot write " + path.str() + ": " + reason};
  };
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (fs::is_directory(path))
    refuse("it is a directory; name a file with -o");
  if (!folder.empty() && !fs::is_directory(folder))
    refuse("there is no directory " + folder.str());
  if (llvm::any_of(inputs, [&](const std::string& input) { return fs::equivalent(input, path); }))
    refuse("it is an input of this build");
  llvm::SmallString<256> target;
  if (path.ends_with(".sigil") || (!fs::real_path(path, target) && target.ends_with(".sigil")))
    refuse("that is the name of a Sigil source");
}

std::vector<std::string> findSources(llvm::ArrayRef<std::string> paths) {
  if (paths.empty())
    return findSources(std::string("."));
  std::vector<std::string> found;
  for (const std::string& path : paths) {
    fs::file_status status;
    if (auto error = fs::status(path, status))
      throw Failure{ExitStatus::WrongUsage, "cannot read " + path + ": " + error.message()};
    const size_t before = found.size();
    if (fs::is_directory(status))
      addSourcesUnder(path, found);
    else
      found.push_back(path);
    if (found.size() == before)
      throw Failure{ExitStatus::WrongUsage, "there is no .sigil file in the directory " + path};
    std::sort(found.begin() + static_cast<std::ptrdiff_t>(before), found.end());
  }
  llvm::StringSet<> seen;
  llvm::erase_if(found, [&](const std::string& path) { return !seen.insert(absolutePath(path)).second; });
  return found;
}

ScratchFolder::ScratchFolder() {
  llvm::SmallString<256> base;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, base);
  path_ = absolutePath(joinPath(base, "sigilc-XXXXXX"));
  if (!mkdtemp(path_.data()))
    throw Failure{ExitStatus::MachineFailed, "cannot make a temporary folder in " + base.str().str() + ": " +
                                                 std::generic_category().message(errno)};
}

ScratchFolder::~ScratchFolder() { fs::remove_directories(path_); }

} // namespace sigilc::driver
