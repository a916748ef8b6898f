#pragma once

#include "base/source.h"

#include <cstdint>
#include <vector>

namespace sigilc::syntax {

/// grammar/lexer.re gives the spellings.
enum class TokenKind : std::uint8_t {
  // clang-format off
  End, Int, Float, String, Char,

  // Words: two kinds of name, then the reserved ones.
  Lower, Upper,
  KwAnd, KwConcurrent, KwConst, KwDecreases, KwEffect, KwEnsures, KwExtern, KwFalse, KwLet, KwMatch, KwMut, KwOr,
  KwRequires, KwSpawn, KwSpawnEach, KwSubscribes, KwTrue, KwType, KwUsing, KwWhen,

  // In the order of `Root`.
  StdlibRoot, CoreRoot, WorldRoot, TestRoot, SourceRoot, TypesRoot, ConfigRoot, PackageRoot,

  OpenParen, OpenBracket, OpenBrace, CloseParen, CloseBracket, CloseBrace,
  Lambda, Arrow, MapsTo, StateArrow, Colon, PathSeparator, Semicolon, Comma, Dot, Dots, At, Bar, Underscore, Bang,
  Hash, Not, Pipe, Equal, NotEqual, Less, Greater, LessEqual, GreaterEqual, Plus, Minus, Append, ListAppend, Star,
  Slash, Percent, Caret,

  // Mistakes. The parser words them when it gets there.
  ForeignOperator, Unknown, LegacyBool, UnterminatedString, UnterminatedChar, UnterminatedComment,
  // clang-format on
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool startsLine = false;
  Range range;

  bool isWord() const { return kind >= TokenKind::Lower && kind <= TokenKind::KwWhen; }
  bool isKeyword() const { return isWord() && kind > TokenKind::Upper; }
  bool isRoot() const { return kind >= TokenKind::StdlibRoot && kind <= TokenKind::PackageRoot; }
  bool opens() const { return kind >= TokenKind::OpenParen && kind <= TokenKind::OpenBrace; }
  bool closes() const { return kind >= TokenKind::CloseParen && kind <= TokenKind::CloseBrace; }
  bool isLiteral() const {
    return (kind >= TokenKind::Int && kind <= TokenKind::Char) || kind == TokenKind::KwTrue ||
           kind == TokenKind::KwFalse;
  }
};

struct Tokens {
  std::vector<Token> tokens; ///< The last is End.
  std::vector<Range> comments;
  std::vector<Range> foreignComments; ///< `// …` and `/* … */`
};

/// Appends the tokens from `offset` to the end of a source that is valid UTF-8. It reports nothing.
void scan(const SourceFile& source, std::size_t offset, Tokens& out);

/// Scans a whole source. When a string is left open, it marks the one that most likely lacks its quote.
Tokens tokenize(const SourceFile& source);

} // namespace sigilc::syntax
