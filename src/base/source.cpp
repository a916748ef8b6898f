#include "base/source.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace sigilc {
namespace {

constexpr std::size_t blockSize = 256;

std::uint32_t countCodePoints(llvm::StringRef text) {
  return static_cast<std::uint32_t>(std::count_if(text.begin(), text.end(), startsCodePoint));
}

} // namespace

std::string validText(llvm::StringRef text) {
  std::string valid;
  for (const llvm::UTF8* bad = text.bytes_begin(); llvm::isLegalUTF8String(&bad, text.bytes_end()) == 0; ++bad) {
    const std::size_t length = bad - text.bytes_begin();
    valid.append(text.data(), length).append("\uFFFD");
    text = text.drop_front(length + 1);
  }
  return valid.append(text);
}

SourceFile::SourceFile(std::string path, std::string displayName, std::string text, Loc base)
    : path_(std::move(path)), displayName_(std::move(displayName)), text_(std::move(text)), base_(base) {}

void SourceFile::index() const {
  if (!lineStarts_.empty()) {
    return;
  }
  lineStarts_.push_back(text().starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
  for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    lineStarts_.push_back(static_cast<std::uint32_t>(at + 1));
  }
  std::uint32_t total = 0;
  for (std::size_t at = 0; at <= text_.size(); at += blockSize) {
    codePointsBeforeBlock_.push_back(total);
    total += countCodePoints(text().substr(at, blockSize));
  }
}

std::uint32_t SourceFile::codePointsBefore(std::size_t offset) const {
  const std::size_t block = offset / blockSize;
  return codePointsBeforeBlock_[block] + countCodePoints(text().slice(block * blockSize, offset));
}

LineColumn SourceFile::lineColumn(Loc loc) const {
  index();
  const std::size_t offset = std::max<std::size_t>(offsetOf(loc), lineStarts_.front());
  const auto next = std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset);
  return {static_cast<unsigned>(next - lineStarts_.begin()), codePointsBefore(offset) - codePointsBefore(next[-1]) + 1};
}

llvm::StringRef SourceFile::lineText(unsigned line) const {
  index();
  const std::size_t end = line < lineStarts_.size() ? lineStarts_[line] - 1 : text_.size();
  return text().slice(lineStarts_[line - 1], end).rtrim('\r');
}

const SourceFile& SourceManager::add(std::string path, std::string displayName, std::string text) {
  const Loc base = nextBase_;
  nextBase_ += static_cast<Loc>(text.size()) + 1; // the end of a file is a position too
  return files_.emplace_back(std::move(path), std::move(displayName), std::move(text), base);
}

const SourceFile& SourceManager::fileOf(Loc loc) const {
  const auto next =
      std::partition_point(files_.begin(), files_.end(), [&](const SourceFile& file) { return file.locAt(0) <= loc; });
  return next[-1];
}

std::string SourceManager::site(Loc loc) const {
  const SourceFile& file = fileOf(loc);
  const LineColumn at = file.lineColumn(loc);
  return file.displayName() + ':' + std::to_string(at.line) + ':' + std::to_string(at.column);
}

} // namespace sigilc
