#include "check/check.h"
#include "check/style/style.h"
#include "support/loaded.h"
#include "support/syntax_tree.h"

#include <doctest/doctest.h>

using namespace sigilc;
using testing::Loaded;

namespace {

/// The codes of the style errors in a program that is otherwise right.
std::string verdict(const Loaded::Files& files, const std::string& entry) {
  Loaded loaded(files, entry);
  REQUIRE_MESSAGE(loaded.graph.has_value(), loaded.report());
  const auto program = check::checkProgram(*loaded.graph, loaded.sources, loaded.diagnostics);
  REQUIRE_MESSAGE(program != nullptr, loaded.report());
  check::checkCanonicalForm(*loaded.graph, program.get(), loaded.diagnostics);
  return loaded.codes();
}

std::string asWritten(const std::string& text, const std::string& name = "a.lib.sigil") {
  return verdict({{name, text}}, name);
}

std::string laidOut(const std::string& text) {
  testing::Parsed parsed(text);
  REQUIRE_MESSAGE(parsed.file != nullptr, text);
  return *syntax::format(*parsed.file, nullptr, parsed.diagnostics);
}

std::string library(const std::string& text) { return asWritten(laidOut(text)); }
std::string program(const std::string& text) { return asWritten(laidOut(text), "a.sigil"); }

std::string inProject(const std::string& path, const std::string& text) {
  return verdict({{"sigil.json", R"({"name":"app","version":"1"})"}, {path, laidOut(text)}}, path);
}

/// `self` matches its list against `[]` and `[x,.rest]`.
std::string listRecursion(const std::string& result, const std::string& base, const std::string& step) {
  return library("λodd(n:Int)=>Bool=n%2=1 λself(xs:[Int])=>" + result + " match xs{[]=>" + base + "|[x,.rest]=>" +
                 step + "}");
}

const std::string emptyMain = "λmain()=>Unit=()\n";

} // namespace

TEST_CASE("layout") {
  CHECK(asWritten("⟦why⟧\nλa()=>Int=1 ⟦what⟧\n") == "");
  CHECK(asWritten("λa()=>Int = 1\n") == "SIGIL-CANON-SOURCE-FORM");
  CHECK(asWritten("λa()=>Int=1\nλb()=>Int=1\n") == "SIGIL-CANON-SOURCE-FORM");
  CHECK(asWritten("λa()=>Int=1") == "SIGIL-CANON-EOF-NEWLINE");
  CHECK(asWritten("λa()=>Int=1 \n") == "SIGIL-CANON-TRAILING-WHITESPACE");
  CHECK(asWritten("λa()=>Int=1\n\n\nλb()=>Int=1\n") == "SIGIL-CANON-BLANK-LINES");
  CHECK(asWritten("λa()=>[Int]=[\n  ⟦first⟧\n  1,\n  2\n]\n") == "SIGIL-CANON-BLANK-LINES");
  CHECK(asWritten("λa()=>Int=1\r\n") == "SIGIL-LEX-CRLF");
  CHECK(asWritten("λa()=>[Int]=[\n\t1,\n\t2\n]\n") == "SIGIL-LEX-TAB");
  CHECK(asWritten("\xEF\xBB\xBFλa()=>Int=1\n") == "SIGIL-LEX-UNEXPECTED-CHAR");
}

TEST_CASE("order") {
  CHECK(asWritten("λa()=>Int=1\n\nt B=Int\n") == "SIGIL-CANON-DECL-CATEGORY-ORDER");
  CHECK(asWritten("λb()=>Int=1\n\nλa()=>Int=1\n") == "SIGIL-CANON-DECL-ALPHABETICAL");
  CHECK(asWritten("c b=(1:Int)\n\nc a=(1:Int)\n") == "");
  CHECK(asWritten("λa(f:λ()=>!Log!Fs Int)=>!Log!Fs Int=f()\n") == "SIGIL-CANON-EFFECT-ORDER");
  CHECK(library("λa(y:Int,x:Int)=>Int=x+y") == "SIGIL-CANON-PARAM-ORDER");
  CHECK(library("λa()=>λ(Int,Int)=>Int=λ(y:Int,x:Int)=>Int=x+y") == "");
  CHECK(library("t P={x:Int,y:Int} λa(p:P)=>Int match p{{y,x}=>x+y}") == "SIGIL-CANON-RECORD-PATTERN-FIELD-ORDER");
}

