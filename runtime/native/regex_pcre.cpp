#include "sigil/native/regex_pcre.h"

#include "sigil/core/fault.h"

#include <algorithm>
#include <charconv>

namespace sigil::regex {
namespace {

/// Whether the node can match without setting every capture in it.
bool maySkipCapture(const Node& node) {
  if (node.kind == NodeKind::Alternation || (node.kind == NodeKind::Repeat && node.minCount == 0))
    return node.contains(NodeKind::Capture);
  return std::ranges::any_of(node.children, maySkipCapture);
}

/// JavaScript alone rejects an empty iteration, clears captures at each iteration, and matches a lookbehind backwards.
bool agreesWithJavaScript(const Node& node) {
  if (node.kind == NodeKind::Repeat) {
    const Node& body = node.children.front();
    if ((node.maxCount > node.minCount && body.canMatchEmpty()) || (node.maxCount > 1 && maySkipCapture(body)))
      return false;
  }
  const bool hidesCaptures = node.kind == NodeKind::Lookbehind || (node.kind == NodeKind::Lookahead && node.isNegated);
  if (node.kind == NodeKind::Backreference || (hidesCaptures && node.contains(NodeKind::Capture)) ||
      (node.kind == NodeKind::WordBoundary && node.charClass.characters.contains(U'ſ')))
    return false;
  return std::ranges::all_of(node.children, agreesWithJavaScript);
}

void writeCharacter(Char character, std::string& out) {
  char digits[8];
  out.append("\\x{").append(digits, std::to_chars(digits, std::end(digits), std::uint32_t{character}, 16).ptr) += '}';
}

void writeClass(const CharClass& charClass, std::string& out) {
  // PCRE2 takes an empty class for a failure, even where it is optional.
  if (charClass.characters.ranges().empty() && charClass.properties.empty())
    return writeClass({.characters = {{0, maxCodePoint}}, .isNegated = !charClass.isNegated}, out);
  out += charClass.isNegated ? "[^" : "[";
  for (const auto [first, last] : charClass.characters.ranges()) {
    writeCharacter(first, out);
    if (last != first)
      writeCharacter(last, out += '-');
  }
  for (const std::string& property : charClass.properties)
    out += property;
  out += ']';
}

void writeNode(const Node& node, std::string& out) {
  const auto writeGroup = [&](const char* opening, const char* separator) {
    out += opening;
    for (const Node& child : node.children)
      writeNode(child, out += &child != node.children.data() ? separator : "");
    out += ')';
  };
  switch (node.kind) {
  case NodeKind::Class: return writeClass(node.charClass, out);
  case NodeKind::Sequence: return writeGroup("(?:", "");
  case NodeKind::Alternation: return writeGroup("(?:", "|");
  case NodeKind::Capture: return writeGroup("(", "");
  case NodeKind::Lookahead: return writeGroup(node.isNegated ? "(?!" : "(?=", "");
  case NodeKind::Lookbehind: return writeGroup(node.isNegated ? "(?<!" : "(?<=", "");
  case NodeKind::TextStart: out += "\\A"; return;
  case NodeKind::TextEnd: out += "\\z"; return;
  case NodeKind::WordBoundary: out += node.isNegated ? "\\B" : "\\b"; return;
  case NodeKind::Backreference: std::unreachable();
  case NodeKind::Repeat:
    if (const NodeKind bodyKind = node.children.front().kind;
        bodyKind == NodeKind::Class || bodyKind == NodeKind::Capture)
      writeNode(node.children.front(), out);
    else
      writeGroup("(?:", "");
    out +=
        '{' + std::to_string(node.minCount) + ',' + (node.maxCount == unbounded ? "" : std::to_string(node.maxCount));
    out += node.isGreedy ? "}" : "}?";
  }
}

/// With limits that grow with the input, so that only runaway backtracking meets them.
pcre2_match_context* getMatchContext(std::size_t subjectSize) {
  static pcre2_match_context* const context = [] {
    pcre2_match_context* created = pcre2_match_context_create(nullptr);
    static pcre2_jit_stack* const stack = pcre2_jit_stack_create(32 << 10, 128 << 20, nullptr);
    pcre2_jit_stack_assign(created, nullptr, stack);
    pcre2_set_heap_limit(created, 256 << 10);
    return created;
  }();
  pcre2_set_match_limit(context, std::min<std::size_t>(10'000'000 + 100 * subjectSize, UINT32_MAX));
  return context;
}

} // namespace

std::optional<PcrePattern> PcrePattern::translate(const Pattern& pattern) {
  if (!agreesWithJavaScript(pattern.root))
    return std::nullopt;
  std::string source;
  writeNode(pattern.root, source);
  return compile(source, pattern.isSticky);
}

std::optional<PcrePattern> PcrePattern::compile(const std::string& source, bool isAnchored) {
  static pcre2_compile_context* const context = [] {
    pcre2_compile_context* created = pcre2_compile_context_create(nullptr);
    pcre2_set_newline(created, PCRE2_NEWLINE_LF); // Else a search would not start between CR and LF.
    pcre2_set_compile_extra_options(created, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    return created;
  }();
  int error = 0;
  PCRE2_SIZE errorOffset = 0;
  PcrePattern pattern;
  pattern.code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                                    PCRE2_UTF | (isAnchored ? PCRE2_ANCHORED : 0), &error, &errorOffset, context));
  if (pattern.code_ == nullptr)
    return std::nullopt;
  pcre2_jit_compile(pattern.code_.get(), PCRE2_JIT_COMPLETE);
  pattern.matchData_.reset(pcre2_match_data_create_from_pattern(pattern.code_.get(), nullptr));
  if (pattern.matchData_ == nullptr)
    outOfMemory();
  return pattern;
}

MatchStatus PcrePattern::search(std::string_view subject, std::size_t offset, Spans& spans) const {
  const int result = pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(subject.data()), subject.size(), offset,
                                 PCRE2_NO_UTF_CHECK, matchData_.get(), getMatchContext(subject.size()));
  if (result < 0)
    return result == PCRE2_ERROR_NOMATCH ? MatchStatus::NotFound : MatchStatus::LimitExceeded;
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(matchData_.get());
  spans.assign(offsets, offsets + 2 * result);
  spans.resize(2 * pcre2_get_ovector_count(matchData_.get()), unsetOffset);
  return MatchStatus::Found;
}

} // namespace sigil::regex
