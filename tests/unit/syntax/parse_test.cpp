#include "support/syntax_tree.h"

#include <doctest/doctest.h>

using namespace sigilc;
using namespace std::string_literals;
using testing::Parsed;
using testing::TreePicture;

namespace {

std::string inFunction(const std::string& expression) { return "λf()=>T={" + expression + "}"; }

std::string tree(const std::string& expression) {
  const Parsed parsed(inFunction(expression));
  return parsed.file != nullptr ? TreePicture::of(llvm::cast<syntax::FunctionDecl>(parsed.file->decls[0])->body)
                                : parsed.diagnostics.all().front().message;
}

std::string fileTree(const std::string& text) {
  const Parsed parsed(text);
  return parsed.file != nullptr ? TreePicture::of(*parsed.file) : parsed.diagnostics.all().front().message;
}

std::string repeated(const std::string& part, unsigned count) {
  std::string text;
  while (count-- > 0) {
    text += part;
  }
  return text;
}

/// A source with exactly one error: its code, the text underlined, and a part of its message or help.
struct Mistake {
  std::string source;
  std::string code;
  std::string underlined;
  std::string advice;
};

void checkMistakes(const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    INFO(mistake.source.substr(0, 200));
    const Parsed parsed(mistake.source, syntax::Dialect::User);
    CHECK(parsed.file == nullptr);
    CHECK(parsed.diagnostics.errorCount() == 1);
    for (const Diagnostic& error : parsed.diagnostics.all()) {
      const std::string said = error.message + '\n' + (error.helps.empty() ? "" : error.helps.front());
      CHECK(infoOf(error.code).id.str() == mistake.code);
      CHECK(parsed.sources.text(error.range).str() == mistake.underlined);
      CHECK_MESSAGE(said.find(mistake.advice) != std::string::npos, said);
    }
  }
}

