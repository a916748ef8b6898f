// Spellings of bytes that several native modules share.
#pragma once

#include "sigil/core/text.h"

#include <charconv>

namespace sigil {

/// Two lower-case digits for each byte.
inline String hexOf(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex(2 * bytes.size(), '\0');
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    hex[2 * index] = digits[static_cast<unsigned char>(bytes[index]) / 16];
    hex[2 * index + 1] = digits[static_cast<unsigned char>(bytes[index]) % 16];
  }
  return validText(hex);
}

/// Escapes controls, everything outside ASCII, and the punctuation in `also`.
inline std::string percentEncoded(std::string_view text, std::string_view also) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string result;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    const bool isAlphanumeric = (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
    if (!isAlphanumeric && (byte < ' ' || byte > '~' || also.contains(character)))
      result += {'%', digits[byte / 16], digits[byte % 16]};
    else
      result += character;
  }
  return result;
}

/// Leaves a `%` that two hexadecimal digits do not follow as it is.
inline std::string percentDecoded(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += escape ? static_cast<char>(byte) : text[at];
    at += escape ? 2 : 0;
  }
  return result;
}

inline char toLowerAscii(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte; }

inline std::string toLowerAscii(std::string_view text) {
  std::string result(text);
  for (char& byte : result)
    byte = toLowerAscii(byte);
  return result;
}

/// Cuts `text` at `position`, which may be past its end, and returns the tail.
inline std::string_view cutOff(std::string_view& text, std::size_t position) {
  const std::string_view tail = text.substr(position < text.size() ? position : text.size());
  text.remove_suffix(tail.size());
  return tail;
}

/// Calls `visit(piece, isLast)` for each piece between separators; an empty text has one.
void forEachPiece(std::string_view text, char separator, auto visit) {
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    visit(text.substr(0, end), end == std::string_view::npos);
  }
}

inline std::string_view withoutByteOrderMark(std::string_view bytes) {
  constexpr std::string_view mark = "\uFEFF";
  return bytes.substr(bytes.starts_with(mark) ? mark.size() : 0);
}

} // namespace sigil
