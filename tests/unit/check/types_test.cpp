#include "fixture.h"

namespace {

std::string repeated(int count, const std::string& pattern) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    for (char character : pattern) {
      text += character == '$'   ? std::to_string(index)
              : character == '@' ? std::to_string(index + 1)
                                 : std::string(1, character);
    }
  }
  return text;
}

const std::string logger = "λsay()=>!Log Int={l _=§io.println(\"\");1}\nλquiet()=>Int=1\n";
const std::string child = "λwork(n:Int)=>!Log Result[Int,String]={l _=§io.println(\"\");Ok(n)}\n";

std::string region(const std::string& text) { return child + "λmain()=>!Log Int=#(concurrent r@" + text + ")"; }

} // namespace

TEST_CASE("names") {
  REFUSES("λf(amount:Int)=>Int=amuont+1", "TYPE-UNKNOWN-NAME amuont");
  EXPLAINS("λf(amount:Int)=>Int=amuont+1", "did you mean `amount`?");
  EXPLAINS("λf()=>Option[Int]=Just(1)", "`Some`");
  EXPLAINS("λf()=>Int=sum(§list.reverse([1]))", "`§list.sum`");
  EXPLAINS("λf()=>Int=§list.summ([1])", "did you mean `sum`?");
  REFUSES("λf()=>String=§process.externCwd()", "TYPE-MODULE-NOT-EXPORTED externCwd");
  REFUSES("λf()=>Int=§sql.all(1)", "TYPE-NOT-SUPPORTED-YET §sql.all");
  REFUSES("λf()=>Int={l x=1;x}\nλg()=>Int=x", "TYPE-UNKNOWN-NAME x");
  REFUSES("λf(x:Int)=>Int={l x=2;x}", "CANON-NO-SHADOWING x");
  REFUSES("λf(x:Int,x:Int)=>Int=x", "CANON-NO-SHADOWING x");
  REFUSES("λf(p:(Int,Int))=>Int match p{(a,a)=>a}", "CANON-NO-SHADOWING a");
  REFUSES("λf(x:Int)=>[Int]=[1] map (λ(x:Int)=>Int=x)", "CANON-NO-SHADOWING x");
  ACCEPTS("λx()=>Int=1\nλf(x:Int)=>Int={l y={l z=x;z};l z=y;z}");
  ACCEPTS("t Option[T]=Some(T)|None()\nλf()=>Option[Int]=Some(1)");
  ACCEPTS("t A=Same()|One()\nt B=Same()|Two()\nλf(a:A)=>B match a{Same()=>Same()|One()=>Two()}\nλg()=>A=Same()");
}

TEST_CASE("duplicates and field order") {
  REFUSES("λf()=>Int=1\nλf()=>Int=2", "CANON-DUPLICATE-FUNCTION f");
  REFUSES("c a=(1:Int)\nc a=(2:Int)", "CANON-DUPLICATE-CONST a");
  REFUSES("t A=Int\nt A=Bool", "CANON-DUPLICATE-TYPE A");
  REFUSES("t A=B()|B()", "CANON-DUPLICATE-CONSTRUCTOR B");
  REFUSES("e console\ne console", "CANON-DUPLICATE-EXTERN console");
  REFUSES("label A\nlabel A", "CANON-DUPLICATE-LABEL A");
  REFUSES("effect Io=!Fs!Log\neffect Io=!Fs!Tcp", "CANON-DUPLICATE-EFFECT Io");
  REFUSES("featureFlag F:Bool createdAt \"x\" default true\nfeatureFlag F:Bool createdAt \"x\" default true",
          "CANON-DUPLICATE-FEATURE-FLAG F");
  REFUSES("test \"a\" {true}\ntest \"a\" {true}", "CANON-DUPLICATE-TEST \"a\"");
  REFUSES("λf[T,T]()=>Int=1", "TYPE-ERROR T");
  REFUSES("t P={y:Int,x:Int}\nλf()=>P={x:1,y:2}", "CANON-RECORD-TYPE-FIELD-ORDER x");
  REFUSES("t P={x:Int,y:Int}\nλf()=>P={y:1,x:2}", "CANON-RECORD-LITERAL-FIELD-ORDER x");
  REFUSES("t P={x:Int}\nλf()=>P={x:1,x:2}", "CANON-RECORD-LITERAL-FIELD-ORDER x");
  ACCEPTS("t P={aZ:Int,ab:Int}\nλf(p:P)=>Int match p{{ab,aZ}=>ab+aZ}");
}

