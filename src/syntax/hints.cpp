#include "syntax/hints.h"

#include "syntax/cursor.h"
#include "syntax/literals.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Unicode.h>

namespace sigilc::syntax {
namespace {

using enum TokenKind;
using Hint = llvm::StringSwitch<llvm::StringRef>;

constexpr llvm::StringLiteral branchHint = "branch with `match condition{true=>a|false=>b}`";
constexpr llvm::StringLiteral commentHint = "a comment is written ⟦ like this ⟧";

bool isInDashOrHashComment(const Cursor& cursor) {
  const Token* first = &cursor.peek();
  while (!first->startsLine) {
    --first;
  }
  const Token& second = cursor.after(*first);
  return (first->kind == Hash && second.range.begin > first->range.end) ||
         (first->kind == Minus && second.kind == Minus);
}

llvm::StringRef hintForNeighbours(const Cursor& cursor) {
  const Token& before = cursor.previous();
  const Token& token = cursor.peek();
  if ((before.kind == Int || before.kind == Float) && cursor.touchesPrevious() &&
      (token.isWord() || token.kind == Underscore)) {
    return "a number is plain decimal digits, such as 1000 or 0.5, with no exponent, prefix or separator";
  }
  if (before.kind == Underscore && token.isWord() && cursor.touchesPrevious()) {
    return "a name starts with a letter; write `_` alone to ignore a value";
  }
  if (before.kind == Dot && token.kind == Int) {
    return "take a tuple apart with a pattern, `l (first,second)=pair;`, and write a Float with digits on both sides";
  }
  if (before.kind == Upper && token.kind == Less) {
    return "type arguments go in square brackets: `Option[Int]`";
  }
  if (before.kind == Semicolon && token.kind == CloseBrace) {
    return "a block ends with the expression that is its value; `()` is the Unit value";
  }
  return "";
}

} // namespace

llvm::StringRef hintForWord(llvm::StringRef word) {
  return Hint(word)
      .Cases({"if", "then", "else", "elif", "unless"}, branchHint)
      .Cases({"switch", "case"}, "branch with `match value{pattern=>result|_=>other}`")
      .Cases({"let", "var", "val", "const"},
             "bind a local with `l name=(value:Type);`, or declare a constant with `c name=(value:Type)`")
      .Cases({"fn", "fun", "func", "function", "def", "lambda"}, "a function is `λname(x:Int)=>Int=x+1`")
      .Cases({"for", "while", "loop"}, "use `map`, `filter`, `reduce … from …`, or a function that calls itself")
      .Case("return", "a function's result is the value of its last expression")
      .Case("not", "write `¬`")
      .Cases({"type", "struct", "enum", "class", "interface"},
             "declare a record as `t Point={x:Int,y:Int}`, and a sum as `t Shape=Dot()|Line(Int)`")
      .Cases({"import", "use", "include"}, "name a module where you use it: `§list.sum(xs)`, `•myModule.run()`")
      .Cases({"export", "pub"}, "everything in a .lib.sigil file is visible to other modules")
      .Cases({"throw", "raise", "try", "catch"}, "return a `Result` and match on it")
      .Cases({"async", "await"},
             "calls wait by themselves; run work side by side with `concurrent name@width{spawn …}`")
      .Default("");
}

bool introducesClause(llvm::StringRef word) {
  return llvm::StringSwitch<bool>(word).Cases({"if", "while", "switch", "function", "fn"}, true).Default(false);
}

bool opensDeclaration(llvm::StringRef word) {
  return llvm::StringSwitch<bool>(word)
      .Cases({"mode", "total", "ordinary", "transform", "label", "rule", "derive", "protocol", "featureFlag"}, true)
      .Cases({"test", "native", "internal"}, true)
      .Cases({"fn", "func", "function", "def", "type", "struct", "enum", "import", "export"}, true)
      .Default(false);
}

llvm::StringRef hintForCharacter(llvm::StringRef character) {
  return Hint(character)
      .Cases({"“", "”", "„", "«", "»", "`"}, "a string goes between straight double quotes: \"text\"")
      .Cases({"‘", "’"}, "use straight quotes: \"text\" for a string, 'a' for a character")
      .Case("?", branchHint)
      .Case("&", "write `and`")
      .Case("~", "write `¬` to negate a Bool")
      .Cases({"\\", "Λ", "𝜆"}, "a function starts with `λ`, U+03BB")
      .Case("$", "join text with `++`; there is no interpolation")
      .Cases({"−", "–", "—"}, "write the ASCII `-`")
      .Case("×", "write `*`")
      .Case("÷", "write `/`")
      .Case("⇒", "write `=>`")
      .Cases({"·", "∙", "●"}, "a project module starts with `•`, U+2022")
      .Case("⟧", "no comment is open here; comments do not nest")
      .Default("outside strings and comments, names use only ASCII letters, digits and `_`");
}

llvm::StringRef hintForTokens(const Cursor& cursor) {
  if (isInDashOrHashComment(cursor)) {
    return commentHint;
  }
  if (const llvm::StringRef hint = hintForNeighbours(cursor); !hint.empty()) {
    return hint;
  }
  switch (cursor.peek().kind) {
  case Semicolon: return "`;` only ends a binding: `l name=(value:Type);`, or `l _=(step():Unit);` for its effects";
  case StateArrow: return "write `=>`, or `↦` in a map";
  case Dots: return "the rest of a list pattern is `.rest`; join lists with `⧺`; for a range use `§numeric.range`";
  case ForeignOperator: {
    const std::optional<BinaryOp> meaning = meaningOfForeignOperator(cursor.text(cursor.peek()));
    return !meaning ? "write `=>`, or `↦` in a map" : *meaning == BinaryOp::Equal ? "write `=`" : "";
  }
  default: return "";
  }
}

llvm::StringRef hintInsideBrackets(const Token& open, const Token& found, llvm::StringRef alternative) {
  if (open.kind == OpenParen && found.kind == Arrow) {
    return "a lambda states its types: `λ(x:Int)=>Int=x+1`";
  }
  if (!found.isWord() && !found.isRoot() && !found.isLiteral()) {
    return "";
  }
  if (alternative == "`,`") {
    return "put `,` between items";
  }
  return open.kind == OpenBrace && alternative.empty() && found.startsLine
             ? "only the last step of a block stands alone; write each one before it as `l _=(step():Unit);`"
             : "";
}

std::optional<BinaryOp> meaningOfForeignOperator(llvm::StringRef text) {
  return llvm::StringSwitch<std::optional<BinaryOp>>(text)
      .Cases({"&&", "∧"}, BinaryOp::And)
      .Cases({"||", "∨"}, BinaryOp::Or)
      .Cases({"==", "==="}, BinaryOp::Equal)
      .Cases({"!=", "!==", "/=", "<>"}, BinaryOp::NotEqual)
      .Case("<=", BinaryOp::LessEqual)
      .Case(">=", BinaryOp::GreaterEqual)
      .Case("**", BinaryOp::Power)
      .Default(std::nullopt);
}

std::string describeCharacter(llvm::StringRef character) {
  const char32_t codePoint = firstCodePoint(character);
  const std::string digits = llvm::utohexstr(codePoint);
  const std::string number = "U+" + std::string(4 - std::min<std::size_t>(digits.size(), 4), '0') + digits;
  return llvm::sys::unicode::isPrintable(static_cast<int>(codePoint)) ? "`" + character.str() + "` (" + number + ")"
                                                                      : number;
}

std::string describeToken(const Token& token, llvm::StringRef text) {
  constexpr std::size_t longestShown = 60;
  switch (token.kind) {
  case End: return "the end of the file";
  case String: return "a string";
  case Char: return "a character";
  default:
    return (token.isKeyword() ? "the reserved word `" : "`") + text.take_front(longestShown).str() +
           (text.size() > longestShown ? "…`" : "`");
  }
}

} // namespace sigilc::syntax
