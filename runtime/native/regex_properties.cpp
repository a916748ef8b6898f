#include "sigil/native/regex_properties.h"

#include "sigil/core/text.h"
#include "sigil/native/regex_pcre.h"

#include <map>

namespace sigil::regex {
namespace {

/// PCRE2 knows the general categories by their short names only.
constexpr std::string_view categoryNames =
    " Letter=L Cased_Letter=L& LC=L& Uppercase_Letter=Lu Lowercase_Letter=Ll Titlecase_Letter=Lt Modifier_Letter=Lm"
    " Other_Letter=Lo Mark=M Combining_Mark=M Nonspacing_Mark=Mn Spacing_Mark=Mc Enclosing_Mark=Me Number=N"
    " Decimal_Number=Nd digit=Nd Letter_Number=Nl Other_Number=No Punctuation=P punct=P Connector_Punctuation=Pc"
    " Dash_Punctuation=Pd Open_Punctuation=Ps Close_Punctuation=Pe Initial_Punctuation=Pi Final_Punctuation=Pf"
    " Other_Punctuation=Po Symbol=S Math_Symbol=Sm Currency_Symbol=Sc Modifier_Symbol=Sk Other_Symbol=So Separator=Z"
    " Space_Separator=Zs Line_Separator=Zl Paragraph_Separator=Zp Other=C Control=Cc cntrl=Cc Format=Cf Surrogate=Cs"
    " Private_Use=Co Unassigned=Cn Assigned=^Cn ";

CharSet listMembers(const std::string& property) {
  std::string everyCharacter;
  for (Char character = 0; character <= maxCodePoint; ++character)
    everyCharacter += bytesOf(toText(character));
  const std::optional<PcrePattern> run = PcrePattern::compile(property + "+");
  CharSet members;
  for (Spans spans{0, 0}; run->search(everyCharacter, spans[1], spans) == MatchStatus::Found;) {
    const Char end = spans[1] < everyCharacter.size() ? codePointAt(&everyCharacter[spans[1]]).value : maxCodePoint + 1;
    members.add({codePointAt(&everyCharacter[spans[0]]).value, end - 1});
  }
  return members;
}

} // namespace

std::optional<std::string> translateProperty(std::string_view name, bool isNegated) {
  if (name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_=") !=
      std::string_view::npos)
    return std::nullopt;
  if (name.starts_with("gc=") || name.starts_with("General_Category="))
    name.remove_prefix(name.find('=') + 1);
  if (const std::size_t index = categoryNames.find(' ' + std::string(name) + '='); index != std::string_view::npos) {
    name = categoryNames.substr(index + name.size() + 2);
    name = name.substr(0, name.find(' '));
  }
  const std::string escape = (isNegated ? "\\P{" : "\\p{") + std::string(name) + '}';
  return PcrePattern::compile(escape) ? std::optional(escape) : std::nullopt;
}

CharSet resolveClass(const CharClass& charClass) {
  static std::map<std::string, CharSet> membersByProperty;
  CharSet members = charClass.characters;
  for (const std::string& property : charClass.properties) {
    const auto [entry, isNew] = membersByProperty.try_emplace(property);
    if (isNew)
      entry->second = listMembers(property);
    members.add(entry->second);
  }
  return charClass.isNegated ? members.complement() : members;
}

} // namespace sigil::regex