TEST_CASE("errors point at the wrong piece, once") {
  REFUSES("λf(n:Int)=>[Int]={l a=n;match a{0=>[1,\"x\"]|_=>[]}}", "TYPE-ERROR \"x\"");
  REFUSES("λf()=>Int=#(nope(1).a[0] map g)+2*nope",
          "TYPE-UNKNOWN-NAME nope | TYPE-UNKNOWN-NAME g | TYPE-UNKNOWN-NAME nope");
  REFUSES("λf(x:Nope)=>!Log Int match x{Some(y)=>y.z|[]=>x+1}", "TYPE-UNKNOWN-NAME Nope");
  REFUSES("λf()=>Int=true\nλg()=>Bool=1", "TYPE-ERROR true | TYPE-ERROR 1");
  REFUSES("t P={x:Int,y:Int}\nλf()=>P={x:1}", "TYPE-ERROR {x:1}");
  REFUSES("t P={x:Int}\nλf()=>P={x:1,z:2}", "TYPE-UNKNOWN-NAME z");
  REFUSES("λf()=>Int=#[1,true]", "TYPE-ERROR true");
  EXPLAINS("λf()=>String=§string.take(\"abc\",1)", "`§string.take(n:Int,s:String)`");
  EXPLAINS("λf(n:Option[Int])=>Int=n", "with `match`");
}

TEST_CASE("operators") {
  ACCEPTS("λf[T](x:T)=>String=\"a\"+x+1.5+(1+2)++(3+\"b\")");
  ACCEPTS("λf()=>Bool=-1.5<2.0 and [[]]=[[1]] or None()≠Some(1) and #{1↦2}=#\"a\"");
  REFUSES("λf()=>Float=3*1.5", "TYPE-ERROR 1.5");
  REFUSES("λf()=>Bool=\"a\"<\"b\"", "TYPE-ERROR \"a\"");
  REFUSES("λf()=>Bool=1=\"a\"", "TYPE-ERROR =");
  REFUSES("λf()=>[Int]=[1]++[2]", "TYPE-ERROR ++");
  REFUSES("λf()=>[Int]=[1]⧺[true]", "TYPE-ERROR ⧺");
  REFUSES("λf()=>String=\"a\"++1", "TYPE-ERROR 1");
  REFUSES("λf()=>Int=#1", "TYPE-ERROR 1");
  REFUSES("λf()=>Bool=¬1", "TYPE-ERROR 1");
  REFUSES("λf[T](x:T)=>T=x+x", "TYPE-ERROR x");
  REFUSES("λf()=>String=\"abc\"[0]", "TYPE-ERROR \"abc\"");
  REFUSES("λf()=>[Int]=[1] filter (λ(x:Int)=>Int=x)", "TYPE-ERROR λ(x:Int)=>Int=x");
  REFUSES("λf()=>Int=[1] reduce (λ(a:Int,x:Int)=>Int=a) from \"\"", "TYPE-ERROR \"\"");
  REFUSES("λf(n:Int)=>Int=n(1)", "TYPE-ERROR n");
}

TEST_CASE("generics") {
  const std::string id = "λid[T](x:T)=>T=x\nλfirst[T](a:T,b:T)=>T=a\n";
  ACCEPTS(id + "λf()=>[Option[Int]]=[1] map id map Some|>id");
  ACCEPTS(id + "λf()=>Int={l xs=[];l r=Ok(1);l g=id;#xs+g(2)}");
  ACCEPTS(id + "λf()=>Int=#first([],[None(),Some(Err(1)),Some(Ok(true))])");
  ACCEPTS(id + "λswap[A,B](p:(A,B))=>(B,A) match p{(a,b)=>(b,a)}\nλf[A,B](a:A,b:B)=>(A,B)=swap((b,a))");
  ACCEPTS("t Box[T]={item:T}\nλopen[T](box:Box[T])=>T=box.item\nλf()=>Int=open({item:{item:1}}).item");
  ACCEPTS("t Ghost[T]=Int\nλf(g:Ghost[Bool])=>Ghost[String]=g");
  REFUSES(id + "λf()=>Int=first(1,\"a\")", "TYPE-ERROR \"a\"");
  REFUSES("λf[A,B](a:A)=>B=a", "TYPE-ERROR a");
  REFUSES("t Tag[T]=Tag()\nλf(g:Tag[Bool])=>Tag[Int]=g", "TYPE-ERROR g");
  REFUSES("λf()=>Int={l xs=[];#(xs⧺[xs])}", "TYPE-ERROR ⧺");
  REFUSES("λf(x:Option)=>Int=1", "TYPE-ERROR Option");
  REFUSES("λf(x:Int[Bool])=>Int=1", "TYPE-ERROR Int[Bool]");
}

