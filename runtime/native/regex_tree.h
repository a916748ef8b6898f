// The syntax tree of a JavaScript pattern. Its flags have been applied to the nodes.
#pragma once

#include "sigil/native/regex_charset.h"

#include <climits>
#include <string>

namespace sigil::regex {

struct CharClass {
  CharSet characters{};
  /// More members, as PCRE2 escapes such as \p{L}. They stay names, because PCRE2 tests those faster than their ranges.
  std::vector<std::string> properties{};
  bool isNegated = false;
};

enum class NodeKind : std::uint8_t {
  Class,
  Sequence,
  Alternation,
  Capture,
  Repeat,
  Lookahead,
  Lookbehind,
  Backreference,
  TextStart,
  TextEnd,
  WordBoundary,
};

inline constexpr int unbounded = INT_MAX;

struct Node {
  NodeKind kind = NodeKind::Sequence;
  std::vector<Node> children{};
  CharClass charClass{}; ///< Of a word boundary, the word characters.
  int captureIndex = 0;  ///< From 1; also of a backreference.
  int minCount = 0;
  int maxCount = 0;
  bool isGreedy = true;
  bool isNegated = false;                  ///< Of a lookaround or a word boundary.
  CaseMode caseMode = CaseMode::Sensitive; ///< Of a backreference.

  [[nodiscard]] bool canMatchEmpty() const;
  /// Whether this node or one below it is of that kind.
  [[nodiscard]] bool contains(NodeKind otherKind) const;
};

struct Pattern {
  Node root;
  int captureCount = 0;
  bool isSticky = false;
  /// It names surrogate halves and lacks the u flag, so the subject must be given with every half on its own.
  bool matchesUnits = false;
};

/// Byte offsets: the start and end of the whole match, then of each capture.
using Spans = std::vector<std::size_t>;
inline constexpr std::size_t unsetOffset = SIZE_MAX;

enum class MatchStatus : std::uint8_t { Found, NotFound, LimitExceeded };

} // namespace sigil::regex
