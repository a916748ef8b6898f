#include "syntax/token.h"

#include <algorithm>

namespace sigilc::syntax {
namespace {

/// A missing quote turns every later string inside out. The first such "string" spans lines, and either its first line
/// ends like code, or text comes right after it.
std::size_t findStringWithoutQuote(const SourceFile& source, const std::vector<Token>& tokens) {
  const std::size_t last = tokens.size() - 2;
  for (std::size_t at = 0; at < last; ++at) {
    const llvm::StringRef text = source.text(tokens[at].range);
    if (tokens[at].kind != TokenKind::String || !text.contains('\n')) {
      continue;
    }
    const Token& next = tokens[at + 1];
    const bool endsLikeCode = llvm::StringRef(");|,}").contains(text.split('\n').first.rtrim().back());
    const bool isFollowedByCode = next.range.begin > tokens[at].range.end ||
                                  !(next.isWord() || next.isLiteral() || next.kind >= TokenKind::Unknown);
    if (!isFollowedByCode || (endsLikeCode && !next.closes() && !next.startsLine)) {
      return at;
    }
  }
  return last;
}

void dropFrom(std::vector<Range>& ranges, Loc loc) {
  std::erase_if(ranges, [&](Range range) { return range.begin >= loc; });
}

} // namespace

Tokens tokenize(const SourceFile& source) {
  Tokens result;
  std::vector<Token>& tokens = result.tokens;
  tokens.reserve(source.text().size() / 3);
  scan(source, source.text().starts_with(byteOrderMark) ? byteOrderMark.size() : 0, result);
  if (tokens.size() < 2 || tokens[tokens.size() - 2].kind != TokenKind::UnterminatedString) {
    return result;
  }
  tokens.resize(findStringWithoutQuote(source, tokens) + 1);
  Token& culprit = tokens.back();
  const std::size_t lineEnd =
      std::min(source.text().find_first_of("\r\n", source.offsetOf(culprit.range.begin)), source.text().size());
  culprit.kind = TokenKind::UnterminatedString;
  culprit.range.end = source.locAt(lineEnd);
  dropFrom(result.comments, culprit.range.begin);
  dropFrom(result.foreignComments, culprit.range.begin);
  scan(source, lineEnd, result);
  return result;
}

} // namespace sigilc::syntax