TEST_CASE("Never stands anywhere, but only as an expression's own type") {
  const std::string stop = "λstop()=>Never=stop()\n";
  ACCEPTS(stop + "λf(b:Bool)=>Option[[Int]] match b{true=>stop()|false=>Some([stop(),1+stop()])}");
  ACCEPTS(stop + "λf(b:Bool)=>Int={l p={a:stop()};l n=match b{true=>stop()|false=>1};n}");
  REFUSES(stop + "λf()=>λ()=>Int=stop", "TYPE-ERROR stop");
  REFUSES("λf(xs:[Never])=>[Int]=xs", "TYPE-ERROR xs");
  REFUSES("λf()=>Never=1", "TYPE-ERROR 1");
  REFUSES(stop + "λf()=>Int={l _=stop();2}", "TYPE-UNREACHABLE-CODE 2");
}

TEST_CASE("recursive types") {
  const std::string node = "t Node={kids:[Node],n:Int}\nt Like={kids:[Node],n:Int}\n";
  ACCEPTS(node + "λf(like:Like)=>[Node]={l leaf={kids:[],n:1};[leaf,{kids:[leaf],n:2},like]}");
  ACCEPTS(
      "t Rose[T]={kids:[Rose[T]],v:T}\nλtop[T](r:Rose[T])=>T=r.v\nλf()=>Int={l r={kids:[],v:1};top({kids:[r],v:2})}");
  ACCEPTS("t A={b:Option[B]}\nt B={a:As}\nt As=[A]\nt E=Leaf()|Add(F)\nt F={x:E}\nλf(a:A)=>B={a:[a,{b:None()}]}");
  REFUSES("t A={n:[A]}\nt B={n:[B]}\nλf(a:A)=>B=a", "TYPE-ERROR a");
  REFUSES("t A=[B]\nt B=λ()=>A\nλf(a:A)=>B=a", "TYPE-CYCLIC-DEFINITION A");
  REFUSES("t A=A", "TYPE-CYCLIC-DEFINITION A");
}

TEST_CASE("constants") {
  ACCEPTS("c a=(b+1:Int)\nc b=(1:Int)");
  ACCEPTS("c table=([f]:[λ(Int)=>Int])\nλf(n:Int)=>Int=table[0](n)");
  REFUSES("c a=(a:Int)", "TYPE-CYCLIC-DEFINITION a");
  REFUSES("c a=(f():Int)\nc b=(a:Int)\nλf()=>Int=b", "TYPE-CYCLIC-DEFINITION a");
  REFUSES("c table=([f]:[λ()=>Int])\nc n=(table[0]():Int)\nλf()=>Int=n", "TYPE-CYCLIC-DEFINITION n");
  REFUSES(logger + "c a=(1+say():Int)", "TYPE-EFFECT-MISSING say");
  REFUSES("featureFlag F:Int createdAt \"x\" default 1", "TYPE-ERROR Int");
}

