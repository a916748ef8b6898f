// The structure of a pattern: alternatives, groups, assertions and quantifiers.
#include "sigil/native/regex_parser.h"

#include "sigil/core/text_buffer.h"

#include <algorithm>

namespace sigil::regex {
namespace {

constexpr int maxDepth = 250;

CharSet getLineTerminators() { return {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}; }

Node wrap(Node parent, Node child) {
  parent.children.push_back(std::move(child));
  return parent;
}

std::optional<Parser::Flags> parseFlags(std::string_view flags) {
  for (const char flag : flags)
    if (flags.find(flag) != flags.rfind(flag) || !std::string_view("dgimsuvy").contains(flag))
      return std::nullopt;
  if (flags.contains('u') && flags.contains('v'))
    return std::nullopt;
  return Parser::Flags{flags.contains('i'), flags.contains('m'), flags.contains('s'),
                       flags.contains('u') || flags.contains('v'), flags.contains('v')};
}

std::u32string listCharacters(const String& text, bool splitsPairs) {
  std::u32string characters;
  for (std::size_t offset = 0; offset < text.byteSize();) {
    const auto [character, size] = codePointAt(text.data() + offset);
    if (splitsPairs && detail::needsPair(character))
      characters += {detail::highSurrogateOf(character), detail::lowSurrogateOf(character)};
    else
      characters += character;
    offset += size;
  }
  return characters;
}

} // namespace

std::expected<Pattern, String> parsePattern(const String& flags, const String& pattern) {
  const std::optional<Parser::Flags> parsedFlags = parseFlags(bytesOf(flags));
  if (!parsedFlags)
    return std::unexpected(concat("Invalid regular expression flags '"_s, flags,
                                  "': use each of dgimsuvy at most once, and not both u and v"_s));
  try {
    const std::u32string characters = listCharacters(pattern, false);
    Parser survey(characters, *parsedFlags, nullptr);
    survey.parse();
    const bool matchesUnits = !parsedFlags->isUnicode && (survey.namesSurrogate || hasLoneSurrogate(pattern));
    const std::u32string source = listCharacters(pattern, matchesUnits);
    return Pattern{Parser(source, *parsedFlags, &survey.captureNames).parse(),
                   static_cast<int>(survey.captureNames.size()), bytesOf(flags).contains('y'), matchesUnits};
  } catch (const Parser::SyntaxError& error) {
    return std::unexpected(
        concat("Invalid regular expression: /"_s, pattern, "/"_s, flags, ": "_s, validText(error.reason)));
  }
}

Node Parser::parse() {
  Node root = parseAlternation();
  if (!rest_.empty())
    throw SyntaxError{"unmatched closing parenthesis"};
  return root;
}

bool Parser::accept(std::u32string_view text) {
  const bool isNext = rest_.starts_with(text);
  rest_.remove_prefix(isNext ? text.size() : 0);
  return isNext;
}

Char Parser::take(const char* reasonAtEnd) {
  if (rest_.empty())
    throw SyntaxError{reasonAtEnd};
  const Char character = rest_.front();
  rest_.remove_prefix(1);
  return character;
}

void Parser::enterNesting() {
  if (++depth_ > maxDepth)
    throw SyntaxError{"it is nested more than 250 deep"};
}

Node Parser::parseAlternation() {
  Node alternation{.kind = NodeKind::Alternation};
  do {
    Node sequence;
    while (!rest_.empty() && !nextIsOneOf(U"|)"))
      sequence.children.push_back(parseTerm());
    alternation.children.push_back(sequence.children.size() == 1 ? std::move(sequence.children[0])
                                                                 : std::move(sequence));
  } while (accept(U"|"));
  return alternation.children.size() == 1 ? std::move(alternation.children[0]) : std::move(alternation);
}

Node Parser::makeLineAnchor(NodeKind textAnchor, NodeKind lookaround) const {
  if (!flags_.isMultiline)
    return {.kind = textAnchor};
  return wrap({.kind = lookaround, .isNegated = true},
              {.kind = NodeKind::Class, .charClass = {.characters = getLineTerminators(), .isNegated = true}});
}

Node Parser::parseTerm() {
  if (accept(U"^"))
    return makeLineAnchor(NodeKind::TextStart, NodeKind::Lookbehind);
  if (accept(U"$"))
    return makeLineAnchor(NodeKind::TextEnd, NodeKind::Lookahead);
  if (const bool isNegated = accept(U"\\B"); isNegated || accept(U"\\b"))
    return {.kind = NodeKind::WordBoundary, .charClass = {getWordCharacters()}, .isNegated = isNegated};
  Node repeat{.kind = NodeKind::Repeat};
  if (parseQuantifier(repeat))
    throw SyntaxError{"a quantifier has nothing to repeat"};
  const bool isAssertion = rest_.starts_with(U"(?<=") || rest_.starts_with(U"(?<!") ||
                           (flags_.isUnicode && (rest_.starts_with(U"(?=") || rest_.starts_with(U"(?!")));
  Node atom;
  if (accept(U"(")) {
    atom = parseGroup();
  } else if (accept(U"[")) {
    atom = makeClassNode(parseClass());
  } else if (accept(U"\\")) {
    atom = parseAtomEscape();
  } else if (accept(U".")) {
    atom = {.kind = NodeKind::Class,
            .charClass = {.characters = flags_.isDotAll ? CharSet() : getLineTerminators(), .isNegated = true}};
  } else if (flags_.isUnicode && nextIsOneOf(U"{}]")) {
    throw SyntaxError{"a literal brace or bracket must be escaped under the u flag"};
  } else {
    const Char character = take("");
    atom = makeClassNode({{{character, character}}});
  }
  return !isAssertion && parseQuantifier(repeat) ? wrap(std::move(repeat), std::move(atom)) : atom;
}

std::optional<int> Parser::parseDecimal() {
  std::optional<int> value;
  while (nextIsOneOf(U"0123456789"))
    value = static_cast<int>(std::min<Int>(Int{value.value_or(0)} * 10 + (take("") - '0'), unbounded));
  return value;
}

bool Parser::parseQuantifier(Node& repeat) {
  const std::u32string_view start = rest_;
  if (nextIsOneOf(U"*+?")) {
    const Char symbol = take("");
    repeat.minCount = symbol == '+' ? 1 : 0;
    repeat.maxCount = symbol == '?' ? 1 : unbounded;
  } else {
    const std::optional<int> minCount = accept(U"{") ? parseDecimal() : std::nullopt;
    repeat.minCount = minCount.value_or(0);
    repeat.maxCount = minCount && accept(U",") ? parseDecimal().value_or(unbounded) : repeat.minCount;
    if (!minCount || !accept(U"}")) {
      rest_ = start;
      return false;
    }
    if (repeat.minCount > repeat.maxCount)
      throw SyntaxError{"the numbers of a quantifier are out of order"};
  }
  repeat.isGreedy = !accept(U"?");
  return true;
}

Node Parser::parseGroup() {
  for (const auto& [prefix, kind] : {std::pair{U"?", NodeKind::Lookahead}, {U"?<", NodeKind::Lookbehind}})
    if (const bool isNegated = accept(prefix + std::u32string(U"!"));
        isNegated || accept(prefix + std::u32string(U"=")))
      return parseGroupBody({.kind = kind, .isNegated = isNegated});
  if (accept(U"?<")) {
    captureNames.push_back(parseGroupName());
  } else if (accept(U"?")) {
    const Flags outerFlags = flags_;
    parseModifiers();
    Node group = parseGroupBody({});
    flags_ = outerFlags;
    return std::move(group.children.front());
  } else {
    captureNames.emplace_back();
  }
  return parseGroupBody({.kind = NodeKind::Capture, .captureIndex = static_cast<int>(captureNames.size())});
}

Node Parser::parseGroupBody(Node group) {
  enterNesting();
  group.children.push_back(parseAlternation());
  --depth_;
  if (!accept(U")"))
    throw SyntaxError{"missing closing parenthesis"};
  return group;
}

/// What stands between "(?" and ":", as in (?i-s:…).
void Parser::parseModifiers() {
  std::u32string seen;
  while (!accept(U":")) {
    const Char letter = take("missing closing parenthesis");
    if (!std::u32string_view(U"ims-").contains(letter) || seen.contains(letter))
      throw SyntaxError{"invalid group; a flag for part of a pattern is written as (?i:…)"};
    seen += letter;
    if (letter != '-')
      (letter == 'i' ? flags_.ignoresCase : letter == 'm' ? flags_.isMultiline : flags_.isDotAll) = !seen.contains('-');
  }
  if (seen == U"-")
    throw SyntaxError{"invalid group"};
}

std::u32string Parser::parseGroupName() {
  std::u32string name;
  while (name.empty() || !accept(U">")) {
    const Char character = take("invalid capture name");
    if (character < 0x80 && character != '$' &&
        (!getWordCharacters().contains(character) || (name.empty() && character <= '9')))
      throw SyntaxError{"invalid capture name"};
    name += character;
  }
  return name;
}

bool Parser::hasNamedCaptures() const {
  return knownCaptures_ != nullptr && !std::ranges::all_of(*knownCaptures_, &std::u32string::empty);
}

Node Parser::parseAtomEscape() {
  const auto makeReference = [&](std::size_t index) {
    return Node{.kind = NodeKind::Backreference, .captureIndex = static_cast<int>(index), .caseMode = getCaseMode()};
  };
  const std::u32string_view start = rest_;
  if (nextIsOneOf(U"123456789")) {
    if (const int index = *parseDecimal(); knownCaptures_ == nullptr || index <= std::ssize(*knownCaptures_))
      return makeReference(index);
    rest_ = start;
  }
  if ((flags_.isUnicode || hasNamedCaptures()) && accept(U"k<")) {
    const std::u32string name = parseGroupName();
    // Alternatives may share a name. Only one of them is set, and the others match the empty string.
    Node references;
    for (std::size_t index = 0; knownCaptures_ != nullptr && index < knownCaptures_->size(); ++index)
      if ((*knownCaptures_)[index] == name)
        references.children.push_back(makeReference(index + 1));
    if (knownCaptures_ != nullptr && references.children.empty())
      throw SyntaxError{"\\k names a capture that does not exist"};
    return references;
  }
  CharClass charClass;
  if (!parseClassEscape(charClass)) {
    const Char character = parseCharacterEscape(false);
    charClass.characters.add({character, character});
  }
  return makeClassNode(std::move(charClass));
}

} // namespace sigil::regex