std::vector<unsigned> errorLines(const std::string& text) {
  const Parsed parsed(text);
  std::vector<unsigned> lines;
  for (const Diagnostic& error : parsed.diagnostics.all()) {
    lines.push_back(parsed.sources.lineColumn(error.range.begin).line);
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

const std::string unexpected = "SIGIL-PARSE-UNEXPECTED-TOKEN";

} // namespace

TEST_CASE("operators bind as the manual says, from the left") {
  CHECK(tree("1+2*3-4") == "(- (+ 1 (* 2 3)) 4)");
  CHECK(tree("a or b and x") == "(and (or a b) x)");
  CHECK(tree("a<b=x and ¬d") == "(and (= (< a b) x) (¬ d))");
  CHECK(tree("xs filter p map g|>h") == "(|> (map (filter xs p) g) h)");
  CHECK(tree("x|>g map h") == "(|> x (map g h))");
  CHECK(tree("xs reduce g from 0+1 map h") == "(map (reduce xs g (+ 0 1)) h)");
  CHECK(tree("-#a.b[0](1)") == "(- (# (call (at (. a b) 0) 1)))");
  CHECK(tree("a--1") == "(- a (- 1))");
}

TEST_CASE("braces hold a record, a map or a block") {
  CHECK(tree("{}") == "(record)");
  CHECK(tree("Point{x:1}") == tree("({x:1}:Point)"));
  CHECK(tree("match Flag{x=>1}") == "(match Flag (arm x - 1))");
  CHECK(tree("{↦}") == "(dict)");
  CHECK(tree("{a:1,b:2}") == "(record (a 1) (b 2))");
  CHECK(tree("{a↦1,g(x)↦2}") == "(dict (↦ a 1) (↦ (call g x) 2))");
  CHECK(tree("{l (a,[b,.r])=x;a}") == "(l (tuple a (list b r)) x) a");
}

TEST_CASE("names take roots") {
  CHECK(tree("[§list.map,※check::log.contains,µDot,☴pkg::flags.On,bridge::a-b.run]") ==
        "(list §list.map ※check::log.contains •types.Dot ☴pkg::flags.On bridge::a-b.run)");
  const Parsed parsed(inFunction("§list.a(§list.b,•list.d)"));
  CHECK(parsed.file->imports.size() == 2);
}

TEST_CASE("literals") {
  CHECK(tree(R"("a\n\t\"\\b")") == "\"a\n\t\"\\b\"");
  CHECK(tree("\"⟦a⟧ // b\"") == "\"⟦a⟧ // b\"");
  CHECK(tree(R"(['é','\'','😀'])") == "(list char233 char39 char128512)");
  CHECK(tree("[9223372036854775807,-9223372036854775808]") == "(list 9223372036854775807 -9223372036854775808)");
}

TEST_CASE("a parenthesised function after spawnEach's list is no argument") {
  CHECK(tree("concurrent r@2{spawnEach xs (g:F) spawnEach h (1) g}") ==
        "(region r 2 (spawn xs (: g (F))) (spawn (call h 1) g))");
}

TEST_CASE("a contract ends where the body's = starts a line") {
  CHECK(fileTree("λf(n:Int)=>Bool\nrequires n=0\n  or n=1\n=n=1") ==
        fileTree("λf(n:Int)=>Bool requires (n=0 or n=1)\n=(n=1)"));
  CHECK(fileTree("t A=Int\nlabel B") == fileTree("label B t A=Int"));
}

TEST_CASE("a file as editors save it gives the same tree") {
  const std::string clean = fileTree("λf(x:µT)=>String={\n  l s=\"a\nb\";\n  s\n}\n");
  CHECK(fileTree("\xEF\xBB\xBFλf(x:µT)=>String={\r\n\tl s=\"a\r\nb\";\r\n\ts\r\n}") == clean);
  CHECK(fileTree("λf(x:\u03BCT)=>String={\n\u00A0\u00A0l\u00A0s=\"a\nb\";\n  s\n}\n") == clean);
}

TEST_CASE("long runs are not nesting") {
  constexpr unsigned count = 20000;
  for (const std::string& expression :
       {repeated("l x=1;", count) + "x", repeated("1+2*3++", count) + "4", repeated("xs map g|>", count) + "h",
        "match x{" + repeated("1=>2|", count) + "_=>3}", "[" + repeated("1,", count) + "1]"}) {
    CHECK(Parsed(inFunction(expression)).file != nullptr);
  }
}

TEST_CASE("nesting is limited in every form") {
  CHECK(Parsed(inFunction(repeated("g(", 200) + repeated(")", 200))).file != nullptr);
  constexpr unsigned count = 100000;
  for (const std::string& expression :
       {repeated("(", count), repeated("-", count), "x" + repeated(".a", count), "(x:" + repeated("[", count),
        "l " + repeated("A(", count), repeated("concurrent r@", count), repeated("λ()=>T=", count),
        repeated("(", 100) + "x" + repeated(repeated("()", 100) + ")", 100)}) {
    const Parsed parsed(inFunction(expression));
    REQUIRE(parsed.diagnostics.errorCount() == 1);
    CHECK(infoOf(parsed.diagnostics.all().front().code).id == "SIGIL-PARSE-NESTING-TOO-DEEP");
  }
}

TEST_CASE("other languages' syntax gets Sigil's spelling") {
  checkMistakes({
      {inFunction("a&&b"), unexpected, "&&", "`and`"},
      {inFunction("a||b"), unexpected, "||", "`or`"},
      {inFunction("a!=b"), unexpected, "!=", "`≠`"},
      {inFunction("a==b"), unexpected, "==", "`=`"},
      {inFunction("a<=b"), unexpected, "<=", "`≤`"},
      {inFunction("a>=b"), unexpected, ">=", "`≥`"},
      {inFunction("!a"), unexpected, "!", "`¬`"},
      {inFunction("not a"), unexpected, "not", "`¬`"},
      {inFunction("if a then b else d"), unexpected, "if", "match condition"},
      {inFunction("if (a>1) {b} else {d}"), unexpected, "if", "match condition"},
      {inFunction("let x=1;x"), unexpected, "let", "`l name="},
      {inFunction("return 1"), unexpected, "return", "last expression"},
      {inFunction("1 // it's \"one\n"), unexpected, "//", "⟦"},
      {inFunction("1 /* a\nb */"), unexpected, "/*", "⟦"},
      {"# a note\n" + inFunction("1"), unexpected, "#", "⟦"},
      {"fn main() {}", unexpected, "fn", "`λname("},
      {"λf()->Int=1", unexpected, "->", "`=>`"},
      {inFunction("match x{n if n>1=>2|_=>3}"), unexpected, "if", "`when`"},
      {inFunction("match x{1=>2,_=>3}"), unexpected, ",", "`|`"},
      {inFunction("match x{[a,...r]=>2}"), unexpected, "...", "`.`"},
      {inFunction("g();h()"), unexpected, ";", "l _="},
      {inFunction("g()\nh()"), unexpected, "h", "l _="},
      {inFunction("xs map (x=>x)"), unexpected, "=>", "λ(x:Int)"},
      {"main()=>Int=1", unexpected, "main", "starts with `λ`"},
      {inFunction("1e9"), unexpected, "e9", "no exponent"},
      {inFunction("pair.0"), unexpected, "0", "pattern"},
      {inFunction("stdlib::list.sum"), unexpected, "stdlib::list", "`§list`"},
      {"λf(x:Option<Int>)=>T=1", unexpected, "<", "square brackets"},
  });
}

TEST_CASE("mistakes in tokens") {
  checkMistakes({
      {"", "SIGIL-SOURCE-EMPTY", "", "empty"},
      {"\xFF\xFE\xBB\x03"s, "SIGIL-SOURCE-ENCODING", "", "UTF-16"},
      {"t\0 \0A\0"s, "SIGIL-SOURCE-ENCODING", "", "UTF-16"},
      {inFunction("\"caf\xE9\""), "SIGIL-SOURCE-ENCODING", "\xE9", "0xE9"},
      {inFunction("“a”"), "SIGIL-LEX-UNEXPECTED-CHAR", "“", "straight"},
      {inFunction("a\u200Bb"), "SIGIL-LEX-UNEXPECTED-CHAR", "\u200B", "U+200B"},
      {inFunction("a\0"s), "SIGIL-LEX-UNEXPECTED-CHAR", "\0"s, "U+0000"},
      {inFunction("⊤"), "SIGIL-LEX-LEGACY-BOOL", "⊤", "`true`"},
      {"λf()=>T=\"a", "SIGIL-LEX-UNTERMINATED-STRING", "\"a", "close it"},
      {"λf()=>T=g(\"a)\n\nλh()=>T=g(\"b c\")\n", "SIGIL-LEX-UNTERMINATED-STRING", "\"a)", "close it"},
      {"λf()=>T=1 ⟦a", "SIGIL-LEX-UNTERMINATED-COMMENT", "⟦a", "⟧"},
      {"λf()=>T='a", "SIGIL-LEX-UNTERMINATED-CHAR", "'a", "close it"},
      {inFunction("''"), "SIGIL-LEX-EMPTY-CHAR", "''", "empty"},
      {inFunction("'ab'"), "SIGIL-LEX-CHAR-LENGTH", "'ab'", "double quotes"},
      {inFunction(R"("a\d")"), "SIGIL-LEX-INVALID-ESCAPE", R"(\d)", "backslash"},
      {inFunction("9223372036854775808"), "SIGIL-LEX-NUMBER-RANGE", "9223372036854775808", "largest Int"},
  });
}

TEST_CASE("mistakes in the grammar") {
  checkMistakes({
      {"c Max=(1:Int)", "SIGIL-PARSE-CONST-NAME", "Max", "lower"},
      {"c max=1", "SIGIL-PARSE-CONST-UNTYPED", "1", "c max=(value:Type)"},
      {"c max:Int=1", "SIGIL-PARSE-CONST-UNTYPED", ":", "c max=(value:Type)"},
      {"l x=(1:Int);", "SIGIL-PARSE-LOCAL-BINDING", "l", "constant"},
      {inFunction("l x:Int=1;x"), "SIGIL-PARSE-LOCAL-BINDING", ":", "l x=(value:Type);"},
      {"e fs/promises", "SIGIL-PARSE-NS-SEP", "/", "::"},
      {"t P={x:Int,..rest}", "SIGIL-CANON-RECORD-EXACTNESS", "..", "every field"},
      {inFunction("concurrent @2{spawn g()}"), "SIGIL-REGION-NAME", "@", "name@width"},
      {inFunction("concurrent r{spawn g()}"), "SIGIL-REGION-WIDTH-SYNTAX", "{", "r@4"},
      {inFunction("concurrent r@n+1{spawn g()}"), "SIGIL-REGION-WIDTH-SYNTAX", "+", "parentheses"},
      {inFunction("concurrent r@2{l x=1;spawn g()}"), "SIGIL-REGION-BODY", "l", "before `concurrent`"},
      {inFunction("concurrent r@2{spawnEach xs}"), "SIGIL-REGION-BODY", "}", "list function"},
      {inFunction("spawn g()"), "SIGIL-REGION-BODY", "spawn", "region's body"},
      {"λf(c:Int)=>Int=c", unexpected, "c", "another name"},
      {inFunction("l t=1;l u=t;u"), unexpected, "t", "another name"},
      {inFunction("[1 2]"), unexpected, "2", "between items"},
      {"λf(n)=>Int=n", unexpected, "n", "n:Type"},
      {"λf()=>Int=match x{_=>1}", unexpected, "=", "no `=`"},
      {"λf()=>Int=1+\n\nλg()=>Int=2", unexpected, "", "before the next declaration"},
      {inFunction("[1,2,]"), unexpected, ",", "last comma"},
      {inFunction("l x=1\nx"), unexpected, "", "`;`"},
      {inFunction("match x{\n1=>2\n_=>3}"), unexpected, "_", "`|`"},
      {"t Id=Int|String", unexpected, "Int", "Count(Int)"},
      {"λf(p:{x:Int})=>T=1", unexpected, "{x:Int}", "needs a name"},
      {"t A=Int\nmode total", unexpected, "mode", "top"},
      {"λf()=>T\nensures a\nrequires b\n=1", unexpected, "requires", "in that order"},
      {"native t Chan[T]", unexpected, "native", "standard library"},
      {"e bridge::x:{f:λ[T](T)=>T}", unexpected, "[", "generic"},
  });
}

TEST_CASE("each mistake gives one error, and the rest of the file is still read") {
  using Lines = std::vector<unsigned>;
  CHECK(errorLines("λa()=>Int=g(1\n\nt B=\n\nλd()=>Int=1\n\nλh(=>Int=2\n") == Lines{1, 3, 7});
  CHECK(errorLines("λa()=>Int={\n  l x=1+;\n  l y=2;\n  l z=*3;\n  x&&y\n}\n") == Lines{2, 4, 5});
  CHECK(errorLines("λa()=>Int match x{\n  1=>|\n  2=>3|\n  4=>g(,)|\n  _=>5\n}\n") == Lines{2, 4});
  CHECK(errorLines("λa()=>Int={\n  l x=g(1;\n  l y=[2];\n  x\n}\n") == Lines{2});
  CHECK(errorLines(repeated("λa(=>\n", 5000)).size() == 200);
}
