// What the passes decide is plain to see in the C++, so that is where these tests look.
#include "check/check.h"
#include "emit/emit.h"
#include "emit/identifiers.h"
#include "emit/literals.h"
#include "support/loaded.h"

#include <doctest/doctest.h>

namespace sigilc::emit {
namespace {

using doctest::Contains;

struct Compiled {
  explicit Compiled(const std::string& source, const Options& options = {.entry = Entry::Library, .scheduler = ""})
      : loaded({{"main.sigil", source}}, "main.sigil") {
    REQUIRE_MESSAGE(loaded.graph, loaded.report());
    const auto checked = check::checkProgram(*loaded.graph, loaded.sources, loaded.diagnostics);
    REQUIRE_MESSAGE(checked, loaded.report());
    output = compile(*checked, options, loaded.sources, loaded.diagnostics);
  }

  testing::Loaded loaded;
  std::optional<Output> output;
};

doctest::String cppOf(const std::string& source) { return Compiled(source).output.value().units.at(0).text.c_str(); }

TEST_CASE("a parameter that is only read is borrowed, and one that is kept is owned") {
  const auto cpp = cppOf("λsize(name:String,xs:[Int])=>Int=#name+#xs\nλwrap(name:String)=>[String]=[name]");
  CHECK_EQ(cpp, Contains("Int size(const String& name, ListView<Int> xs) {"));
  CHECK_EQ(cpp, Contains("return sigil::listOf<String>({std::move(name)});"));
}

TEST_CASE("a field is moved although another is still to be read") {
  const auto cpp = cppOf("t Log={count:Int,lines:[Int]}\nλnote(log:Log)=>Log={count:log.count,lines:log.lines⧺[1]}");
  CHECK_EQ(cpp, Contains("log.lines = sigil::append(std::move(log.lines), 1);"));
}

TEST_CASE("a node is rebuilt in place") {
  const auto cpp =
      cppOf("t Chain=End()|Link(Int,Chain)\n"
            "λgrow(chain:Chain)=>Chain match chain{End()=>Link(0,End())|Link(n,rest)=>Link(n,grow(rest))}");
  CHECK_EQ(cpp, Contains("chain.own<Link>()._1 = program::grow(sigil::take(rest, chain));"));
}

TEST_CASE("a dead holder lets go before what it shares is updated") {
  const auto cpp = cppOf("λpop(xs:[String])=>[String] match xs{[]=>[]|[x,.rest]=>rest}\n"
                         "λswap(n:Int,xs:[String])=>[String] match n{0=>xs|_=>swap(n-1,[\"x\"]⧺pop(xs))}");
  CHECK_EQ(cpp, Contains("xs = List<String>{};"));
}

TEST_CASE("only what may suspend is a coroutine") {
  const auto cpp = cppOf("λsay()=>!Log Unit=§io.println(\"x\")\nλnap()=>!Timer Unit=§time.sleepMs(1)\n"
                         "λlater()=>!Timer Unit=nap()\nλapply(work:λ()=>!Log Unit)=>!Log Unit=work()\n"
                         "λboth()=>!Log!Timer [λ()=>!Log!Timer Unit]=[say,nap]");
  CHECK_EQ(cpp, Contains("\nUnit say() {"));
  CHECK_EQ(cpp, Contains("\nTask<Unit> nap() {\n  co_return co_await"));
  CHECK_EQ(cpp, Contains("\nTask<Unit> later() {\n  return nap();"));
  CHECK_EQ(cpp, Contains("\nUnit apply(const Fn<Unit()>& work) {"));
}

TEST_CASE("a call that does not wait makes no coroutine, unless it has already had an effect") {
  const std::string wait = "l _=(match n{0=>§time.sleepMs(1)|_=>()}:Unit);n+1}\n";
  const auto cpp = cppOf("λstep(n:Int)=>!Timer Int={" + wait + "λboth()=>!Timer Int=step(0)+step(1)");
  CHECK_EQ(cpp, Contains("co_await step_now(1)"));
  CHECK_EQ(cpp, Contains("    return step(n);\n  }\n  return sigil::ready<Int>("));
  CHECK_NE(cppOf("λstep(n:Int)=>!Log!Timer Int={l _=(§io.println(\"once\"):Unit);" + wait +
                 "λboth()=>!Log!Timer Int=step(0)+step(1)"),
           Contains("step_now"));
}

TEST_CASE("a loop that consumes a linked list frees each link as the variant that it matched") {
  CHECK_EQ(
      cppOf("t Chain=End()|Link(Int,Chain)\n"
            "λbump(chain:Chain)=>Chain match chain{Link(0,rest)=>bump(rest)|Link(n,rest)=>Link(n+1,rest)|_=>chain}"),
      Contains("chain.descend<Link>(rest);"));
}

TEST_CASE("a chain of list operators is one loop, unless a callback has effects") {
  const std::string start = "λsum(xs:[Int])=>";
  const std::string chain = "Int=xs filter (λ(x:Int)=>Bool=x>0) reduce (λ(acc:Int,x:Int)=>";
  CHECK_NE(cppOf(start + chain + "Int=acc+x) from 0"), Contains("push"));
  CHECK_EQ(cppOf(start + "!Random " + chain + "!Random Int=§random.intBetween(x,acc)) from 0"), Contains("kept.push"));
}

TEST_CASE("loops fuse across names and the library's functions, and a range needs no list") {
  const auto cpp = cppOf("λdot(xs:[Int],ys:[Int])=>Int={\n"
                         "  l products=(§list.zip(xs,ys) map (λ(p:(Int,Int))=>Int match p{(x,y)=>x*y}):[Int]);\n"
                         "  §list.sum(products)\n}\n"
                         "λevens(n:Int)=>Int=#(§numeric.range(1,n) filter (λ(x:Int)=>Bool=x%2=0))");
  CHECK_NE(cpp, Contains(" List<"));
  CHECK_EQ(cpp, Contains(" : sigil::Range(1, n)) {"));
}

TEST_CASE("a mapped list is built right after the one that it is joined to, unless it is also kept") {
  const std::string start = "λgrow(front:[Int],xs:[Int])=>[[Int]]={l more=(xs map (λ(x:Int)=>Int=x+1):[Int]);";
  CHECK_EQ(cppOf(start + "[front⧺more]}"), Contains("sigil::roomAfter("));
  CHECK_NE(cppOf(start + "[front⧺more,more]}"), Contains("sigil::roomAfter("));
}

TEST_CASE("a loop stays apart from one that updates what it reads") {
  CHECK_EQ(cppOf("λclear(places:[Int],xs:[Int])=>[Int]=places filter (λ(i:Int)=>Bool=xs[i]>0)\n"
                 "  reduce (λ(acc:[Int],i:Int)=>[Int]=§list.set(i,0,acc)) from xs"),
           Contains("List<Int> acc = std::move(xs);"));
}

TEST_CASE("combinators over a wrapped function leave no closure") {
  const auto cpp = cppOf("t Step=Step(λ(Int)=>Int)\nλrun(step:Step,n:Int)=>Int match step{Step(fn)=>fn(n)}\n"
                         "λplus(k:Int)=>Step=Step(λ(n:Int)=>Int=n+k)\n"
                         "λthen(a:Step,b:Step)=>Step=Step(λ(n:Int)=>Int=run(b,run(a,n)))\n"
                         "λuse(k:Int)=>Int=run(then(plus(k),then(plus(1),plus(k))),0)");
  CHECK_EQ(cpp, Contains("\nInt use(Int k) {\n  return plus_lambda(plus_lambda(plus_lambda(0, k), 1), k);"));
}

TEST_CASE("a callback that one call reaches is a plain match, and recursion through it a loop") {
  const auto cpp =
      cppOf("λhalve(n:Int)=>Option[Int] match n{0=>None()|_=>Some(n/2)}\n"
            "λdrain(n:Int)=>Option[Int]=¶option.bindOption(λ(half:Int)=>Option[Int]=drain(half),halve(n))");
  CHECK_NE(cpp, Contains("bindOption"));
  CHECK_NE(cpp, Contains("_group"));
  CHECK_EQ(cpp, Contains("while (true) {"));
}

TEST_CASE("a record that is read again gives up the fields that are not") {
  CHECK_EQ(cppOf("t Log={count:Int,lines:[Int]}\nλnote(log:Log)=>Log={count:1,lines:log.lines⧺[1]}\n"
                 "λboth(log:Log)=>(Log,Int)=(note(log),log.count+1)"),
           Contains("note(Log{.count = log.count, .lines = std::move(log.lines)})"));
}

TEST_CASE("recursion that joins its own result is a loop over one buffer") {
  const auto cpp = cppOf("λsquares(xs:[Int])=>[Int] match xs{[]=>[]|[x,.rest]=>[x*x]⧺squares(rest)}");
  CHECK_EQ(cpp, Contains("List<Int> squares_onto(ListView<Int> xs, List<Int> builtAtStart) {"));
  CHECK_EQ(cpp, Contains("built.push("));
}

TEST_CASE("a tree that recursion walks is borrowed, and a loop holds what it moves on to") {
  const auto cpp =
      cppOf("t Term=Lit(Int)|Pair(Term,Term)|Quote(Term)|Run(Term)\n"
            "λeval(term:Term)=>Term match term{\n"
            "  Pair(a,b)=>Pair(eval(b),eval(a))|Quote(inner)=>inner|Run(code)=>force(eval(code))|_=>term}\n"
            "λforce(value:Term)=>Term=eval(value)");
  CHECK_EQ(cpp, Contains("Term eval(const Term& termAtStart) {"));
  CHECK_EQ(cpp, Contains("termHeld = program::eval(code);\n      term = &termHeld;"));
}

TEST_CASE("a function whose JavaScript extern hides its effects is not fused, and stays a plain function") {
  const auto cpp = cppOf("e console\nλsay(n:Int)=>Int={l _=(console.log(n):Unit);n}\n"
                         "λtwice(xs:[Int])=>[Int]=xs map say map say");
  CHECK_EQ(cpp, Contains("mapped2.push"));
  CHECK_NE(cpp, Contains("Task<"));
}

TEST_CASE("a known callback is called directly") {
  const auto cpp = cppOf("λodd(n:Int)=>Bool=n%2=1\nλallOdd(xs:[Int])=>Bool=§list.all(odd,xs)");
  CHECK_EQ(cpp, Contains("return list_all_Int_odd(xs);"));
  CHECK_NE(cpp, Contains("Fn<"));
}

TEST_CASE("two operands that may fault keep their order") {
  CHECK_EQ(cppOf("λdot(a:Int,b:Int)=>Int=a*a+b*b"),
           Contains("  const Int product = sigil::multiply(a, a, AT(1, 25));\n"
                    "  return sigil::add(product, sigil::multiply(b, b, AT(1, 29)), AT(1, 27));\n"));
}

TEST_CASE("a generic that needs endless copies is refused") {
  for (const char* source : {"λdeep[T](x:T)=>Int=1+deep([x])\nλuse()=>Int=deep(1)",
                             "t Nest[T]=Flat(T)|More(Nest[[T]])\nλuse()=>Nest[Int]=Flat(1)"})
    CHECK_EQ(Compiled(source).loaded.codes(), "SIGIL-TYPE-UNBOUNDED-INSTANTIATION");
}

TEST_CASE("a large program is split, unless one file is asked for") {
  std::string source = "λmain()=>Int=step2000(0)\nλstep0(n:Int)=>Int=n\n";
  for (int step = 1; step <= 2000; ++step)
    source += "λstep" + std::to_string(step) + "(n:Int)=>Int=1+step" + std::to_string(step - 1) + "(n)\n";
  CHECK_EQ(Compiled(source, {.scheduler = "", .maxUnits = 8}).output->units.size(), 3);
  CHECK_EQ(Compiled(source, {.scheduler = "", .maxUnits = 1}).output->units.size(), 1);
}

TEST_CASE("literals mean exactly their value") {
  CHECK_EQ(quoted("é\"\\\n?\?/"), R"("é\"\\\n?\?/")");
  CHECK_EQ(quoted(llvm::StringRef("\0"
                                  "1\xff",
                                  3)),
           R"("\0001\377")");
  CHECK_EQ(quoted(std::string{'\xe2', '\x80', '\xae'}), R"("\342\200\256")");
  CHECK_EQ(charLiteral('\''), R"(U'\'')");
  CHECK_EQ(floatLiteral(0.1 + 0.2), "0.30000000000000004");
  CHECK_EQ(floatLiteral(100), "100.0");
}

TEST_CASE("names are unique in their scope, and free again after it") {
  NameScope scope;
  CHECK_EQ(scope.claim("class"), "class_");
  CHECK_EQ(scope.claim("contract.assert"), "contract_assert_");
  CHECK_EQ(scope.claim("x2"), "x2");
  CHECK_EQ(scope.claim("x"), "x");
  const std::size_t mark = scope.mark();
  CHECK_EQ(scope.claim("x"), "x3");
  CHECK_EQ(scope.claim("y"), "y");
  scope.release(mark);
  CHECK_EQ(scope.claim("y"), "y");
}

} // namespace
} // namespace sigilc::emit
