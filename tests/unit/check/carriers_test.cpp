// Each guarantee holds however a value travels: a violation is wrapped in random compositions of carriers and must be
// rejected, and its corrected form must be accepted.
#include "fixture.h"

#include <random>
#include <vector>

namespace {

/// An expression that gives the value `$` of type `%`, with the declarations that it needs. `@` makes names unique.
struct Carrier {
  std::string expression;
  std::string declarations = "";
};

const std::vector<Carrier> carriers = {
    {"{count:0,field:$}.field"},
    {"(match {count:0,field:$}{{count:_,field:x@}=>x@})"},
    {"(match (1,$){(_,x@)=>x@})"},
    {"(match Wrap@($){Wrap@(x@)=>x@})", "t Wrap@=Wrap@(%)"},
    {"(match Box@($){Box@(x@)=>x@})", "t Box@[T]=Box@(T)"},
    {"[$][0]"},
    {"§list.reverse([$])[0]"},
    {"([$] map (λ(x@:%)=>%=x@))[0]"},
    {"§list.mapEach(same@,[$])[0]", "total λsame@[T](x:T)=>T=x"},
    {"({l x@=$;x@})"},
    {"({l x@=$;match #\"\"{0=>x@|_=>x@}})"},
    {"({l x@=$;l get@=λ()=>%=x@;get@()})"},
    {"({l x@=$;force@(λ()=>%=x@)})", "total λforce@[T](get:λ()=>T)=>T=get()"},
    {"({l pass@=λ(x@:%)=>%=x@;pass@($)})"},
    {"same@($)", "total λsame@(x:%)=>%=x"},
    {"same@($)", "total λsame@[T](x:T)=>T=x"},
    {"second@(0,$)", "total λsecond@[A,B](a:A,b:B)=>B=b"},
    {"apply@(same@,$)", "total λapply@[T,U](f:λ(T)=>U,x:T)=>U=f(x)\ntotal λsame@(x:%)=>%=x"},
    {"relay@(3,$)", "total λrelay@(n:Int,x:%)=>% decreases n match n≤0{true=>x|false=>relay@(n-1,x)}"},
    {"unwrap@(Some($))[0]", "total λunwrap@[T](o:Option[T])=>[T] match o{Some(x)=>[x]|None()=>[]}"},
};

/// In `violation` and `correction`, `carry(x)` is a composition of carriers for values of `type`.
struct Guarantee {
  std::string code;
  std::string type;
  std::string declarations;
  std::string violation;
  std::string correction;
};

const std::string labels =
    "label Pii\nt Email=String label Pii\nc sink=(§topology.logSink(\"sink\"):§topology.LogSink)\n"
    "rule Pii for sink=Block()\nλnote[T](x:T)=>!Log Unit=§log.write(\"\"+x,sink)\n";
const std::string valve = "t Valve={id:Int}\nprotocol Valve\n Open → Shut via shut\n initial = Open\n terminal = Shut\n"
                          "λshut(v:Valve)=>Bool requires v.state=Open ensures v.state=Shut\n=true\n"
                          "λmake()=>Valve={id:1}\n";
const std::string process = "t Held=Option[Owned[§process.RunningProcess]]\n"
                            "λuse(o:Held)=>!Process Int match o{Some(p)=>using h=p{1}|None()=>0}\n";
const std::string start = "using h=§process.start(§process.command([]))";

const std::vector<Guarantee> guarantees = {
    {"LABEL-BOUNDARY", "String", labels, "λf(m:Email)=>!Log Unit=§log.write(carry(\"to \"++m),sink)",
     "λf(m:Email,s:String)=>!Log String={l _=§log.write(carry(s),sink);carry(\"to \"++m)}"},
    {"LABEL-BOUNDARY", "Pair", labels + "t Pair={a:String,b:String}\n",
     "λf(m:Email)=>!Log Unit=note(carry({a:\"\"++m,b:\"\"}).a)",
     "λf(m:Email)=>!Log Unit=note(carry({a:\"\"++m,b:\"\"}).b)"},
    {"LABEL-BOUNDARY", "Writer", labels + "t Writer={write:λ(String)=>!Log Unit}\n",
     "λf(m:Email)=>!Log Unit=carry(({write:note}:Writer)).write(\"\"++m)",
     "λf(m:Email)=>!Log Unit=carry(({write:note}:Writer)).write(\"\"+#m)"},
    {"TYPE-RESOURCE", "§process.RunningProcess", "", "λf()=>!Process §process.RunningProcess=" + start + "{carry(h)}",
     "λf()=>!Process Int=" + start + "{carry(h).pid}"},
    {"TYPE-RESOURCE", "Thunk", "t Thunk=λ()=>Int\n", "λf()=>!Process Thunk=" + start + "{carry(λ()=>Int=h.pid)}",
     "λf()=>!Process Int=" + start + "{carry(λ()=>Int=h.pid)()}"},
    {"TYPE-RESOURCE", "Held", process + "λdup[T](x:T)=>(T,T)=(x,x)\n",
     "λf(o:Held)=>!Process Int match dup(carry(o)){(a,b)=>use(a)+use(b)}", "λf(o:Held)=>!Process Int=use(carry(o))"},
    {"TYPE-RESOURCE", "Held", process,
     "λf(o:Held)=>!Process [Int]=§list.mapEach(λ(n:Int)=>!Process Int=use(carry(o)),[1,2])",
     "λf(o:Held)=>!Process [Int]=§list.mapEach(use,[carry(o)])"},
    {"PROTO-STATE-VIOLATION", "Valve", valve, "λf()=>Bool={l v=make();shut(v) and shut(carry(v))}",
     "λf()=>Bool={l v=make();l w=make();shut(w) and shut(carry(v))}"},
    {"PROTO-STATE-VIOLATION", "Valve", valve, "λf()=>Bool={l v=make();l w=carry(v);shut(w) and shut(v)}",
     "λf()=>Bool={l v=make();l w=carry(make());shut(w) and shut(v)}"},
    {"PROTO-STATE-VIOLATION", "Valve", valve + "λf()=>Bool=shut(g())\n",
     "λg()=>Valve={l v=make();l _=shut(v);carry(v)}", "λg()=>Valve={l v=make();l _=shut(make());carry(v)}"},
    {"PROOF-TOTAL-CALLS-ORDINARY", "Step",
     "t Step=λ(Int)=>Int\nλspin(n:Int)=>Int=spin(n)\ntotal λnext(n:Int)=>Int=n+1\n",
     "c step=(carry(spin):Step)\ntotal λf()=>[Int]=[1] map step",
     "c step=(carry(next):Step)\ntotal λf()=>[Int]=[1] map step"},
    {"PROOF-REQUIRES", "Thunk",
     "t Thunk=λ()=>Int\nλshare(n:Int)=>Int requires n>0\n=24/n\nλone()=>Int=1\nλf()=>Int=share(g()-g()+1)\n"
     "λdraw()=>Int=¶result.unwrapOrResult(0,§fiber.attempt(λ()=>!Fail Int=§fiber.runCooperative(one)))\n",
     "λg()=>Int=carry(draw)()", "λg()=>Int=carry(one)()"},
};

std::string replaceAll(std::string text, char placeholder, const std::string& replacement) {
  for (size_t index = 0; (index = text.find(placeholder, index)) != std::string::npos; index += replacement.size()) {
    text.replace(index, 1, replacement);
  }
  return text;
}

/// The index just past the parenthesis that closes the one at `open`.
size_t findEnd(const std::string& text, size_t open) {
  int depth = 0;
  do {
    depth += text[open] == '(' ? 1 : text[open] == ')' ? -1 : 0;
    ++open;
  } while (depth > 0);
  return open;
}

std::string makeProgram(const Guarantee& guarantee, std::string source, unsigned seed) {
  std::mt19937 random(seed);
  std::string composition = "$";
  std::string declarations = guarantee.declarations;
  for (unsigned remaining = 1 + random() % 4; remaining > 0; --remaining) {
    const Carrier& carrier = carriers[random() % carriers.size()];
    const auto fillIn = [&](const std::string& text) {
      return replaceAll(replaceAll(text, '%', guarantee.type), '@', std::to_string(remaining));
    };
    composition = replaceAll(fillIn(carrier.expression), '$', composition);
    declarations += fillIn(carrier.declarations) + "\n";
  }
  const std::string marker = "carry";
  for (size_t begin = 0; (begin = source.find(marker)) != std::string::npos;) {
    const size_t open = begin + marker.size();
    const size_t end = findEnd(source, open);
    source.replace(begin, end - begin, replaceAll(composition, '$', source.substr(open, end - open)));
  }
  return declarations + source;
}

} // namespace

TEST_CASE("no composition of carriers hides a violation, or breaks its corrected form") {
  constexpr unsigned seedCount = 40;
  unsigned seed = 0;
  for (const Guarantee& guarantee : guarantees) {
    for (const unsigned end = seed + seedCount; seed < end; ++seed) {
      const std::string violation = makeProgram(guarantee, guarantee.violation, seed);
      const std::string correction = makeProgram(guarantee, guarantee.correction, seed);
      const std::string verdict = sigilc::testing::verdict(violation);
      CHECK_MESSAGE(verdict.starts_with(guarantee.code + " "), violation, "\n", verdict);
      CHECK_MESSAGE(sigilc::testing::verdict(correction) == "ok", correction);
    }
  }
}
