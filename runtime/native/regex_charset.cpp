#include "sigil/native/regex_charset.h"

#include "sigil/core/text.h"
#include "sigil/native/string.h"

#include <algorithm>
#include <utf8proc.h>

namespace sigil::regex {
namespace {

Char toSimpleUpper(Char character) { return utf8proc_toupper(static_cast<utf8proc_int32_t>(character)); }
Char toSimpleLower(Char character) { return utf8proc_tolower(static_cast<utf8proc_int32_t>(character)); }

struct CasedCharacter {
  Char character;
  Char canonical;
};

std::vector<CasedCharacter> listCasedCharacters(CaseMode mode) {
  constexpr Char lastCasedCharacter = 0x1E943;
  std::vector<CasedCharacter> characters;
  for (Char character = 0; character <= lastCasedCharacter; ++character)
    if (toSimpleUpper(character) != character || toSimpleLower(character) != character)
      characters.push_back({character, canonicalize(character, mode)});
  return characters;
}

const std::vector<CasedCharacter>& getCasedCharacters(CaseMode mode) {
  static std::vector<CasedCharacter> tables[2];
  std::vector<CasedCharacter>& table = tables[mode == CaseMode::Folded ? 1 : 0];
  if (table.empty())
    table = listCasedCharacters(mode);
  return table;
}

} // namespace

Char canonicalize(Char character, CaseMode mode) {
  if (mode == CaseMode::Sensitive || character == U'İ' || character == U'ı')
    return character;
  if (mode == CaseMode::Folded)
    return toSimpleLower(toSimpleUpper(character));
  const String upper = string::toUpper(toText(character));
  return upper.length() != 1 || (upper.isAscii() && character >= 0x80) ? character : codePointAt(upper.data()).value;
}

CharSet::CharSet(std::initializer_list<Range> ranges) {
  for (const Range range : ranges)
    add(range);
}

void CharSet::add(Range range) {
  const auto first = std::ranges::partition_point(ranges_, [&](Range each) { return each.last + 1 < range.first; });
  auto end = first;
  for (; end != ranges_.end() && end->first <= range.last + 1; ++end)
    range = {std::min(range.first, end->first), std::max(range.last, end->last)};
  ranges_.insert(ranges_.erase(first, end), range);
}

void CharSet::add(const CharSet& other) {
  for (const Range range : other.ranges_)
    add(range);
}

void CharSet::addOtherCases(CaseMode mode) {
  if (mode == CaseMode::Sensitive)
    return;
  CharSet canonicals;
  for (const auto [character, canonical] : getCasedCharacters(mode))
    if (contains(character))
      canonicals.add({canonical, canonical});
  for (const auto [character, canonical] : getCasedCharacters(mode))
    if (canonicals.contains(canonical))
      add({character, character});
}

CharSet CharSet::complement() const {
  CharSet result;
  Char next = 0;
  for (const Range range : ranges_) {
    if (range.first > next)
      result.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= maxCodePoint)
    result.ranges_.push_back({next, maxCodePoint});
  return result;
}

CharSet CharSet::intersect(const CharSet& other) const {
  CharSet excluded = complement();
  excluded.add(other.complement());
  return excluded.complement();
}

bool CharSet::contains(Char character) const {
  const auto found = std::ranges::partition_point(ranges_, [&](Range range) { return range.last < character; });
  return found != ranges_.end() && found->first <= character;
}

} // namespace sigil::regex
