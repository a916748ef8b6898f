// The text of scalars and strings.
#include "sigil/core/show.h"

#include "sigil/core/text.h"

#include <charconv>
#include <cmath>

namespace sigil {
namespace {

/// The escape for a byte between the given quotes, or null if it stands for itself.
const char* escapeOf(char byte, char quote) {
  switch (byte) {
  case '\\': return "\\\\";
  case '\n': return "\\n";
  case '\r': return "\\r";
  case '\t': return "\\t";
  case '"': return quote == '"' ? "\\\"" : nullptr;
  case '\'': return quote == '\'' ? "\\'" : nullptr;
  default: return nullptr;
  }
}

void showQuoted(String& out, const String& text, const char* quote) {
  const std::string_view bytes = bytesOf(text);
  showText(out, quote);
  std::size_t start = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (const char* escape = escapeOf(bytes[at], *quote)) {
      out.append(partOf(text, bytes.substr(start, at - start)));
      showText(out, escape);
      start = at + 1;
    }
  }
  out.append(partOf(text, bytes.substr(start)));
  showText(out, quote);
}

} // namespace

detail::RawText detail::intText(Int value) {
  if (value >= 0 && value < 100'000'000) {
    // Gathered in a register, last digit first.
    RawText text{0, 0};
    auto rest = static_cast<std::uint32_t>(value);
    do {
      text = {text.low << 8 | ('0' + rest % 10), text.high + (std::uint64_t{1} << 56)};
      rest /= 10;
    } while (rest != 0);
    return text;
  }
  char digits[24];
  return validText({digits, std::to_chars(digits, std::end(digits), value).ptr}).release();
}

// ECMAScript's Number::toString: the shortest digits that read back, with an exponent only outside 1e-6 to 1e21.
String toText(Float value) {
  if (std::isnan(value))
    return "NaN"_s;
  if (value == 0)
    return "0"_s;
  if (value < 0)
    return concat("-"_s, toText(-value));
  if (std::isinf(value))
    return "Infinity"_s;

  char buffer[32];
  const std::string_view scientific(buffer,
                                    std::to_chars(buffer, std::end(buffer), value, std::chars_format::scientific).ptr);
  const std::size_t mark = scientific.find('e');
  int exponent = 0;
  std::from_chars(&scientific[mark + 2], scientific.end(), exponent);
  if (scientific[mark + 1] == '-')
    exponent = -exponent;
  if (exponent < -6 || exponent >= 21)
    return concat(validText(scientific.substr(0, mark + 2)), toText(std::abs(exponent)));

  constexpr std::string_view zeros = "00000000000000000000";
  const String first = validText(scientific.substr(0, 1));
  const std::string_view others = mark > 1 ? scientific.substr(2, mark - 2) : "";
  if (exponent < 0)
    return concat("0."_s, validText(zeros.substr(0, -exponent - 1)), first, validText(others));
  const auto whole = static_cast<std::size_t>(exponent);
  if (whole >= others.size())
    return concat(first, validText(others), validText(zeros.substr(0, whole - others.size())));
  return concat(first, validText(others.substr(0, whole)), "."_s, validText(others.substr(whole)));
}

String toText(Bool value) { return value ? "true"_s : "false"_s; }

// Unlike an encoder from a library, this one also takes surrogate halves.
String toText(Char value) {
  const unsigned size = value < 0x80 ? 1 : value < 0x800 ? 2 : value < 0x10000 ? 3 : 4;
  std::uint64_t bytes = 0;
  for (unsigned index = 1; index < size; ++index, value >>= 6)
    bytes = (bytes | 0x80 | (value & 0x3F)) << 8;
  bytes |= size == 1 ? value : (0xF00U >> size & 0xF0) | value;
  return String::adopt({bytes, std::uint64_t{size} << 56});
}

void showText(String& out, const char* text) { out.append(String::fromValid(text)); }

void show(String& out, Int value) { out.append(toText(value)); }
void show(String& out, Float value) { out.append(toText(value)); }
void show(String& out, Bool value) { out.append(toText(value)); }
void show(String& out, Char value) { showQuoted(out, toText(value), "'"); }
void show(String& out, const String& value) { showQuoted(out, value, "\""); }

} // namespace sigil
