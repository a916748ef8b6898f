#pragma once

#include "base/diagnostics.h"
#include "syntax/ast.h"
#include "syntax/token.h"

namespace sigilc::syntax {

/// Thrown once an error is reported, to leave the binding, arm or declaration that holds it.
struct Abandon {
  bool wholeDeclaration = false;
};

/// The parser's place among the tokens, and its ways to report an error and get past one.
class Cursor {
public:
  Cursor(const SourceFile& source, llvm::ArrayRef<Token> tokens, Diagnostics& diagnostics)
      : source_(source), tokens_(tokens), current_(tokens.begin()), diagnostics_(diagnostics),
        errorsBefore_(diagnostics.errorCount()) {}

  const Token& peek() const { return *current_; }
  const Token& peek(std::size_t ahead) const { return after(*current_, ahead); }
  /// The first token is its own predecessor.
  const Token& previous() const { return current_ == tokens_.begin() ? *current_ : current_[-1]; }
  const Token& after(const Token& token, std::size_t ahead = 1) const {
    return static_cast<std::size_t>(tokens_.end() - &token) > ahead ? (&token)[ahead] : tokens_.back();
  }
  llvm::StringRef text(const Token& token) const { return source_.text(token.range); }
  llvm::StringRef text(Range range) const { return source_.text(range); }
  /// From `start` to the end of the last token taken.
  Range since(Range start) const { return start.to(previous().range); }
  /// Whether no space separates the current token from the one before.
  bool touchesPrevious() const { return previous().range.end == peek().range.begin; }

  bool at(TokenKind kind) const { return current_->kind == kind; }
  bool isWord(const Token& token, llvm::StringRef word) const {
    return token.kind == TokenKind::Lower && text(token) == word;
  }
  bool at(llvm::StringRef word) const { return isWord(peek(), word); }

  const Token& take() { return at(TokenKind::End) ? *current_ : *current_++; }
  Name takeName() {
    const Token& token = take();
    return {text(token), token.range};
  }
  template <class KindOrWord>
  bool takeIf(const KindOrWord& wanted) {
    const bool found = at(wanted);
    current_ += found ? 1 : 0;
    return found;
  }

  /// Takes the token, or fails with "expected `what`, found …". `help` applies unless the mistake is a familiar one.
  const Token& expect(TokenKind kind, const char* what, const char* help = "") {
    if (!at(kind)) {
      expected(what, help);
    }
    return take();
  }
  /// Takes the bracket that closes `open`. `alternative` is what else could come, such as "`,`".
  void expectClose(const Token& open, const char* alternative = "");

  /// Reports an error; parsing goes on.
  Diagnostic& report(Code code, Range range, const llvm::Twine& message);
  /// Reports an operator of another language, with its Sigil spelling.
  void reportForeign(const Token& token, llvm::StringRef spelling);
  [[noreturn]] void fail(Code code, Range range, const llvm::Twine& message, const llvm::Twine& help);
  [[noreturn]] void expected(const llvm::Twine& what, const llvm::Twine& help = "", Code code = Code::UnexpectedToken);

  bool failed() const { return diagnostics_.errorCount() > errorsBefore_; }
  bool hasTooManyErrors() const;

  bool startsDeclaration(const Token& token) const;
  bool startsInFirstColumn(const Token& token) const;
  /// After an error in the declaration that begins at `start`, moves to the next one.
  void skipDeclaration(const Token& start);
  /// After an error in the item that begins at `start`, moves past the `separator` that ends it. False if there is
  /// none, or if the item's brackets do not balance.
  bool skipItem(const Token& start, TokenKind separator);
  /// The bracket that closes `open`, or End.
  const Token& closerOf(const Token& open) const;

private:
  Diagnostic& reportExpected(const llvm::Twine& what, const llvm::Twine& help, Code code);
  bool reportBadToken();
  const Token* findForeignWord() const;

  const SourceFile& source_;
  llvm::ArrayRef<Token> tokens_;
  const Token* current_;
  Diagnostics& diagnostics_;
  std::size_t errorsBefore_;
  Diagnostic discarded_{};
};

} // namespace sigilc::syntax
