#include "support/syntax_tree.h"

#include <doctest/doctest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <random>

using namespace sigilc;
using testing::Parsed;

namespace {

std::string formatted(const std::string& text, const std::string& effects = "") {
  Parsed parsed(text);
  REQUIRE(parsed.file != nullptr);
  CHECK(brokenFormatPromise(parsed) == "");
  return syntax::format(*parsed.file, Parsed(effects).file, parsed.diagnostics).value_or("refused");
}

std::string expression(const std::string& text) {
  const std::string head = "λf()=>T=";
  const std::string result = formatted(head + "{" + text + "}");
  return result.substr(head.size(), result.size() - head.size() - 1);
}

/// Expressions with explicit grouping everywhere, and comments anywhere.
class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string expression(unsigned depth) {
    if (depth == 0) {
      return pick({"x", "1", "2.50", "\"a\nb\"", "()", "None()", "map", "-9223372036854775808"});
    }
    std::string text;
    for (const char each :
         pick({"$ ~ $", "$ ~ $ ~ $", "$ ~ $ ~ $ ~ $", "$ reduce $ from $", "-$", "¬$", "$($,$)", "$.a", "$[$]", "[$,$]",
               "{a:$}", "{$↦$}", "($:T)", "λ(y:T)=>T=$", "l y=$; $", "using r=${$}", "match ${[a,.b] when $=>$|_=>$}",
               "concurrent r@$:{windowMs:$}{spawn $ spawnEach $ $}"})) {
      if (each == '$') {
        text += '{' + comment() + expression(random_() % depth) + comment() + '}';
      } else {
        text += each == '~' ? pick({"|>", "map", "and", "and", "or", "or", "=", "<", "+", "-", "++", "++", "⧺", "*"})
                            : std::string(1, each);
      }
    }
    return text;
  }

private:
  std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[random_() % choices.size()]; }
  std::string comment() { return random_() % 8 == 0 ? pick({"⟦a⟧", " ⟦b⟧\n", "\n⟦d⟧\n", "⟦two\nlines⟧"}) : ""; }

  std::mt19937 random_;
};

} // namespace

