#pragma once

#include "base/source.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Twine.h>

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace sigilc {

enum class Code : std::uint16_t {
#define SIGIL_CODE(name, id, explanation) name,
#include "base/codes.def"
};

struct CodeInfo {
  llvm::StringLiteral id; ///< "SIGIL-…"
  llvm::StringLiteral explanation;
};

const CodeInfo& infoOf(Code code);
llvm::ArrayRef<CodeInfo> allCodes();

/// One error. Messages start in lower case, have no full stop, and quote source in `backticks`.
struct Diagnostic {
  struct Note {
    Range range;
    std::string message;
  };

  Code code;
  Range range; ///< Invalid when the error has no place in a source.
  std::string message;
  std::vector<std::string> helps;
  std::vector<Note> notes;

  /// Says what to do; may span lines. Empty text is ignored.
  Diagnostic& help(const llvm::Twine& text);
  /// Points at a second place.
  Diagnostic& note(Range where, const llvm::Twine& text);
};

/// Collects the errors of one run.
class Diagnostics {
public:
  explicit Diagnostics(const SourceManager& sources) : sources_(sources) {}

  /// `diagnostics.error(Code::TypeError, range, "…").help("…").note(other, "…");`
  Diagnostic& error(Code code, Range range, const llvm::Twine& message);

  bool hasErrors() const { return !all_.empty(); }
  std::size_t errorCount() const { return all_.size(); }
  /// Whether errors are now so many that they go without help that takes a search, such as the nearest name.
  bool isFlooded() const { return all_.size() >= 200; }
  /// In the order in which they were reported.
  const std::deque<Diagnostic>& all() const { return all_; }

  /// Prints the errors in source order, each once. Past the first 50 it only says how many are left.
  void print(llvm::raw_ostream& out, bool colour) const;
  /// Prints one line: {"ok":…,"errors":[{"code","message","location","help","notes"}…]}.
  void printJson(llvm::raw_ostream& out) const;

private:
  std::vector<const Diagnostic*> sorted() const;

  const SourceManager& sources_;
  std::deque<Diagnostic> all_;
};

} // namespace sigilc
