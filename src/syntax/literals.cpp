#include "syntax/literals.h"

#include "syntax/cursor.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <charconv>

namespace sigilc::syntax {
namespace {

/// The text between a token's quotes, with escapes and CRLF resolved.
llvm::StringRef unquote(const Token& token, Cursor& cursor, Arena& arena) {
  const llvm::StringRef raw = cursor.text(token).drop_front().drop_back();
  if (!raw.contains('\\') && !raw.contains('\r')) {
    return raw;
  }
  constexpr llvm::StringLiteral letters = "nrt\\\"'";
  constexpr llvm::StringLiteral meanings = "\n\r\t\\\"'";
  std::string value;
  for (std::size_t at = 0; at < raw.size(); ++at) {
    if (raw[at] != '\\') {
      if (!raw.substr(at).starts_with("\r\n")) {
        value += raw[at];
      }
    } else if (const std::size_t escape = letters.find(raw[at + 1]); escape != llvm::StringRef::npos) {
      value += meanings[escape];
      ++at;
    } else {
      const Loc begin = token.range.begin + 1 + static_cast<Loc>(at);
      const Range range{begin, begin + 1 + llvm::getNumBytesForUTF8(raw[at + 1])};
      cursor.report(Code::InvalidEscape, range, "unknown escape `" + cursor.text(range).rtrim() + "`")
          .help(
              R"(the escapes are \\ \" \' \n \r and \t; write `\\` for a backslash, and any other character as itself)");
    }
  }
  return arena.save(value);
}

char32_t characterOf(const Token& token, Cursor& cursor, Arena& arena) {
  const llvm::StringRef text = unquote(token, cursor, arena);
  if (cursor.text(token) == "''") {
    cursor.report(Code::EmptyChar, token.range, "this character literal is empty").help("the empty string is \"\"");
  } else if (std::count_if(text.begin(), text.end(), startsCodePoint) > 1) {
    cursor.report(Code::CharLength, token.range, "a character literal holds one character")
        .help("a string goes between double quotes");
  }
  return text.empty() ? U'\0' : firstCodePoint(text);
}

template <class Number>
Number numberOf(const Token& token, Cursor& cursor, const char* type, const char* help) {
  const llvm::StringRef digits = cursor.text(token);
  Number value = 0;
  if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc()) {
    cursor.report(Code::NumberRange, token.range, llvm::Twine("this number does not fit in ") + type).help(help);
  }
  return value;
}

} // namespace

bool isPrimitiveName(llvm::StringRef name) {
  return name == "Int" || name == "Float" || name == "Bool" || name == "String" || name == "Char" || name == "Unit" ||
         name == "Never";
}

char32_t firstCodePoint(llvm::StringRef text) {
  const llvm::UTF8* bytes = text.bytes_begin();
  llvm::UTF32 codePoint = 0;
  llvm::convertUTF8Sequence(&bytes, text.bytes_end(), &codePoint, llvm::strictConversion);
  return codePoint;
}

Literal takeLiteral(Cursor& cursor, Arena& arena) {
  const Token& token = cursor.take();
  Literal literal;
  literal.text = cursor.text(token);
  switch (token.kind) {
  case TokenKind::Int:
    literal.kind = LiteralKind::Int;
    literal.integer =
        numberOf<std::int64_t>(token, cursor, "an Int", "the largest Int is 9223372036854775807; add `.0` for a Float");
    break;
  case TokenKind::Float:
    literal.kind = LiteralKind::Float;
    literal.real = numberOf<double>(token, cursor, "a Float", "a Float is a 64-bit double");
    break;
  case TokenKind::String:
    literal.kind = LiteralKind::String;
    literal.text = unquote(token, cursor, arena);
    break;
  case TokenKind::Char:
    literal.kind = LiteralKind::Char;
    literal.character = characterOf(token, cursor, arena);
    break;
  default: literal.kind = LiteralKind::Bool; literal.boolean = token.kind == TokenKind::KwTrue;
  }
  return literal;
}

} // namespace sigilc::syntax