TEST_CASE("coverage") {
  ACCEPTS("λf(a:Bool,xs:[Int])=>Int match (a,xs){(true,[])=>0|(false,[])=>1|(_,[x])=>x|(_,[_,_,._])=>2}");
  ACCEPTS("λf(r:Result[Int,Never])=>Int match r{Ok(n)=>n}");
  ACCEPTS("λf(n:Int)=>Int match n{k when k<0=>0|0=>1|_ when 1≤n and n≤9=>2|k when ¬(k<10)=>3}");
  ACCEPTS("λf(s:Option[String])=>Int match s{Some(x) when #x>0=>1|Some(\"\")=>2|None()=>3}");
  ACCEPTS("λf(xs:[Int])=>Int match xs{[_,.r] when #r≥1=>2|[_]=>1|[]=>0}");
  ACCEPTS("t P={on:Bool,x:Int}\nλf(p:P)=>Int match p{q when q.on or q.x>0=>1|{on:false,x} when x≤0=>2}");
  ACCEPTS("λf(p:(Int,Int))=>Int={l (a,b)=p;a+b}");
  REFUSES("λf(p:Option[Int])=>Int={l Some(a)=p;a}", "TYPE-MATCH-NON-EXHAUSTIVE Some(a)");
  REFUSES("λf(n:Int)=>Int match n{k when k<0=>0|k when k>0=>1}", "TYPE-MATCH-NON-EXHAUSTIVE n");
  REFUSES("λf(n:Int,m:Int)=>Int match n{k when k<m=>0|k when k≥m=>1}", "TYPE-MATCH-NON-EXHAUSTIVE n");
  REFUSES("λf(s:String)=>Int match s{x when #x>1=>0|\"\"=>1}", "TYPE-MATCH-NON-EXHAUSTIVE s");
  REFUSES("λf(n:Int)=>Int match n{k when k>0=>0|5=>1|_=>2}", "TYPE-MATCH-REDUNDANT-PATTERN 5");
  REFUSES("λf(n:Int)=>Int match n{k when k>0 and k<0=>0|_=>2}", "TYPE-MATCH-REDUNDANT-PATTERN k");
  REFUSES("λf(s:String)=>Int match s{\"a\"=>0|\"a\"=>1|_=>2}", "TYPE-MATCH-REDUNDANT-PATTERN \"a\"");
  REFUSES("λf(b:Bool)=>Int match b{true=>0|false=>1|_=>2}", "TYPE-MATCH-UNREACHABLE-ARM _");
  REFUSES("λf(b:Bool)=>Int match b{true=>0|true=>1}",
          "TYPE-MATCH-NON-EXHAUSTIVE b | TYPE-MATCH-REDUNDANT-PATTERN true");
  REFUSES("λf(n:Int)=>Int match n{\"a\"=>0}", "TYPE-ERROR \"a\"");
  REFUSES("λf(n:Option[Int])=>Int match n{Ok(x)=>x|_=>0}", "TYPE-ERROR Ok(x)");
  REFUSES("t P={x:Int,y:Int}\nλf(p:P)=>Int match p{{x}=>x}", "TYPE-ERROR {x}");
  EXPLAINS("λf(v:Option[Result[Int,Bool]])=>Int match v{Some(Err(true))=>0|None()=>1}", "Some(Ok(_))=>…");
  EXPLAINS("λf(v:Option[Result[Int,Bool]])=>Int match v{Some(Err(true))=>0|None()=>1}", "Some(Err(false))=>…");
  EXPLAINS("λf(v:[Int])=>Int match v{[]=>0|[_]=>1}", "[_,_,.rest]=>…");
  EXPLAINS("λf(a:Bool,b:Bool)=>Int match (a,b){(true,_)=>0|(_,true)=>1}", "(false,false)=>…");
}

TEST_CASE("a function declares exactly its effects") {
  REFUSES(logger + "λf()=>Int=quiet()+say()", "TYPE-EFFECT-MISSING say");
  REFUSES(logger + "λf()=>!Fs!Log Int=say()", "TYPE-EFFECT-UNUSED !Fs");
  REFUSES(logger + "λf()=>λ()=>Int=λ()=>Int=say()", "TYPE-EFFECT-MISSING say");
  REFUSES(logger + "λf(n:Int)=>Int match n{_ when say()>0=>1|_=>2}", "TYPE-EFFECT-MISSING say");
  REFUSES(logger + "test \"t\" {say()=1}", "TYPE-EFFECT-MISSING say");
  REFUSES(logger + "λf()=>!Lgo Int=say()", "TYPE-UNKNOWN-NAME !Lgo");
  ACCEPTS(logger + "λf()=>λ()=>!Log Int=say\nλg()=>!Log λ()=>!Log Int=say");
  ACCEPTS(logger + "effect Io=!Clock!Log\neffect All=!Fail!Io\nλf()=>!All Int=say()+§clock.now()+§fiber.fail(\"\")");
  REFUSES("effect Io=!Log", "TYPE-ERROR Io");
  REFUSES("effect A=!B!Log\neffect B=!A!Fs", "TYPE-CYCLIC-DEFINITION A");
  REFUSES("λmain()=>!Async Unit=§fiber.yield()", "TYPE-ASYNC-UNHANDLED !Async");
  REFUSES("test \"t\" =>!Async {§fiber.yield()=()}", "TYPE-ASYNC-UNHANDLED !Async");
  EXPLAINS("λmain()=>Unit=§fiber.yield()", "runAsync");
  REFUSES("λmain(n:Int)=>Int=n", "TYPE-ERROR main");
}

