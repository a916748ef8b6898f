#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace sigilc {

/// A byte position among all loaded sources. Zero means "nowhere".
using Loc = std::uint32_t;

/// The bytes [begin, end) of one source.
struct Range {
  Loc begin = 0;
  Loc end = 0;

  bool valid() const { return begin != 0; }
  /// From the start of this range to the end of `last`.
  Range to(Range last) const { return {begin, last.end}; }
};

/// Both count from 1; a column is one code point.
struct LineColumn {
  unsigned line = 0;
  unsigned column = 0;
};

/// One source, with its bytes exactly as they were saved (BOM and CRLF included).
class SourceFile {
public:
  SourceFile(std::string path, std::string displayName, std::string text, Loc base);

  /// The path for diagnostics, as the user would type it.
  const std::string& path() const { return path_; }
  /// The name for generated code, the same from any working directory.
  const std::string& displayName() const { return displayName_; }
  /// A NUL follows the last byte.
  llvm::StringRef text() const { return text_; }
  llvm::StringRef text(Range range) const { return text().slice(range.begin - base_, range.end - base_); }

  Loc locAt(std::size_t offset) const { return base_ + static_cast<Loc>(offset); }
  std::size_t offsetOf(Loc loc) const { return loc - base_; }
  /// The empty range before the first byte, for errors about the whole file.
  Range start() const { return {base_, base_}; }

  LineColumn lineColumn(Loc loc) const;
  /// A line without its line break or BOM.
  llvm::StringRef lineText(unsigned line) const;

private:
  void index() const;
  std::uint32_t codePointsBefore(std::size_t offset) const;

  std::string path_;
  std::string displayName_;
  std::string text_;
  Loc base_;
  mutable std::vector<std::uint32_t> lineStarts_;
  mutable std::vector<std::uint32_t> codePointsBeforeBlock_; // keeps columns cheap on very long lines
};

/// Owns every source of one compilation.
class SourceManager {
public:
  const SourceFile& add(std::string path, std::string displayName, std::string text);

  /// `loc` must be valid.
  const SourceFile& fileOf(Loc loc) const;
  const std::deque<SourceFile>& files() const { return files_; }
  llvm::StringRef text(Range range) const { return fileOf(range.begin).text(range); }
  LineColumn lineColumn(Loc loc) const { return fileOf(loc).lineColumn(loc); }
  /// "displayName:line:column", as compiled programs name a place.
  std::string site(Loc loc) const;

private:
  std::deque<SourceFile> files_;
  Loc nextBase_ = 1;
};

inline constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";

/// `text` with U+FFFD for each byte that is not UTF-8.
std::string validText(llvm::StringRef text);

/// Whether a UTF-8 byte is the first of its code point.
inline bool startsCodePoint(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

} // namespace sigilc
