#pragma once

#include "base/arena.h"
#include "syntax/ast.h"

namespace sigilc::syntax {

class Cursor;

/// Takes a literal token and gives its value. It reports bad escapes and numbers out of range.
Literal takeLiteral(Cursor& cursor, Arena& arena);

/// Int, Float, Bool, String, Char, Unit or Never.
bool isPrimitiveName(llvm::StringRef name);
inline bool startsUpper(llvm::StringRef name) { return name.front() >= 'A' && name.front() <= 'Z'; }

/// `text` is valid UTF-8 and not empty.
char32_t firstCodePoint(llvm::StringRef text);

} // namespace sigilc::syntax