TEST_CASE("every declaration has its layout and its place") {
  CHECK(formatted(R"(mode total
test "works" => !Log world { c log = (†log.capture() : †log.LogEntry) } { true }
rule [µ.B, µ.A] for •topology.out = Through(hide)
ordinary λzeta [T, !Fx] (run : λ(T) => !Fx T) => !Log !Fx Result[T, String] = { l x = 1; x }
λalpha(n : Int) => Int requires n ≥ 0 and n < 9 and n ≠ 4 decreases (n,n) ensures result > 0 match n { 0 => 1 | _ => 2 }
transform λhide(s : String) => String = "*"
c limit = (007 : Int)
featureFlag Fast : Bool createdAt "2026-01-01T00-00-00Z" default false
e bridge::pty : { onData : subscribes λ(Int) => String, put : faults λ(owned [Int]) => Unit, }
effect Io = !Log !Fs
protocol Door Shut → Open via push,open Open → Shut via close terminal = Shut initial = Open
derive json Point
t Point = { x : Int, y : (Int, Int) } where value.x > 0 label [A]
t Shape = Dot | Line(Int)
label A combines [C, B]
)") == R"(mode total

label A combines [B,C]

t Point={
  x:Int,
  y:(
    Int,
    Int
  )
} where value.x>0 label A

t Shape=Dot()|Line(Int)

derive json Point

protocol Door
  Open → Shut via close
  Shut → Open via open, push
  initial = Open
  terminal = Shut

effect Io=!Fs!Log

e bridge::pty:{onData: subscribes λ(Int)=>String,put:faults λ(owned [Int])=>Unit}

featureFlag Fast:Bool
  createdAt "2026-01-01T00-00-00Z"
  default false

c limit=(7:Int)

transform λhide(s:String)=>String="*"

λalpha(n:Int)=>Int
requires n≥0
  and n<9
  and n≠4
decreases (n, n)
ensures result>0
match n{
  0=>1|
  _=>2
}

ordinary λzeta[T,!Fx](run:λ(T)=>!Fx T)=>!Fx!Log Result[
  T,
  String
]={
  l x=1;
  x
}

rule [µ.A,µ.B] for •topology.out=Through(hide)

test "works" =>!Log world {
  c log=(†log.capture():†log.LogEntry)
} {
  true
}
)");
}

TEST_CASE("parentheses stay exactly where they matter") {
  CHECK(expression("((1+2))+(3*4)") == "1+2+3*4");
  CHECK(expression("1-(2-3)") == "1-(2-3)");
  CHECK(expression("a or b and d") == "(a or b) and d");
  CHECK(expression("a or (b and d)") == "a or (b and d)");
  CHECK(expression("(x|>g) map h") == "(x|>g) map h");
  CHECK(expression("xs map λ(x:T)=>T=x") == "xs map (λ(x:T)=>T=x)");
  CHECK(expression("a++(b++d)") == "a\n  ++b\n  ++d");
}

TEST_CASE("literals keep their values") {
  CHECK(expression("1.500+0.00000012+100000000000000000000000.0") == "1.5+0.00000012+100000000000000000000000.0");
  CHECK(expression("\"a\\n\tb\\'\\r\"") == "\"a\n\\tb'\\r\"");
  CHECK(expression(R"('\"'='\n')") == R"('"'='\n')");
}

TEST_CASE("default policy fields go") {
  CHECK(expression("concurrent r@(n):{jitterMs:None(),stopOn:λ(x:E)=>Bool=false}{spawn g()}") ==
        "concurrent r@n{\n  spawn g()\n}");
}

TEST_CASE("comments stay with their code") {
  CHECK(formatted("⟦header⟧\r\n\r\n⟦about b⟧\r\nλb()=>Int = { ⟦opens⟧\r\n  ⟦why x⟧\r\n  l x=1;\r\n⟦long\r\nstory⟧ x }"
                  " ⟦end of b⟧\r\n⟦about a⟧ λa()=>Int=1\r\n⟦footer⟧") ==
        "⟦header⟧\n\n⟦about a⟧\nλa()=>Int=1\n\n⟦about b⟧\n⟦long\nstory⟧\nλb()=>Int={ ⟦opens⟧\n  l x=1; ⟦why x⟧\n  x\n}"
        " ⟦end of b⟧\n\n⟦footer⟧\n");
  CHECK(formatted("λa()=>String=g( ⟦x⟧ \"one\ntwo\")") == "λa()=>String=g(\"one\ntwo\") ⟦x⟧\n");
}

TEST_CASE("a canonical file is left as it is, wherever its comments are") {
  const std::string text = "\n⟦a⟧\nλa()=>Int=1⟦b⟧+2   ⟦d⟧\n⟦f⟧\n\n\nλb()=>Int=1\n⟦g⟧";
  CHECK(formatted(text) == text);
}

TEST_CASE("a project's aliases give effects their shortest spelling") {
  const std::string aliases = "effect Cli=!Disk!Log\neffect Disk=!Clock!Fs\neffect Same=!Clock!Fs\n";
  CHECK(formatted("λa()=>!Timer!Log!Fs!Clock Unit=()", aliases) == "λa()=>!Cli!Timer Unit=()\n");
  CHECK(formatted(aliases, aliases) == "effect Cli=!Disk!Log\n\neffect Disk=!Clock!Fs\n\neffect Same=!Clock!Fs\n");
}

TEST_CASE("a file whose canonical form would nest too deeply is refused") {
  std::string chain = "a";
  for (unsigned count = 0; count < syntax::maxNesting; ++count) {
    chain += " or a and a";
  }
  CHECK(formatted("λf()=>Bool=" + chain) == "refused");
}

TEST_CASE("formatting keeps its promises on random expressions") {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const std::string text = "λf()=>T={" + Generator(seed).expression(4) + "}";
    INFO("seed ", seed, ": ", text);
    Parsed parsed(text);
    REQUIRE(parsed.file != nullptr);
    REQUIRE(brokenFormatPromise(parsed) == "");
  }
}

TEST_CASE("formatting keeps its promises on the library") {
  unsigned count = 0;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(SIGIL_SOURCE_DIR "/runtime/stdlib", error), end;
       !error && entry != end; entry.increment(error)) {
    if (llvm::StringRef(entry->path()).ends_with(".sigil")) {
      INFO(entry->path());
      Parsed parsed((*llvm::MemoryBuffer::getFile(entry->path()))->getBuffer().str());
      REQUIRE(parsed.file != nullptr);
      CHECK(brokenFormatPromise(parsed) == "");
      ++count;
    }
  }
  CHECK(count > 10);
}
