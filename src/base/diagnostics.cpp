#include "base/diagnostics.h"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace sigilc {

llvm::ArrayRef<CodeInfo> allCodes() {
  static const std::vector<CodeInfo> codes = {
#define SIGIL_CODE(name, id, explanation) {id, explanation},
#include "base/codes.def"
  };
  return codes;
}

const CodeInfo& infoOf(Code code) { return allCodes()[static_cast<std::size_t>(code)]; }

Diagnostic& Diagnostic::help(const llvm::Twine& text) {
  if (std::string written = text.str(); !written.empty()) {
    helps.push_back(std::move(written));
  }
  return *this;
}

Diagnostic& Diagnostic::note(Range where, const llvm::Twine& text) {
  notes.push_back({where, text.str()});
  return *this;
}

Diagnostic& Diagnostics::error(Code code, Range range, const llvm::Twine& message) {
  return all_.emplace_back(Diagnostic{code, range, message.str(), {}, {}});
}

std::vector<const Diagnostic*> Diagnostics::sorted() const {
  std::vector<const Diagnostic*> result;
  std::transform(all_.begin(), all_.end(), std::back_inserter(result), [](const Diagnostic& each) { return &each; });
  std::stable_sort(result.begin(), result.end(),
                   [](const Diagnostic* a, const Diagnostic* b) { return a->range.begin < b->range.begin; });
  const auto same = [](const Diagnostic* a, const Diagnostic* b) {
    return std::tie(a->range.begin, a->code, a->message) == std::tie(b->range.begin, b->code, b->message);
  };
  result.erase(std::unique(result.begin(), result.end(), same), result.end());
  return result;
}

} // namespace sigilc