TEST_CASE("names") {
  CHECK(asWritten(emptyMain, "Main.sigil") == "SIGIL-CANON-FILENAME-CASE");
  CHECK(asWritten(emptyMain, "my-main.sigil") == "SIGIL-CANON-FILENAME-FORMAT");
  CHECK(asWritten(emptyMain, "1st.sigil") == "SIGIL-CANON-FILENAME-FORMAT");
  CHECK(library("λparseURL2(n:Int)=>Int=n t IO=Int") == "");
  CHECK(library("λa(n:Int)=>Int match n{the_n=>the_n}") == "SIGIL-CANON-IDENTIFIER-FORM");
  CHECK(library("t My_Id=Int") == "SIGIL-CANON-TYPE-NAME-FORM");
  CHECK(library("t Box[T_1]=Box(T_1)") == "SIGIL-CANON-TYPE-VAR-FORM");
  CHECK(library("t A=Is_A()") == "SIGIL-CANON-CONSTRUCTOR-NAME-FORM");
  CHECK(library("t A={my_x:Int}") == "SIGIL-CANON-RECORD-FIELD-FORM");
  CHECK(library("e bridge::my_lib:{run:λ()=>Int}") == "SIGIL-CANON-MODULE-PATH-FORM");
}

TEST_CASE("what a file may hold") {
  CHECK(library(emptyMain) == "SIGIL-CANON-LIB-NO-MAIN");
  CHECK(program("λa()=>Int=1") == "SIGIL-CANON-EXEC-NEEDS-MAIN");
  CHECK(program(emptyMain + "test \"a\" {true}") == "");
  CHECK(inProject("tests/a.sigil", "test \"a\" {true}") == "SIGIL-CANON-TEST-NEEDS-MAIN");
  CHECK(inProject("src/main.sigil", emptyMain + "test \"a\" {true}") == "SIGIL-CANON-TEST-LOCATION");
  CHECK(inProject("src/types.lib.sigil", "label A t B=Int") == "");
  CHECK(inProject("src/types.lib.sigil", "λa()=>Int=1") == "SIGIL-CANON-TYPE-DECL-PLACEMENT");
  CHECK(inProject("src/a.lib.sigil", "t B=Int") == "SIGIL-CANON-TYPE-DECL-PLACEMENT");
  CHECK(inProject("src/a.lib.sigil", "effect Io=!Fs!Log") == "SIGIL-CANON-EFFECT-DECL-PLACEMENT");
  CHECK(inProject("src/a.lib.sigil", "transform λa(n:Int)=>Int=0") == "SIGIL-CANON-POLICY-DECL-PLACEMENT");
  CHECK(inProject("src/flags.lib.sigil", "featureFlag A:Bool createdAt \"today\" default true") ==
        "SIGIL-CANON-FEATURE-FLAG-DECL");
}

TEST_CASE("unused declarations") {
  CHECK(program("t A=X()|Y() c one=(1:Int) λmain()=>Int match X(){X()=>one|Y()=>2}") == "");
  CHECK(program("t A=Int " + emptyMain) == "SIGIL-CANON-UNUSED-DECLARATION");
  CHECK(program("λspin(n:Int)=>Int=spin(n) " + emptyMain) == "SIGIL-CANON-UNUSED-DECLARATION");
  CHECK(program("e console:{log:λ(String)=>!Log Unit} " + emptyMain) == "SIGIL-CANON-UNUSED-EXTERN");
}

TEST_CASE("bindings") {
  CHECK(library("λa(n:Int)=>Int={l x=(n+1:Int);x*x}") == "");
  CHECK(library("λa(f:λ()=>!Log Int)=>!Log Int={l x=(f():Int);l _=(f():Int);x}") == "");
  CHECK(library("λa(n:Int)=>Int={l x=(n+1:Int);n}") == "SIGIL-CANON-UNUSED-BINDING");
  CHECK(library("λa(n:Int)=>Int={l x=(n+1:Int);x}") == "SIGIL-CANON-SINGLE-USE-PURE-BINDING");
  CHECK(library("λa(n:Int)=>Int={l _=(n+1:Int);n}") == "SIGIL-CANON-DEAD-PURE-DISCARD");
}