TEST_CASE("function types keep their effects") {
  ACCEPTS(logger + "λf()=>!Log Int=[quiet,say][0]()");
  ACCEPTS(logger + "λf(g:λ(λ()=>!Log Int)=>Int)=>λ(λ()=>Int)=>Int=g");
  ACCEPTS(logger + "λf(o:Option[λ()=>Int])=>Option[λ()=>!Log Int]=o");
  REFUSES(logger + "λf()=>Int=[quiet,say][0]()", "TYPE-EFFECT-MISSING [quiet,say][0]");
  REFUSES(logger + "λf(b:Bool)=>Int={l g=match b{true=>quiet|false=>say};g()}", "TYPE-EFFECT-MISSING g");
  REFUSES(logger + "λf(g:λ(λ()=>Int)=>Int)=>λ(λ()=>!Log Int)=>Int=g", "TYPE-ERROR g");
  REFUSES(logger + "t R={run:λ()=>Int}\nλf()=>R={run:say}", "TYPE-ERROR say");
  REFUSES(logger + "λf()=>Option[λ()=>Int]=Some(say)", "TYPE-ERROR Some(say)");
  REFUSES(logger + "λid[T](x:T)=>T=x\nλf()=>Int=id(say)()", "TYPE-EFFECT-MISSING id(say)");
  REFUSES("t Sink[T]=Sink(λ(T)=>Int)\nλf(s:Sink[λ()=>Int])=>Sink[λ()=>!Log Int]=s", "TYPE-ERROR s");
  REFUSES("t Pipe[T]={chan:§fiber.Chan[T]}\nλf(p:Pipe[λ()=>Int])=>Pipe[λ()=>!Log Int]=p", "TYPE-ERROR p");
  REFUSES(logger + "λf()=>!Async Unit={l ch=§fiber.channel();l _=§fiber.send(ch,quiet);§fiber.send(ch,say)}",
          "TYPE-ERROR say");
  REFUSES("λf()=>[Unit]=[\"\"] map §io.println", "TYPE-EFFECT-MISSING §io.println");
  REFUSES(logger + "λadd(a:Int,x:Int)=>!Log Int=say()\nλf()=>Int=[1] reduce add from 0", "TYPE-EFFECT-MISSING add");
}

TEST_CASE("effect variables") {
  const std::string twice = logger + "λtwice[T,!Fx](work:λ()=>!Fx T)=>!Fx [T]=[work(),work()]\n";
  ACCEPTS(twice + "λf()=>[Int]=twice(quiet)\nλg()=>!Log [Int]=say|>twice");
  ACCEPTS(twice + "λf()=>λ(λ()=>!Log Int)=>!Log [Int]=twice\nλg[!E](w:λ()=>!E Int)=>!E [Int]=twice(w)");
  ACCEPTS(twice + "λf()=>!Fail!Log [Int]=§fiber.runAsync(λ()=>!Async!Log [Int]=§fiber.scope([quiet,say]))");
  ACCEPTS("λf()=>Result[Int,String]=§fiber.attempt(λ()=>!Fail Int=§fiber.fail(\"\"))");
  REFUSES(twice + "λf()=>[Int]=twice(say)", "TYPE-EFFECT-MISSING twice");
  REFUSES(twice + "λf()=>!Log [[Int]]=[say] map twice", "TYPE-EFFECT-MISSING twice");
  REFUSES("λf[!A](w:λ()=>!A Int)=>Int=w()", "TYPE-EFFECT-MISSING w");
  REFUSES("λf[!A,!B](v:λ()=>!A Int,w:λ()=>!B Int)=>!A Int=v()+w()", "TYPE-EFFECT-MISSING w");
  REFUSES("λf[!A](w:λ()=>!A Int)=>λ()=>Int=w", "TYPE-ERROR w");
  REFUSES("λf[!A,!B](w:λ()=>!A!B Int)=>!A!B Int=w()", "TYPE-ERROR λ()=>!A!B Int");
  REFUSES("λf[!A](n:Int)=>!A Int=n", "TYPE-EFFECT-UNUSED !A");
  REFUSES("λf[!Log](n:Int)=>Int=n", "TYPE-ERROR Log");
  REFUSES("λf()=>Result[Unit,String]=§fiber.attempt(§fiber.yield)", "TYPE-EFFECT-MISSING §fiber.attempt");
}

