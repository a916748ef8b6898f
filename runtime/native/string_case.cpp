// Unicode's full case mappings. In a file of their own, so that only their users link the tables.
#include "sigil/core/text.h"
#include "sigil/native/string.h"

#include <algorithm>
#include <utf8proc.h>

namespace sigil::string {
namespace {

constexpr Char dottedCapitalI = U'İ';

String withAsciiShifted(const String& text, char first, int shift) {
  std::string bytes(bytesOf(text));
  for (char& byte : bytes)
    byte = static_cast<char>(byte >= first && byte < first + 26 ? byte + shift : byte);
  return validText(bytes);
}

std::u32string charactersOf(const String& text) {
  std::u32string characters;
  for (std::size_t at = 0; at < text.byteSize();) {
    const CodePoint character = codePointAt(text.data() + at);
    characters += character.value;
    at += character.size;
  }
  return characters;
}

int category(Char character) { return utf8proc_category(static_cast<utf8proc_int32_t>(character)); }

bool isCased(Char character) {
  return category(character) >= UTF8PROC_CATEGORY_LU && category(character) <= UTF8PROC_CATEGORY_LT;
}

bool isCaseIgnorable(Char character) {
  const int kind = category(character);
  return kind == UTF8PROC_CATEGORY_MN || kind == UTF8PROC_CATEGORY_ME || kind == UTF8PROC_CATEGORY_CF ||
         kind == UTF8PROC_CATEGORY_LM || kind == UTF8PROC_CATEGORY_SK ||
         std::u32string_view(U"'.:·‘’").find(character) != std::u32string_view::npos;
}

bool reachesCasedLetter(auto from, auto end) {
  const auto found = std::find_if_not(from, end, isCaseIgnorable);
  return found != end && isCased(*found);
}

} // namespace

String toLower(const String& text) {
  if (text.isAscii())
    return withAsciiShifted(text, 'A', 'a' - 'A');
  const std::u32string characters = charactersOf(text);
  String result;
  for (auto at = characters.begin(); at != characters.end(); ++at) {
    if (*at == dottedCapitalI)
      result.append("i\u0307"_s);
    else if (*at == U'Σ' && reachesCasedLetter(std::reverse_iterator(at), characters.rend()) &&
             !reachesCasedLetter(at + 1, characters.end()))
      result.append("ς"_s);
    else
      result.append(toText(static_cast<Char>(utf8proc_tolower(static_cast<utf8proc_int32_t>(*at)))));
  }
  return result;
}

// A letter whose capital is several letters, as with ß and ﬁ, is one whose case folding is several letters.
String toUpper(const String& text) {
  if (text.isAscii())
    return withAsciiShifted(text, 'a', 'A' - 'a');
  String result;
  for (const Char character : charactersOf(text)) {
    const auto code = static_cast<utf8proc_int32_t>(character);
    utf8proc_int32_t letters[4] = {};
    utf8proc_ssize_t count = utf8proc_decompose_char(code, letters, std::size(letters), UTF8PROC_CASEFOLD, nullptr);
    if (count < 2 || category(character) == UTF8PROC_CATEGORY_LU) {
      letters[0] = code;
      count = 1;
    }
    for (utf8proc_ssize_t index = 0; index < count; ++index)
      result.append(toText(static_cast<Char>(utf8proc_toupper(letters[index]))));
  }
  return result;
}

} // namespace sigil::string
