// The grammar of ECMAScript 2025's regular expressions, with the extensions of its Annex B.
#pragma once

#include "sigil/core/string.h"
#include "sigil/native/regex_tree.h"

#include <expected>
#include <optional>

namespace sigil::regex {

/// The error is a whole message.
std::expected<Pattern, String> parsePattern(const String& flags, const String& pattern);

/// The state that regex_parser.cpp, for a pattern's structure, and regex_classes.cpp, for its characters, share.
class Parser {
public:
  struct SyntaxError {
    const char* reason;
  };

  struct Flags {
    bool ignoresCase = false;
    bool isMultiline = false;
    bool isDotAll = false;
    bool isUnicode = false; ///< Set by u and by v.
    bool hasSetOperations = false;
  };

  /// `knownCaptures` has each capture's name or "", from an earlier pass: references may come before their captures.
  Parser(std::u32string_view source, Flags flags, const std::vector<std::u32string>* knownCaptures)
      : rest_(source), flags_(flags), knownCaptures_(knownCaptures) {}

  /// Throws SyntaxError.
  Node parse();

  std::vector<std::u32string> captureNames;
  bool namesSurrogate = false;

private:
  Node parseAlternation();
  Node parseTerm();
  Node parseGroup();
  Node parseGroupBody(Node group);
  void parseModifiers();
  std::u32string parseGroupName();
  Node parseAtomEscape();
  bool parseQuantifier(Node& repeat);
  std::optional<int> parseDecimal();
  Node makeLineAnchor(NodeKind textAnchor, NodeKind lookaround) const;

  CharClass parseClass();
  CharSet parseSetExpression();
  void parseClassRange(CharClass& result);
  std::optional<Char> parseClassAtom(CharClass& result);
  bool parseClassEscape(CharClass& result);
  Char parseCharacterEscape(bool isInClass);
  std::optional<Char> parseUnicodeEscape();
  std::optional<Char> parseHex(std::size_t digitCount);
  Node makeClassNode(CharClass charClass) const;
  [[nodiscard]] CharSet getWordCharacters() const;
  [[nodiscard]] CaseMode getCaseMode() const;
  [[nodiscard]] bool hasNamedCaptures() const;

  bool accept(std::u32string_view text);
  Char take(const char* reasonAtEnd);
  [[nodiscard]] bool nextIsOneOf(std::u32string_view characters) const {
    return !rest_.empty() && characters.contains(rest_.front());
  }
  void enterNesting();

  std::u32string_view rest_;
  Flags flags_;
  const std::vector<std::u32string>* knownCaptures_;
  int depth_ = 0;
};

} // namespace sigil::regex
