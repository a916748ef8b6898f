#pragma once

#include "driver/signals.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace sigilc::driver {

std::string joinPath(llvm::StringRef folder, llvm::StringRef name);
std::string absolutePath(llvm::StringRef path);
std::optional<std::string> readFile(llvm::StringRef path);

enum class FileMode { Data = 0666, Executable = 0777, Private = 0700 };

/// Writes beside `path` and renames, so that the file is either as it was or complete.
std::error_code replaceFile(llvm::StringRef path, llvm::StringRef contents, FileMode mode);

/// Writes a file that the user named: follows links, streams to devices and pipes, and throws Failure.
void writeOutput(llvm::StringRef path, llvm::StringRef contents, FileMode mode = FileMode::Data);

/// Throws Failure unless `path` is a place to write that is neither one of `inputs` nor a Sigil source.
void checkOutputPath(llvm::StringRef path, llvm::ArrayRef<std::string> inputs);

/// The files named, and the .sigil files under the folders named or else the current one. Throws Failure on finding
/// none.
std::vector<std::string> findSources(llvm::ArrayRef<std::string> paths);

/// A private temporary folder that is removed with this object, also on Ctrl-C.
class ScratchFolder {
public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string file(llvm::StringRef name) const { return joinPath(path_, name); }

private:
  HeldSignals held_;
  std::string path_;
};

} // namespace sigilc::driver