TEST_CASE("regions") {
  ACCEPTS(
      region("2:{jitterMs:None(),stopOn:λ(s:String)=>Bool=true,windowMs:Some(0)}{spawn work(1) spawnEach [] work}"));
  REFUSES(region("0{spawn work(1)}"), "REGION-WIDTH 0");
  REFUSES(region("(-1){spawn work(1)}"), "REGION-WIDTH -1");
  REFUSES(region("1.5{spawn work(1)}"), "REGION-WIDTH 1.5");
  REFUSES(region("1:{windowMs:Some(-5)}{spawn work(1)}"), "REGION-POLICY -5");
  REFUSES(region("1:{windowMs:5}{spawn work(1)}"), "REGION-POLICY 5");
  REFUSES(region("1:{jitterMs:Some({max:1,min:2})}{spawn work(1)}"), "REGION-POLICY 2");
  REFUSES(region("1:{jitterMs:Some({max:1,min:-2})}{spawn work(1)}"), "REGION-POLICY -2");
  REFUSES(region("1:{windowMS:None()}{spawn work(1)}"), "REGION-POLICY windowMS");
  REFUSES(region("1:{stopOn:true}{spawn work(1)}"), "REGION-POLICY true");
  REFUSES(region("1:{stopOn:§string.trim}{spawn work(1)}"), "REGION-POLICY §string.trim");
  REFUSES(region("1:{windowMs:None(),windowMs:None()}{spawn work(1)}"), "CANON-RECORD-LITERAL-FIELD-ORDER windowMs");
  EXPLAINS(region("1:{windowMs:None(),jitterMs:None()}{spawn work(1)}"), "jitterMs, windowMs");
  REFUSES("λmain()=>Int=#(concurrent r@1{})", "REGION-EMPTY r");
  REFUSES(region("1{spawn work}"), "REGION-CHILD work");
  REFUSES(region("1{spawn work(1) spawn Ok(1)}"), "REGION-CHILD Ok(1)");
  REFUSES(region("1{spawnEach [true] work}"), "REGION-CHILD work");
  REFUSES(region("1{spawn work(1) spawn Ok(work(1))}"), "REGION-CHILD Ok(work(1))");
  REFUSES(child + "λf()=>Int=#(concurrent r@1{spawnEach [1] work})", "TYPE-EFFECT-MISSING work");
}

TEST_CASE("a repeated prelude type is the prelude's") {
  ACCEPTS("t Option[A]=None()|Some(A)\nλf()=>Option[Int]=§list.last([1])");
  ACCEPTS("t Result[T,E]=Err(E)|Ok(T)\nλw()=>!Log Result[Unit,Int]=Ok(§io.println(\"\"))\n"
          "λf()=>!Log Int=#(concurrent a@1{spawn w()})");
  REFUSES("t Option[A]=None()|Some(A,A)\nλf()=>Option[Int]=§list.last([1])", "TYPE-ERROR §list.last([1])");
  REFUSES("t Option[A]=None()|Some(A)\nt Option[A]=None()|Some(A)", "CANON-DUPLICATE-TYPE Option");
}

TEST_CASE("resources") {
  const std::string open = "e bridge::r:{open:λ()=>Owned[Int]}\nλid[T](x:T)=>T=x\n";
  ACCEPTS(open + "λf()=>Int=using r=bridge::r.open(){r+1}");
  REFUSES(open + "λf()=>Int=using r=bridge::r.open(){r}", "TYPE-RESOURCE r");
  REFUSES(open + "λf()=>Option[[Int]]=using r=bridge::r.open(){l k=[id(r)];Some([1]⧺k)}", "TYPE-RESOURCE r");
  REFUSES(open + "λf()=>λ()=>Bool=using r=bridge::r.open(){λ()=>Bool=r>0}", "TYPE-RESOURCE r");
  REFUSES(open + "λf()=>Int={l r=bridge::r.open();1}", "TYPE-RESOURCE bridge::r.open()");
  REFUSES(open + "λf()=>Int=#[bridge::r.open()]", "TYPE-RESOURCE bridge::r.open()");
  REFUSES(open + "λf()=>Bool=using r=bridge::r.open(){1=r}", "TYPE-RESOURCE r");
  REFUSES("λf(o:Owned[Int])=>Int=(using a=o{a+1})+(using b=o{b+1})", "TYPE-RESOURCE o");
  REFUSES("λf(o:Owned[Int],p:Bool)=>Int=(match p{true=>f(o,false)|false=>0})+f(o,true)", "TYPE-RESOURCE o");
  ACCEPTS("λf(o:Owned[Int],p:Bool)=>Int match p{true=>f(o,false)|false=>using a=o{a+1}}");
  REFUSES("λf()=>Int=using r=1{r}", "TYPE-RESOURCE 1");
}

