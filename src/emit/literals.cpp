#include "emit/literals.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <array>
#include <charconv>
#include <cmath>

namespace sigilc::emit {
namespace {

/// How many bytes of `text` make up a visible character; 0 if it starts with none. Invisible ones could hide text, or
/// turn it around, in a reader's editor.
std::size_t visibleLength(llvm::StringRef text) {
  const llvm::UTF8* next = text.bytes_begin();
  llvm::UTF32 codePoint = 0;
  if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &codePoint, llvm::strictConversion) != llvm::conversionOK)
    return 0;
  return llvm::sys::unicode::isPrintable(static_cast<int>(codePoint)) ? next - text.bytes_begin() : 0;
}

const char* namedEscape(char32_t character) {
  switch (character) {
  case '\n': return "\\n";
  case '\r': return "\\r";
  case '\t': return "\\t";
  case '\\': return "\\\\";
  default: return nullptr;
  }
}

} // namespace

std::string quoted(llvm::StringRef bytes) {
  std::string text = "\"";
  while (!bytes.empty()) {
    const unsigned char byte = bytes.front();
    const std::size_t length = visibleLength(bytes);
    if (const char* escape = namedEscape(byte))
      text += escape;
    else if (byte == '"' || (byte == '?' && text.back() == '?')) // `??` could start a trigraph.
      text += {'\\', bytes.front()};
    else if (length != 0)
      text += bytes.take_front(length);
    else // Octal, because a hexadecimal escape would swallow the digits after it.
      text += {'\\', llvm::hexdigit(byte / 64U), llvm::hexdigit(byte / 8U % 8U), llvm::hexdigit(byte % 8U)};
    bytes = bytes.drop_front(std::max<std::size_t>(length, 1));
  }
  return text + '"';
}

std::string charLiteral(char32_t codePoint) {
  if (const char* escape = codePoint == '\'' ? "\\'" : namedEscape(codePoint))
    return std::string("U'") + escape + "'";
  if (!llvm::sys::unicode::isPrintable(static_cast<int>(codePoint)))
    return "U'\\x" + llvm::utohexstr(codePoint) + "'";
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char* end = bytes.data();
  llvm::ConvertCodePointToUTF8(codePoint, end);
  return "U'" + std::string(bytes.data(), end) + "'";
}

std::string intLiteral(std::int64_t value) { return value == INT64_MIN ? "INT64_MIN" : std::to_string(value); }

std::string floatLiteral(double value) {
  if (std::isinf(value))
    return value < 0 ? "-__builtin_inf()" : "__builtin_inf()";
  std::array<char, 32> digits{};
  const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace sigilc::emit
