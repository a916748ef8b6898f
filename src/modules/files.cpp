#include "modules/files.h"

#include "syntax/parse.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace sigilc::modules {
namespace {

namespace fs = llvm::sys::fs;
using syntax::largestSource;

/// Stops once past `largestSource`, since a pipe or device may never end.
llvm::Error readBounded(const std::string& path, std::string& text) {
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file) {
    return file.takeError();
  }
  constexpr std::size_t chunk = 16384;
  llvm::Expected<std::size_t> count = chunk;
  while (count && *count > 0 && text.size() <= largestSource) {
    const std::size_t size = text.size();
    text.resize(size + chunk);
    count = fs::readNativeFile(*file, {text.data() + size, chunk});
    text.resize(size + (count ? *count : 0));
  }
  fs::closeFile(*file);
  return count.takeError();
}

} // namespace

Files::Files(const std::map<std::string, std::string>& overlay) {
  for (const auto& [path, text] : overlay) {
    overlay_[absolutePath(path)] = text;
  }
}

bool Files::exists(const std::string& path) const { return overlay_.contains(path) || fs::exists(path); }

std::optional<std::string> Files::read(const std::string& path, llvm::StringRef shownPath, Range where,
                                       Diagnostics& diagnostics) const {
  if (const auto found = overlay_.find(path); found != overlay_.end()) {
    return found->second.str();
  }
  std::string text;
  if (llvm::Error error = readBounded(path, text)) {
    diagnostics.error(Code::SourceUnreadable, where,
                      "cannot read `" + shownPath + "`: " + llvm::StringRef(toString(std::move(error))).lower());
    return std::nullopt;
  }
  if (text.size() > largestSource) {
    diagnostics.error(Code::SourceTooLarge, where, "`" + shownPath + "` is larger than 64 MiB")
        .help("split it into modules");
    return std::nullopt;
  }
  return text;
}

std::string absolutePath(const llvm::Twine& path) {
  llvm::SmallString<256> result;
  if (fs::real_path(path, result)) {
    result = path.str();
    fs::make_absolute(result);
    llvm::sys::path::remove_dots(result, true);
  }
  return result.str().str();
}

llvm::StringRef pathBelow(llvm::StringRef directory, llvm::StringRef path) {
  return path.consume_front(directory.rtrim('/')) && path.consume_front("/") ? path : "";
}

std::string shortPath(llvm::StringRef path) {
  const llvm::StringRef below = pathBelow(absolutePath("."), path);
  return (below.empty() ? path : below).str();
}

} // namespace sigilc::modules