TEST_CASE("an Owned is used at most once, wherever it is") {
  const std::string use = "λuse(o:Owned[Int])=>Int=using a=o{a+1}\n";
  const std::string open = use + "λopen(o:Option[Owned[Int]])=>Int match o{Some(p)=>use(p)|None()=>0}\n";
  ACCEPTS(use + "λf(o:Owned[Int])=>Result[Int,String]=§fiber.attempt(λ()=>Int=use(o))");
  ACCEPTS(use + "λf(o:Owned[Int])=>Int={l g=λ()=>Int=use(o);g()}");
  ACCEPTS(use + "λf(os:[Owned[Int]])=>Int=#os+§list.sum(os map use)");
  ACCEPTS(open + "λf(o:Option[Owned[Int]])=>Int match o{Some(_)=>open(o)|None()=>0}");
  REFUSES(open + "λf(o:Option[Owned[Int]])=>Int=open(o)+open(o)", "TYPE-RESOURCE o");
  REFUSES(open + "t W=W(Option[Owned[Int]])\nλg(w:W)=>Int match w{W(o)=>open(o)}\nλf(w:W)=>Int=g(w)+g(w)",
          "TYPE-RESOURCE w");
  REFUSES(use + "λf(o:Option[Owned[Int]])=>Int match o{Some(p) when use(p)>0=>1|Some(q)=>use(q)|None()=>0}",
          "TYPE-RESOURCE p");
  REFUSES(use + "λf(o:Owned[Int])=>Int={l g=λ()=>Int=use(o);g()+g()}", "TYPE-RESOURCE o");
  REFUSES(use + "λf(o:Owned[Int])=>λ()=>Int=λ()=>Int=use(o)", "TYPE-RESOURCE o");
  REFUSES(
      use +
          "λtwice(g:λ()=>Int)=>Int=g()+g()\nλvia(g:λ()=>Int)=>Int=twice(g)\nλf(o:Owned[Int])=>Int=via(λ()=>Int=use(o))",
      "TYPE-RESOURCE o");
  REFUSES("λf(o:Owned[Int])=>[Owned[Int]]=§list.repeat(o,2)", "TYPE-RESOURCE §list.repeat");
  REFUSES("λkeep[T](x:T)=>λ()=>T=λ()=>T=x\nλf(o:Owned[Int])=>λ()=>Owned[Int]=keep(o)", "TYPE-RESOURCE keep");
  REFUSES(use + "λf(os:[Owned[Int]])=>[Owned[Int]]=(os filter (λ(o:Owned[Int])=>Bool=use(o)>0))",
          "TYPE-RESOURCE os filter (λ(o:Owned[Int])=>Bool=use(o)>0");
}

TEST_CASE("a resource does not outlive its using") {
  const std::string with =
      "e bridge::r:{open:λ()=>Owned[Int]}\nλwith[T](g:λ(Int)=>T)=>T=using r=bridge::r.open(){g(r)}\n";
  ACCEPTS(with + "λf()=>Int=with(λ(h:Int)=>Int=h+1)");
  REFUSES(with + "λf()=>[Int]=with(λ(h:Int)=>[Int]=[h])", "TYPE-RESOURCE with");
  REFUSES(with + "λf(ch:§fiber.Chan[Int])=>!Async Unit=using r=bridge::r.open(){§fiber.send(ch,r)}", "TYPE-RESOURCE r");
  ACCEPTS(with + "λf()=>!Async Int=using r=bridge::r.open(){l ch=(§fiber.channel():§fiber.Chan[Int]);"
                 "l _=§fiber.send(ch,r);§fiber.recv(ch)+1}");
  REFUSES(with + "λf()=>!Async §fiber.Fiber[Int]=using r=bridge::r.open(){§fiber.fork(λ()=>Int=r+1)}",
          "TYPE-RESOURCE r");
}

TEST_CASE("disposing of a resource is an effect") {
  REFUSES("λf(o:Owned[§task.Task[Int]])=>Int=using r=o{1}", "TYPE-EFFECT-MISSING using r=o{1}");
  ACCEPTS("λf(o:Owned[§task.Task[Int]])=>!Task Int=using r=o{1}");
  ACCEPTS("λf()=>!Timer Int=using r=§timer.afterMs(1){1}");
  REFUSES("λf[T](o:Owned[T])=>Int=using r=o{1}", "TYPE-EFFECT-MISSING using r=o{1}");
  ACCEPTS("λf[T](o:Owned[T])=>!Process Int=using r=o{1}");
  REFUSES("t Job={pid:Int}\nλf(o:Owned[Job])=>Int={l _=§process.command([]);using r=o{1}}",
          "TYPE-EFFECT-MISSING using r=o{1}");
}

TEST_CASE("externs and worlds") {
  ACCEPTS("e console\ne process\nλf()=>Unit={l _=console.error(#process.cwd());console.log(process.env.HOME)}");
  ACCEPTS("e console:{log:λ(String)=>!Log Unit}\nλf()=>!Log Unit=§list.forEach(console.log,[\"\"])");
  ACCEPTS("e console\nλf()=>Unit=console.log(1)()");
  ACCEPTS("e process:{exit:λ(Int)=>!Process Never}\nλf()=>!Process Int=process.exit(1)");
  ACCEPTS("e process:{exit:λ(Int)=>Unit}\nλf()=>Int={l _=process.exit(1);2}");
  ACCEPTS("e axios:{get:λ(String)=>!Http String}");
  REFUSES("e axios:{get:λ(String)=>!Http String}\nλf()=>!Http String=axios.get(\"\")",
          "TYPE-EXTERN-UNSUPPORTED axios.get");
  EXPLAINS("e fs::promises\nλf()=>String=fs::promises.readFile(\"\")", "bridges/");
  REFUSES("e console:{log:λ(String)=>!Log Unit}\nλf()=>Unit=console.log(\"\")", "TYPE-EFFECT-MISSING console.log");
  REFUSES("e console:{log:λ(String)=>Int}\nλf()=>Int=console.log(\"\")", "TYPE-EXTERN-UNSUPPORTED console.log");
  REFUSES("λf()=>Int=bridge::x.f()", "TYPE-UNKNOWN-NAME bridge::x.f");
  REFUSES("test \"t\" {1}", "TYPE-ERROR 1");
  REFUSES("test \"t\" world {c n=(1:Int)} {true}", "TYPE-ERROR Int");
}

