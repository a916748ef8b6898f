#include "syntax/cursor.h"

#include "syntax/hints.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace sigilc::syntax {
namespace {

using enum TokenKind;

constexpr std::size_t mostErrorsInFile = 200;

TokenKind closingKind(TokenKind open) {
  return open == OpenParen ? CloseParen : open == OpenBracket ? CloseBracket : CloseBrace;
}

} // namespace

bool Cursor::hasTooManyErrors() const { return diagnostics_.errorCount() - errorsBefore_ >= mostErrorsInFile; }

Diagnostic& Cursor::report(Code code, Range range, const llvm::Twine& message) {
  if (hasTooManyErrors()) {
    return discarded_ = {};
  }
  return diagnostics_.error(code, range, message);
}

void Cursor::reportForeign(const Token& token, llvm::StringRef spelling) {
  report(Code::UnexpectedToken, token.range, "Sigil has no `" + text(token) + "` here")
      .help("write `" + spelling + "`");
}

void Cursor::fail(Code code, Range range, const llvm::Twine& message, const llvm::Twine& help) {
  report(code, range, message).help(help);
  throw Abandon{};
}

/// Words the mistakes that the lexer found.
bool Cursor::reportBadToken() {
  const Range range = peek().range;
  switch (peek().kind) {
  case Unknown:
    report(Code::UnexpectedChar, range, "unexpected character " + describeCharacter(text(range)))
        .help(hintForCharacter(text(range)));
    return true;
  case LegacyBool:
    report(Code::LegacyBool, range, "`" + text(range) + "` is not a Bool")
        .help(text(range) == "⊤" ? "write `true`" : "write `false`");
    return true;
  case UnterminatedString:
    report(Code::UnterminatedString, range, "this string never ends").help("close it with `\"`");
    return true;
  case UnterminatedChar:
    report(Code::UnterminatedChar, range, "this character literal never ends").help("close it, as in 'a'");
    return true;
  case UnterminatedComment:
    report(Code::UnterminatedComment, range, "this comment never ends").help("close it with `⟧`");
    return true;
  default: return false;
  }
}

/// Another language's keyword reads as a name, so the error shows only some tokens later.
const Token* Cursor::findForeignWord() const {
  const auto isForeign = [&](const Token* token) {
    return token->kind == Lower && (token == tokens_.begin() || token[-1].kind != Dot) &&
           !hintForWord(text(*token)).empty();
  };
  const bool continuesPhrase = peek().isWord() || peek().isLiteral() || peek().isRoot() || at(OpenBrace) ||
                               at(Underscore) || at(Not) || at(Hash);
  if (continuesPhrase && !peek().startsLine && isForeign(&previous())) {
    return &previous();
  }
  for (const Token* token = current_; !token->startsLine && token != tokens_.begin();) {
    --token;
    if (isForeign(token) && introducesClause(text(*token))) {
      return token;
    }
  }
  return isForeign(current_) ? current_ : nullptr;
}

Diagnostic& Cursor::reportExpected(const llvm::Twine& what, const llvm::Twine& help, Code code) {
  if (reportBadToken()) {
    throw Abandon{true};
  }
  if (const Token* word = findForeignWord()) {
    fail(Code::UnexpectedToken, word->range, "Sigil has no `" + text(*word) + "`", hintForWord(text(*word)));
  }
  if (current_ != tokens_.begin() && (at(End) || (startsDeclaration(peek()) && startsInFirstColumn(peek())))) {
    const Loc end = previous().range.end;
    return report(code, {end, end},
                  "expected " + what + (at(End) ? " before the end of the file" : " before the next declaration"))
        .help(help);
  }
  const llvm::StringRef familiar = hintForTokens(*this);
  Diagnostic& error = report(code, peek().range, "expected " + what + ", found " + describeToken(peek(), text(peek())));
  error.help(familiar.empty() ? help.str() : familiar.str());
  if (previous().kind == String && touchesPrevious() && text(previous()).contains('\n')) {
    error.note(previous().range, "this string spans lines; is its closing quote missing?");
  }
  return error;
}

void Cursor::expected(const llvm::Twine& what, const llvm::Twine& help, Code code) {
  reportExpected(what, help, code);
  throw Abandon{peek().isKeyword()}; // a reserved word taken for a name would fail again at each use
}

void Cursor::expectClose(const Token& open, const char* alternative) {
  if (takeIf(closingKind(open.kind))) {
    return;
  }
  const char* closer = open.kind == OpenParen ? "`)`" : open.kind == OpenBracket ? "`]`" : "`}`";
  const bool isLeftOpen = closerOf(open).kind != closingKind(open.kind);
  Diagnostic& error =
      reportExpected(llvm::Twine(alternative) + (*alternative != '\0' ? " or " : "") + closer,
                     isLeftOpen ? "" : hintInsideBrackets(open, peek(), alternative), Code::UnexpectedToken);
  if (isLeftOpen) {
    error.note(open.range, "this `" + text(open) + "` is still open");
  }
  throw Abandon{};
}

bool Cursor::startsInFirstColumn(const Token& token) const {
  const llvm::StringRef before = source_.text().take_front(source_.offsetOf(token.range.begin));
  return before.empty() || before.back() == '\n' || before == byteOrderMark;
}

bool Cursor::startsDeclaration(const Token& token) const {
  if (!token.startsLine) {
    return false;
  }
  const Token& next = after(token);
  switch (token.kind) {
  case Lambda: return next.isWord();
  case KwType:
  case KwEffect: return next.kind == Upper;
  case KwExtern:
  case KwConst: return next.isWord() && startsInFirstColumn(token);
  case Lower:
    return !next.startsLine && startsInFirstColumn(token) && opensDeclaration(text(token)) &&
           (next.isWord() || next.isRoot() || next.kind == Lambda || next.kind == String || next.kind == OpenBracket);
  default: return false;
  }
}

void Cursor::skipDeclaration(const Token& start) {
  if (current_ == &start) {
    take();
  }
  while (!at(End) && !startsDeclaration(peek())) {
    take();
  }
}

bool Cursor::skipItem(const Token& start, TokenKind separator) {
  llvm::SmallVector<TokenKind> closers;
  for (const Token* token = &start; token->kind != End && !startsDeclaration(*token); ++token) {
    if (token->opens()) {
      closers.push_back(closingKind(token->kind));
    } else if (token->closes() && (closers.empty() || closers.pop_back_val() != token->kind)) {
      return false;
    } else if (token->kind == separator && closers.empty() && token >= current_) {
      current_ = token + 1;
      return !hasTooManyErrors();
    }
  }
  return false;
}

const Token& Cursor::closerOf(const Token& open) const {
  int depth = 0;
  for (const Token* token = &open; token->kind != End; ++token) {
    depth += static_cast<int>(token->opens()) - static_cast<int>(token->closes());
    if (depth == 0) {
      return *token;
    }
  }
  return tokens_.back();
}

} // namespace sigilc::syntax
