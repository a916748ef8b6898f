// The fast matcher: PCRE2's JIT compiler, for the patterns on which it agrees with JavaScript.
#pragma once

#include "sigil/native/regex_tree.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <memory>
#include <optional>
#include <pcre2.h>

namespace sigil::regex {

class PcrePattern {
public:
  /// Nothing if PCRE2 would match differently, or rejects the pattern, as it does a lookbehind of variable length.
  static std::optional<PcrePattern> translate(const Pattern& pattern);
  /// `source` is in PCRE2's syntax.
  static std::optional<PcrePattern> compile(const std::string& source, bool isAnchored = false);

  MatchStatus search(std::string_view subject, std::size_t offset, Spans& spans) const;

private:
  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code_{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> matchData_{nullptr, pcre2_match_data_free};
};

} // namespace sigil::regex
