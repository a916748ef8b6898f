// Strings at the border with bytes, for native modules. Generated code does not include this.
#pragma once

#include "sigil/core/string.h"

#include <string>
#include <string_view>

namespace sigil {

/// As stored, which includes lone surrogate halves. Valid while `text` stays where it is.
inline std::string_view bytesOf(const String& text) { return {text.data(), text.byteSize()}; }

/// For bytes that are known to be well formed.
inline String validText(std::string_view bytes) { return String::fromValid(bytes.data(), bytes.size()); }

/// For bytes from outside. A byte that is not part of valid UTF-8 is escaped as the lone surrogate half U+DC00 + byte.
String decodeUtf8(std::string_view bytes);

/// Whether the result of `decodeUtf8` fits in a String. An escaped byte takes three.
bool fitsInString(std::string_view bytes);

/// For bytes that leave the program: the inverse of `decodeUtf8`. Any other lone surrogate half becomes U+FFFD.
std::string encodeUtf8(const String& text);

bool hasLoneSurrogate(const String& text);

/// As `encodeUtf8`, but shares the text's buffer if it needs no conversion.
class EncodedText {
public:
  explicit EncodedText(const String& text) {
    if (hasLoneSurrogate(text))
      converted_ = encodeUtf8(text);
    else
      shared_ = text;
  }

  std::string_view bytes() const { return converted_.empty() ? bytesOf(shared_) : converted_; }

private:
  String shared_;
  std::string converted_;
};

/// The UTF-16 length of well-formed bytes.
std::size_t countUnits(std::string_view bytes);

/// `part` lies within `bytesOf(text)`, between characters. A large part shares the buffer.
String partOf(const String& text, std::string_view part);

struct CodePoint {
  Char value;
  unsigned size;
};

/// The character that starts at `bytes`, which are well formed.
inline CodePoint codePointAt(const char* bytes) {
  const auto lead = static_cast<unsigned char>(*bytes);
  if (lead < 0x80)
    return {lead, 1};
  const unsigned size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  Char value = lead & (0x7FU >> size);
  for (unsigned index = 1; index < size; ++index)
    value = value << 6 | (static_cast<unsigned char>(bytes[index]) & 0x3FU);
  return {value, size};
}

inline bool isContinuationByte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

} // namespace sigil
