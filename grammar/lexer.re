// Sigil's tokens. re2c turns this file into C++.
#include "syntax/token.h"

namespace sigilc::syntax {
namespace {

class Scanner {
public:
  Scanner(const SourceFile& source, std::size_t offset, Tokens& out)
      : first_(source.text().bytes_begin()), limit_(source.text().bytes_end()), cursor_(first_ + offset),
        base_(source.locAt(0)), out_(out) {}

  void run() {
    for (TokenKind kind = TokenKind::Unknown; kind != TokenKind::End;) {
      kind = next();
      out_.tokens.push_back({kind, startsLine_, matched()});
      startsLine_ = false;
    }
  }

private:
  Range matched() const { return {base_ + static_cast<Loc>(start_ - first_), base_ + static_cast<Loc>(cursor_ - first_)}; }

  TokenKind next() {
    using enum TokenKind;
    for (;;) {
      start_ = cursor_;
      const unsigned char* marker = cursor_;
      /*!re2c
        re2c:define:YYCTYPE = "unsigned char";
        re2c:define:YYCURSOR = cursor_;
        re2c:define:YYLIMIT = limit_;
        re2c:define:YYMARKER = marker;
        re2c:yyfill:enable = 0;
        re2c:eof = 0;
        re2c:encoding:utf8 = 1;

        space      = [ \t\u00A0\u2007\u202F];
        wordPart   = [a-zA-Z0-9_];
        digits     = [0-9]+;
        stringPart = [^"\\] | "\\" [^];
        charPart   = [^'\\\r\n] | "\\" [^\r\n];

        $        { return End; }
        space+   { continue; }
        [\r\n]+  { startsLine_ = true; continue; }

        "⟦" [^⟧]* "⟧" {
          out_.comments.push_back(matched());
          continue;
        }

        "and"        { return KwAnd; }
        "c"          { return KwConst; }
        "concurrent" { return KwConcurrent; }
        "decreases"  { return KwDecreases; }
        "e"          { return KwExtern; }
        "effect"     { return KwEffect; }
        "ensures"    { return KwEnsures; }
        "false"      { return KwFalse; }
        "l"          { return KwLet; }
        "match"      { return KwMatch; }
        "mut"        { return KwMut; }
        "or"         { return KwOr; }
        "requires"   { return KwRequires; }
        "spawn"      { return KwSpawn; }
        "spawnEach"  { return KwSpawnEach; }
        "subscribes" { return KwSubscribes; }
        "t"          { return KwType; }
        "true"       { return KwTrue; }
        "using"      { return KwUsing; }
        "when"       { return KwWhen; }

        [a-z] wordPart*          { return Lower; }
        [A-Z] wordPart*          { return Upper; }
        digits                   { return Int; }
        digits "." digits        { return Float; }
        ["] stringPart* ["]      { return String; }
        ['] charPart* [']        { return Char; }

        "§"             { return StdlibRoot; }
        "¶"             { return CoreRoot; }
        "†"             { return WorldRoot; }
        "※"             { return TestRoot; }
        "•"             { return SourceRoot; }
        [\u00B5\u03BC]  { return TypesRoot; } // the micro sign, and the Greek letter that looks the same
        "¤"             { return ConfigRoot; }
        "☴"             { return PackageRoot; }

        "("  { return OpenParen; }
        ")"  { return CloseParen; }
        "["  { return OpenBracket; }
        "]"  { return CloseBracket; }
        "{"  { return OpenBrace; }
        "}"  { return CloseBrace; }
        "λ"  { return Lambda; }
        "=>" { return Arrow; }
        "↦"  { return MapsTo; }
        "→"  { return StateArrow; }
        ":"  { return Colon; }
        "::" { return PathSeparator; }
        ";"  { return Semicolon; }
        ","  { return Comma; }
        "."  { return Dot; }
        "@"  { return At; }
        "|"  { return Bar; }
        "_"  { return Underscore; }
        "!"  { return Bang; }
        "#"  { return Hash; }
        "¬"  { return Not; }
        "|>" { return Pipe; }
        "="  { return Equal; }
        "≠"  { return NotEqual; }
        "<"  { return Less; }
        ">"  { return Greater; }
        "≤"  { return LessEqual; }
        "≥"  { return GreaterEqual; }
        "+"  { return Plus; }
        "-"  { return Minus; }
        "++" { return Append; }
        "⧺"  { return ListAppend; }
        "*"  { return Star; }
        "/"  { return Slash; }
        "%"  { return Percent; }
        "^"  { return Caret; }

        // What follows is never valid; it is told apart for the sake of the error message.
        "//" [^\r\n]* | "/*" ([^*] | "*"+ [^*/])* ("*"+ "/" | "*"*) {
          out_.foreignComments.push_back(matched());
          continue;
        }
        "&&" | "||" | "==" | "===" | "!=" | "!==" | "/=" | "<>" | "<=" | ">=" | "->" | "**" | "∧" | "∨" {
          return ForeignOperator;
        }
        ".." "."?                  { return Dots; }
        [⊤⊥]                       { return LegacyBool; }
        ["] stringPart* "\\"?      { return UnterminatedString; }
        ['] charPart*              { return UnterminatedChar; }
        "⟦" [^⟧]*                  { return UnterminatedComment; }
        [^]                        { return Unknown; }
        *                          { return Unknown; }
      */
    }
  }

  const unsigned char* first_;
  const unsigned char* limit_;
  const unsigned char* cursor_;
  const unsigned char* start_ = nullptr;
  Loc base_;
  Tokens& out_;
  bool startsLine_ = true;
};

} // namespace

void scan(const SourceFile& source, std::size_t offset, Tokens& out) { Scanner(source, offset, out).run(); }

} // namespace sigilc::syntax
