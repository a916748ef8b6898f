// The characters of a pattern: classes and escapes.
#include "sigil/core/text_buffer.h"
#include "sigil/native/regex_parser.h"
#include "sigil/native/regex_properties.h"

namespace sigil::regex {
namespace {

CharSet getSpaces() {
  return {{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
          {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
}

bool isAsciiLetter(Char character) { return (character | 0x20) >= 'a' && (character | 0x20) <= 'z'; }

} // namespace

CaseMode Parser::getCaseMode() const {
  return !flags_.ignoresCase ? CaseMode::Sensitive : flags_.isUnicode ? CaseMode::Folded : CaseMode::UpperCase;
}

CharSet Parser::getWordCharacters() const {
  CharSet characters{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  characters.addOtherCases(getCaseMode());
  return characters;
}

Node Parser::makeClassNode(CharClass charClass) const {
  if (flags_.ignoresCase && knownCaptures_ != nullptr) {
    const bool isNegated = std::exchange(charClass.isNegated, false);
    charClass = {.characters = resolveClass(charClass), .isNegated = isNegated};
    charClass.characters.addOtherCases(getCaseMode());
  }
  return {.kind = NodeKind::Class, .charClass = std::move(charClass)};
}

CharClass Parser::parseClass() {
  CharClass result{.isNegated = accept(U"^")};
  if (flags_.hasSetOperations) {
    result.characters = parseSetExpression();
    return result;
  }
  while (!accept(U"]"))
    parseClassRange(result);
  return result;
}

/// The inside of a class under the v flag, through its "]": a union, or operands joined by "&&" or by "--".
CharSet Parser::parseSetExpression() {
  const auto parseOperand = [&] {
    CharClass operand;
    if (accept(U"["))
      operand = parseClass();
    else if (nextIsOneOf(U"(){}/-|"))
      throw SyntaxError{"this character must be escaped in a class under the v flag"};
    else
      parseClassRange(operand);
    return resolveClass(makeClassNode(std::move(operand)).charClass);
  };
  enterNesting();
  CharSet result;
  while (!accept(U"]")) {
    if (accept(U"&&"))
      result = result.intersect(parseOperand());
    else if (accept(U"--"))
      result = result.intersect(parseOperand().complement());
    else
      result.add(parseOperand());
  }
  --depth_;
  return result;
}

void Parser::parseClassRange(CharClass& result) {
  const std::optional<Char> first = parseClassAtom(result);
  const bool isRange =
      !rest_.starts_with(U"-]") && !(flags_.hasSetOperations && rest_.starts_with(U"--")) && accept(U"-");
  const std::optional<Char> last = isRange ? parseClassAtom(result) : first;
  if (first && last) {
    if (*first > *last)
      throw SyntaxError{"a range in a class is out of order"};
    result.characters.add({*first, *last});
    // Without the u flag, a range such as \u0080-\uFFFF includes both halves of every pair.
    if (!flags_.isUnicode && *first < 0xD800 && *last > 0xDFFF && *last <= 0xFFFF)
      result.characters.add({0x10000, maxCodePoint});
  } else if (isRange && flags_.isUnicode) {
    throw SyntaxError{"a class escape cannot bound a range"};
  } else if (isRange) {
    for (const Char character : {first.value_or('-'), U'-', last.value_or('-')})
      result.characters.add({character, character});
  }
}

/// Returns the character, or else adds an escape such as \d to `result`.
std::optional<Char> Parser::parseClassAtom(CharClass& result) {
  if (flags_.hasSetOperations && nextIsOneOf(U"&!#$%*+,.:;<=>?@^`~") && rest_.substr(1).starts_with(rest_.front()))
    throw SyntaxError{"doubled punctuation in a class is reserved under the v flag"};
  if (!accept(U"\\"))
    return take("missing terminating ] for a class");
  if (parseClassEscape(result))
    return std::nullopt;
  return accept(U"b") ? U'\b' : parseCharacterEscape(true);
}

bool Parser::parseClassEscape(CharClass& result) {
  if (nextIsOneOf(U"dDsSwW")) {
    const Char letter = take("");
    const Char kind = letter | 0x20;
    const CharSet members = kind == 'd' ? CharSet{{'0', '9'}} : kind == 's' ? getSpaces() : getWordCharacters();
    result.characters.add(letter == kind ? members : members.complement());
    return true;
  }
  const bool isNegated = accept(U"P{");
  if (!isNegated && !accept(U"p{"))
    return false;
  // JavaScript would look for the letter p and the braces, which nobody means.
  if (!flags_.isUnicode)
    throw SyntaxError{"\\p{…} needs the u flag"};
  std::string name;
  while (!accept(U"}"))
    name += bytesOf(toText(take("missing } after a property name")));
  // Under the v flag, case is ignored before the set is complemented.
  const bool isComplementedLast = isNegated && flags_.hasSetOperations;
  std::optional<std::string> property = translateProperty(name, isNegated && !isComplementedLast);
  if (!property)
    throw SyntaxError{"unknown or unsupported property name"};
  if (isComplementedLast)
    result.characters.add(resolveClass(makeClassNode({.properties = {*property}, .isNegated = true}).charClass));
  else
    result.properties.push_back(std::move(*property));
  return true;
}

std::optional<Char> Parser::parseHex(std::size_t digitCount) {
  constexpr std::u32string_view digits = U"0123456789abcdefABCDEF";
  if (digitCount == 0 || rest_.size() < digitCount || rest_.find_first_not_of(digits) < digitCount)
    return std::nullopt;
  Char value = 0;
  for (std::size_t index = 0; index < digitCount; ++index) {
    const auto digit = static_cast<Char>(digits.find(take("")));
    value = std::min<Char>(value * 16 + (digit < 16 ? digit : digit - 6), maxCodePoint + 1);
  }
  return value;
}

std::optional<Char> Parser::parseUnicodeEscape() {
  if (accept(U"{")) {
    const std::optional<Char> value = parseHex(rest_.find('}'));
    if (!flags_.isUnicode)
      throw SyntaxError{"\\u{…} needs the u flag"};
    return value && *value <= maxCodePoint && accept(U"}") ? value : std::nullopt;
  }
  const std::optional<Char> unit = parseHex(4);
  namesSurrogate |= unit && (detail::isHighSurrogate(*unit) || detail::isLowSurrogate(*unit));
  if (const std::u32string_view afterUnit = rest_;
      flags_.isUnicode && unit && detail::isHighSurrogate(*unit) && accept(U"\\u")) {
    if (const std::optional<Char> low = parseHex(4); low && detail::isLowSurrogate(*low))
      return detail::joinSurrogates(*unit, *low);
    rest_ = afterUnit;
  }
  return unit;
}

Char Parser::parseCharacterEscape(bool isInClass) {
  constexpr std::u32string_view octalDigits = U"01234567";
  const std::u32string_view start = rest_;
  const Char letter = take("\\ at the end of the pattern");
  if (const std::size_t index = std::u32string_view(U"fnrtv").find(letter); index != std::u32string_view::npos)
    return U"\f\n\r\t\v"[index];
  if (letter == 'c' && !rest_.empty() &&
      (isAsciiLetter(rest_[0]) || (isInClass && !flags_.isUnicode && nextIsOneOf(U"0123456789_"))))
    return take("") % 32;
  if (letter == '0' && !nextIsOneOf(U"0123456789"))
    return 0;
  if (const std::optional<Char> value = letter == 'x'   ? parseHex(2)
                                        : letter == 'u' ? parseUnicodeEscape()
                                                        : std::nullopt)
    return *value;
  if (flags_.isUnicode) {
    const std::u32string_view classSymbols = !isInClass ? U"" : flags_.hasSetOperations ? U"&-!#%,:;<=>@`~" : U"-";
    if (!std::u32string_view(U"^$\\.*+?()[]{}|/").contains(letter) && !classSymbols.contains(letter))
      throw SyntaxError{"invalid or unsupported escape under the u flag"};
  } else if (letter == 'c') {
    rest_ = start;
    return '\\';
  } else if (letter == 'k' && hasNamedCaptures()) {
    throw SyntaxError{"\\k must be followed by <name>"};
  } else if (octalDigits.contains(letter)) {
    Char value = letter - '0';
    for (int digitCount = 1; digitCount < 3 && value < 32 && nextIsOneOf(octalDigits); ++digitCount)
      value = value * 8 + (take("") - '0');
    return value;
  }
  return letter;
}

} // namespace sigil::regex