TEST_CASE("second names for what exists") {
  CHECK(library("λa(xs:[Int])=>Int=§list.sum(xs)") == "SIGIL-CANON-HELPER-DIRECT-WRAPPER");
  CHECK(library("λa(f:λ(Int)=>Int,xs:[Int])=>[Int]=xs map f") == "SIGIL-CANON-HELPER-DIRECT-WRAPPER");
  CHECK(library("λa(xs:[Int])=>Int=§list.sum(xs⧺xs)") == "");
  CHECK(library("λa(f:λ(Int)=>Bool,xs:[Int])=>Int=#(xs filter f)") == "SIGIL-CANON-TRAVERSAL-FILTER-COUNT");
  CHECK(library("t P={x:Int} λa(p:P)=>§json.JsonValue=§json.JsonNull()") == "SIGIL-CANON-JSON-DIRECT-CODEC");
  CHECK(library("t P={x:Int} derive json P λa(p:P)=>String=stringifyP(p)") == "SIGIL-CANON-JSON-DIRECT-CODEC");
  CHECK(library("t P={x:Int} derive json P c a=(encodeP:λ(P)=>§json.JsonValue)") == "SIGIL-CANON-JSON-DIRECT-CODEC");
  CHECK(library("t P={f:λ()=>Int} λa(p:P)=>§json.JsonValue=§json.JsonNull()") == "");
  CHECK(library("t M=M(Option[Int]) t P={m:Option[M]} λa(p:P)=>§json.JsonValue=§json.JsonNull()") == "");
}

TEST_CASE("recursion") {
  CHECK(library("λa(n:Int)=>Int=b(n) λb(n:Int)=>Int=a(n)") == "SIGIL-CANON-MUTUAL-RECURSION");
  CHECK(library("λa(n:Int)=>Int=a(n-1)+a(n-2)") == "SIGIL-CANON-BRANCHING-SELF-RECURSION");
  CHECK(library("λa(k:Int,n:Int)=>Int=a(k,n-1)+a(k+1,n-1)") == "");
  CHECK(library("λa(n:Int)=>λ()=>Int=a(n)") == "SIGIL-CANON-RECURSION-CPS");
  CHECK(library("λa(xs:[Int])=>Int match #xs{0=>0|_=>a([])}") == "SIGIL-CANON-RECURSION-COLLECTION-NONSTRUCTURAL");
  CHECK(library("λa(n:Int)=>[Int]=a(n-1)⧺[n]") == "SIGIL-CANON-RECURSION-APPEND-RESULT");
}

TEST_CASE("clones of list helpers") {
  CHECK(listRecursion("Bool", "true", "odd(x) and self(rest)") == "SIGIL-CANON-RECURSION-ALL-CLONE");
  CHECK(listRecursion("Bool", "false", "self(rest) or odd(x)") == "SIGIL-CANON-RECURSION-ANY-CLONE");
  CHECK(listRecursion("[Int]", "[]", "[x+1]⧺self(rest)") == "SIGIL-CANON-RECURSION-MAP-CLONE");
  CHECK(listRecursion("[Int]", "[]", "self(rest)⧺[x]") == "SIGIL-CANON-RECURSION-REVERSE-CLONE");
  CHECK(listRecursion("[Int]", "[]", "[x,x]⧺self(rest)") == "SIGIL-CANON-RECURSION-FLATMAP-CLONE");
  CHECK(listRecursion("[Int]", "[]", "match odd(x){true=>[x]⧺self(rest)|false=>self(rest)}") ==
        "SIGIL-CANON-RECURSION-FILTER-CLONE");
  CHECK(listRecursion("Option[Int]", "None()", "match odd(x){true=>Some(x)|false=>self(rest)}") ==
        "SIGIL-CANON-RECURSION-FIND-CLONE");
  CHECK(listRecursion("Int", "0", "x*2+1+self(rest)") == "SIGIL-CANON-RECURSION-FOLD-CLONE");
  CHECK(listRecursion("Int", "0", "1+self(rest)") == "");
}
