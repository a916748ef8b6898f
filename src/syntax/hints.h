// What to tell someone who writes another language's syntax. Each hint is empty when there is nothing to say.
#pragma once

#include "syntax/ast.h"
#include "syntax/token.h"

#include <optional>
#include <string>

namespace sigilc::syntax {

class Cursor;

/// For keywords such as `if` and `let`.
llvm::StringRef hintForWord(llvm::StringRef word);
/// Whether the keyword is followed by a condition, so that its error shows only after that.
bool introducesClause(llvm::StringRef word);
/// Whether a line that begins with this word, which is not reserved, is meant as a declaration.
bool opensDeclaration(llvm::StringRef word);
llvm::StringRef hintForCharacter(llvm::StringRef character);
/// For the unexpected token under the cursor, in the light of its neighbours.
llvm::StringRef hintForTokens(const Cursor& cursor);
/// For a token that stands where the bracket `open` could close, or `alternative` could come.
llvm::StringRef hintInsideBrackets(const Token& open, const Token& found, llvm::StringRef alternative);
/// What a ForeignOperator such as `&&` stands for.
std::optional<BinaryOp> meaningOfForeignOperator(llvm::StringRef text);

std::string describeCharacter(llvm::StringRef character);
std::string describeToken(const Token& token, llvm::StringRef text);

} // namespace sigilc::syntax