TEST_CASE("derive json") {
  ACCEPTS("t Id=Id(Int)\nt Pos[T]={item:T,n:Int} where value.n>0\nt S=A()|B(Id,Pos[Float])\nt E={}\n"
          "t R={a:Option[S],b:{String↦[Bool]},d:E}\nderive json R\n"
          "λf(r:R)=>Bool=parseR(stringifyR(r))=decodeR(encodeR(r))");
  REFUSES("t T=Leaf()|Node([T])\nderive json T\nλf(x:T)=>String=stringifyT(x)", "TYPE-DERIVE-JSON T");
  REFUSES("t T={a:Option[Option[Int]]}\nderive json T", "TYPE-DERIVE-JSON T");
  REFUSES("t T={a:{Int↦Int}}\nderive json T", "TYPE-DERIVE-JSON T");
  REFUSES("t T={a:λ()=>Int}\nderive json T", "TYPE-DERIVE-JSON T");
  REFUSES("t T={a:Int}\nderive json T\nλencodeT()=>Int=1", "CANON-DUPLICATE-FUNCTION T");
}

TEST_CASE("long chains of declarations") {
  const std::string aliases = repeated(3000, "t A@[T]=A$[T]\n");
  ACCEPTS("t A0[T]=[T]\n" + aliases + "λf[T](x:A3000[T])=>A7[T]=x\nλg(x:A9[Int])=>[Int]=f(x)");
  REFUSES("t A0[T]=[T]\n" + aliases + "λf(x:A3000[Int])=>A7[Bool]=x", "TYPE-ERROR x");
  const std::string sums = repeated(3000, "t S$[T]=V$(S@[T])\n") + "t S3000[T]=End(λ(T)=>Int)\n";
  ACCEPTS(sums + "λf(s:S0[λ()=>!Log Int])=>S0[λ()=>Int]=s");
  REFUSES(sums + "λf(s:S0[λ()=>Int])=>S0[λ()=>!Log Int]=s", "TYPE-ERROR s");
  ACCEPTS(repeated(3000, "t S$=Same(Int)\nλf$()=>S$=Same(1)\n"));
}

TEST_CASE("a long list of names is cut short") {
  std::string fields;
  for (int index = 100; index < 300; ++index) {
    fields += "f" + std::to_string(index) + ":Int,";
  }
  EXPLAINS("t R={" + fields + "z:Int}\nλf()=>R={f100:1}", "`f199`, `f200` and more of `R`");
}

TEST_CASE("long programs, and limits") {
  ACCEPTS("λf(a0:Int)=>Int={" + repeated(20000, "l a@=a$;") + repeated(20000, "a$+") + "1}");
  ACCEPTS("λf(n:Int)=>Int=#[" + repeated(5000, "None(),") + "Some(n)]+match n{" + repeated(5000, "$=>@|") + "_=>0}");
  ACCEPTS("λf(p:(" + repeated(40, "Bool,") + "Int))=>Int match p{" + [] {
    std::string arms;
    for (int index = 0; index < 40; ++index) {
      arms += "(" + repeated(index, "_,") + "true," + repeated(39 - index, "_,") + "0)=>1|";
    }
    return arms;
  }() + "_=>0}");
  REFUSES("t A0=Int\n" + repeated(20, "t A@={x:A$,y:A$}\n"), "TYPE-TOO-LARGE A16");
  REFUSES("λf(a0:Int)=>Int={" + repeated(20, "l a@=(a$,a$);") + "1}", "TYPE-TOO-LARGE (a15,a15)");
  REFUSES("λf(a0:Int)=>Int={" + repeated(400, "l a@=[a$];") + "1}", "TYPE-TOO-LARGE [a299]");
  REFUSES("λf(p:[Int])=>Int match p{[" + repeated(5000, "$,") + "._]=>1|_=>0}", "TYPE-MATCH-TOO-COMPLEX p");
}
