#include "fixture.h"

using sigilc::testing::Files;
using sigilc::testing::verdict;

namespace {

const std::string share = "λshare(n:Int)=>Int requires n>0\n=24/n\n";
const std::string positive = "t Pos=Int where value>0\n";
const std::string valve = "t Valve={id:Int}\nprotocol Valve\n Open → Shut via shut\n initial = Open\n terminal = Shut\n"
                          "λshut(v:Valve)=>Bool requires v.state=Open ensures v.state=Shut\n=true\n"
                          "λmake()=>Valve={id:1}\n";
const std::string labelled =
    "label Pii\nlabel Usa\nt Ssn=String label [Pii,Usa]\n"
    "c sink=(§topology.logSink(\"sink\"):§topology.LogSink)\n"
    "transform λredact(s:Ssn)=>String=§string.take(1,s)\ntransform λother(s:Ssn)=>String=\"\"\n";

std::string logs(const std::string& rules, const std::string& payload) {
  return labelled + rules + "\nλf(s:Ssn)=>!Log Unit=§log.write(" + payload + ",sink)";
}

Files project(const std::string& main, const std::string& topology = "", const std::string& config = "") {
  Files files{{"sigil.json", R"({"name":"demo","version":"2026-01-01T00-00-00Z"})"}, {"src/main.sigil", main}};
  if (!topology.empty()) {
    files["src/topology.lib.sigil"] = topology;
    files["config/test.lib.sigil"] = config;
  }
  return files;
}

} // namespace

TEST_CASE("requires follows from branches, bindings and other contracts") {
  ACCEPTS(share + "λf(n:Int)=>Int match n{k when k<1=>0|_=>share(n)}");
  ACCEPTS(share + "λf(n:Int)=>Bool={l big=n>5;l less=n-5;big and share(less)>0 or n≤0 or share(n)>0}");
  ACCEPTS(share + "λf(xs:[Int])=>Int match xs{[]=>0|[_,.rest]=>share(#xs)+share(#xs-#rest)+share(#(rest⧺[1]))}");
  ACCEPTS(share +
          "λf(s:String,o:Option[Int])=>Int match (s,o){(\"\",_)=>0|(_,Some(n)) when n>0=>share(n+#s)|_=>share(#s)}");
  ACCEPTS(share + "λabs(n:Int)=>Int ensures result≥0 match n<0{true=>-n|false=>n}\nλf(n:Int)=>Int=share(abs(n)+1)");
  ACCEPTS(share + "c size=(4:Int)\nλf(n:Int)=>Int=share(size)+share(n*n+1)+share(n%3+3)+share({a:1}.a)");
  ACCEPTS(share + "λf(n:Int)=>!Process Int={l _=(match n>0{true=>()|false=>§process.exit(1)});share(n)}");
  ACCEPTS("λok(s:String)=>Bool=true\nλuse(s:String)=>Int requires ok(s)\n=1\nλf(s:String)=>Int match "
          "ok(s){true=>use(s)|false=>0}");
  REFUSES(share + "λf(xs:[Int])=>Int={l n=#(match xs{[]=>[0]|[_,.rest]=>match true{true=>rest|false=>xs}});"
                  "l m=match xs{[]=>0|[_,.rest]=>#(match n≥0{true=>rest|false=>xs})};share(#xs)}",
          "PROOF-REQUIRES share(#xs)");
  REFUSES(share + "λf(n:Int)=>Int=share(n)", "PROOF-REQUIRES share(n)");
  REFUSES(share + "λf(n:Int)=>Int={l a=match n>0{true=>share(n)|false=>0};share(n+0)}", "PROOF-REQUIRES share(n+0)");
  REFUSES(share + "λf(n:Int)=>Int=share(n%3+1)", "PROOF-REQUIRES share(n%3+1)");
  REFUSES(share + "λf(x:Float)=>Int match x=x{true=>1|false=>share(0)}", "PROOF-REQUIRES share(0)");
  REFUSES(share + "λf()=>!Clock Int match §clock.now()>0{true=>share(§clock.now())|false=>0}",
          "PROOF-REQUIRES share(§clock.now())");
  REFUSES(share + "λstop()=>Never=stop()\nλf()=>Int={l g=λ()=>Int=stop();share(0)}", "PROOF-REQUIRES share(0)");
  REFUSES(share + "c a=(share(0):Int)\ntest \"t\" {share(-1)=0}", "PROOF-REQUIRES share(0) | PROOF-REQUIRES share(-1)");
  REFUSES("λf(n:Int)=>Int=§numeric.pow(2,n)", "PROOF-REQUIRES §numeric.pow(2,n)");
  REFUSES("λf(n:Int)=>Int={l p=(§numeric.pow(2,n):Int);p+p}", "PROOF-REQUIRES §numeric.pow(2,n)");
  REFUSES("λf()=>Int=1+§numeric.pow(2,-1)", "PROOF-REQUIRES §numeric.pow(2,-1)");
  ACCEPTS("λf(s:String)=>String=§string.repeat(8-#s,\" \")++s");
  ACCEPTS("λf()=>[Int]=§numeric.range(1,30) filter §numeric.isPrime");
  const std::string positive = "λg(x:Int)=>Int\nrequires x>0\n=x\n";
  ACCEPTS(positive + "λf(n:Int)=>[Int]=§numeric.range(1,n)⧺[9] map g");
  REFUSES(positive + "λf(n:Int)=>[Int]=§numeric.range(0,n) map g", "PROOF-REQUIRES g");
  REFUSES(positive + "λf(n:Int)=>Int={l xs=§numeric.range(1,0) map g;g(n)}", "PROOF-REQUIRES g(n)");
  REFUSES("λf(n:Int)=>Int requires n+1\n=n", "TYPE-ERROR n+1");
  REFUSES("λf(n:Int)=>Int requires result>0\n=n", "TYPE-UNKNOWN-NAME result");
  EXPLAINS(share + "λf(k:Int)=>Int match k≥3{true=>share(k-3)|false=>0}", "counter-example: k=3, which gives n=0");
}

TEST_CASE("requires holds wherever the function goes") {
  ACCEPTS(share + "λf()=>[Int]=([1,2]⧺[3]) map share");
  ACCEPTS(share + positive + "λf(xs:[Pos])=>[Int]=xs map share\nλg()=>λ(Pos)=>Int=share");
  REFUSES(share + "λf()=>[Int]=[1,0] map share", "PROOF-REQUIRES share");
  REFUSES(share + "λf(xs:[Int])=>[Int]=xs map (λ(x:Int)=>Int=share(x))", "PROOF-REQUIRES share(x)");
  REFUSES(share + "λf()=>Int={l g=share;g(0)}", "PROOF-REQUIRES share");
  REFUSES(share + "λapply(g:λ(Int)=>Int)=>Int=g(0)\nλf()=>Int=apply(share)", "PROOF-REQUIRES share");
  REFUSES(share + "λf()=>Int=0|>share", "PROOF-REQUIRES 0|>share");
  REFUSES(share + "λf()=>Int=#{1↦[{a:Some(share(0))}]}", "PROOF-REQUIRES share(0)");
  REFUSES(share + "λf(n:Int)=>Int match n{_ when share(n)>0=>1|_=>0}", "PROOF-REQUIRES share(n)");
  REFUSES("λid(n:Int)=>Int=n\nλf(n:Int)=>Int requires n≥0\n=id(f(n-1))", "PROOF-REQUIRES f(n-1)");
}

TEST_CASE("a proof assumes nothing that the program does not establish") {
  const std::string empty = "t Void=Int where false\nt W={x:Void}\nλloop()=>W=loop()\n";
  const auto guarded = [&](const std::string& clause) {
    return empty + "λg(n:Int)=>Int requires (" + clause + " or true) and n>0\n=24/n\nλf()=>Int=g(0)";
  };
  for (const char* clause : {"loop().x=1", "[loop()][0].x=1", "({x:0}:W).x=1", "(match loop(){{x}=>x=1})",
                             "({l w=loop();w.x=1})", "([1] reduce (λ(a:Void,k:Int)=>Void=a) from loop().x)=1"}) {
    REFUSES(guarded(clause), "PROOF-REQUIRES g(0)");
  }
  REFUSES(empty + share + "c bad=(loop().x+0:Int)\nλf(b:Bool)=>Int match b{true=>bad|false=>share(0)}",
          "PROOF-REQUIRES share(0)");
  ACCEPTS(positive + "t R={n:Pos}\nλg(r:R)=>Int requires r.n≥1\n=1\nλf(r:R)=>Int=g(r)");
  REFUSES("λmain()=>Int requires 1>2\n=1", "PROOF-REQUIRES 1>2");
  ACCEPTS("λmain()=>Int requires 2>1\n=1");

  const std::string text =
      share + "λtext[T](x:T)=>String=\"\"+x\nλsize[T](x:T)=>Int ensures result=#text(x)\n=#text(x)\n";
  ACCEPTS(text + "λf()=>Int=share(size(97)-#text(97)+1)");
  REFUSES(text + "λf()=>Int=share(size('a')-size(97)+1)", "PROOF-REQUIRES share(size('a')-size(97)+1)");

  const auto draws = [&](const std::string& run, const std::string& difference) {
    return share + "λone()=>Int=1\nλcall(g:λ()=>Int)=>Int=g()\nλdraw()=>Int=¶result.unwrapOrResult(0,§fiber.attempt(" +
           "λ()=>!Fail Int=§fiber." + run + "(one)))\nλf(g:λ()=>Int)=>Int=share(" + difference + "+1)";
  };
  ACCEPTS(draws("runAsync", "draw()-draw()+call(g)-call(g)"));
  REFUSES(draws("runCooperative", "call(g)-call(g)"), "PROOF-REQUIRES share(call(g)-call(g)+1)");
}

TEST_CASE("ensures") {
  ACCEPTS("t P={x:Int}\nλf(xs:[Int],p:P)=>P ensures result.x>p.x\n={x:p.x+#xs+1}");
  ACCEPTS("λf(xs:[Int])=>[Int] ensures #result=#xs match xs{[]=>[]|[x,.rest]=>f(rest)⧺[x]}");
  REFUSES("λf(n:Int)=>Int ensures result>n match n{0=>1|_=>n}", "PROOF-ENSURES n");
  REFUSES("λf(xs:[Int])=>[Int] ensures #result=#xs\n=xs filter (λ(x:Int)=>Bool=x>0)",
          "PROOF-ENSURES xs filter (λ(x:Int)=>Bool=x>0");
}

TEST_CASE("refinements") {
  ACCEPTS(positive + "t R={a:Pos,b:[Pos]}\nλf(r:R)=>Option[R]=Some({a:r.a+1,b:[2]⧺r.b})");
  ACCEPTS(positive + "t Big=Pos where value>9\nλf(b:Big,xs:[Big])=>[Pos]=[b,b-9]⧺xs");
  ACCEPTS(positive + "λfold[T,U](acc:U,step:λ(U,T)=>U,xs:[T])=>U=xs reduce step from acc\n"
                     "λf(xs:[Pos])=>Pos=fold(1,λ(a:Pos,x:Pos)=>Pos=a+x,xs)");
  ACCEPTS(positive + "λf(o:Option[Pos],p:Pos)=>Bool=o=Some(0) and #[p,0]>0 and §list.contains(0,[p])");
  ACCEPTS(positive + "λf(o:Option[Pos])=>Pos match o{Some(p)=>p|None()=>1}");
  ACCEPTS("t Unit01=Float where value≥0.0 and value≤1.0\nλf()=>Unit01=0.5");
  REFUSES(positive + "λf(p:Pos)=>Pos=p-1", "PROOF-REFINEMENT p-1");
  REFUSES(positive + "λf()=>Int=(0:Pos)", "PROOF-REFINEMENT 0");
  REFUSES(positive + "t W=W(Pos)\nλf()=>W=W(0)\nλg()=>[W]=[0] map W", "PROOF-REFINEMENT 0 | PROOF-REFINEMENT W");
  REFUSES(positive + "λf(xs:[Int])=>[Pos]=xs", "PROOF-REFINEMENT xs");
  REFUSES(positive + "λf(o:Option[Int])=>Option[Pos]=o", "PROOF-REFINEMENT o");
  REFUSES(positive + "λf()=>{String↦Pos}={\"a\"↦0}", "PROOF-REFINEMENT 0");
  REFUSES(positive + "t A={n:Int}\nt B={n:Pos}\nλf(a:A)=>B=a", "PROOF-REFINEMENT a");
  REFUSES(positive + "λf(g:λ(Pos)=>Int)=>λ(Int)=>Int=g", "PROOF-REFINEMENT g");
  REFUSES(positive + "λg(p:Pos)=>Int=p\nλf(xs:[Int])=>[Int]=xs map g", "PROOF-REFINEMENT g");
  REFUSES(positive + "λid[T](x:T)=>T=x\nλf()=>Pos=id(0)", "PROOF-REFINEMENT 0");
  REFUSES(positive + "λf(ch:§fiber.Chan[Pos])=>§fiber.Chan[Int]=ch", "PROOF-REFINEMENT ch");
  REFUSES("t R={hi:Int,lo:Int} where value.hi≥value.lo\nλf()=>R={hi:1,lo:2}", "PROOF-REFINEMENT {hi:1,lo:2}");
  REFUSES("t Name=String where #value>0\nλf(s:String)=>Name=s++\"\"", "PROOF-REFINEMENT s++\"\"");
  REFUSES("t Void=Int where false\n" + positive + "λf(o:Option[Void])=>Pos match o{Some(v)=>v|None()=>0}",
          "PROOF-REFINEMENT 0");
  REFUSES("t S=A()|B() where true", "TYPE-ERROR true");
}

TEST_CASE("long functions stay within the solver's limit") {
  std::string arms;
  std::string items;
  for (int index = 1; index <= 1000; ++index) {
    arms += std::to_string(index) + "=>n|";
    items += std::to_string(index) + ",";
  }
  ACCEPTS(positive + "λf(n:Int)=>Pos ensures result≥1 match n{" + arms + "_=>1}");
  ACCEPTS(share + "λf()=>[Int]=[" + items + "1] map share");
  REFUSES(share + "λf()=>[Int]=[" + items + "0] map share", "PROOF-REQUIRES share");
}

TEST_CASE("termination") {
  ACCEPTS("total λack(m:Int,n:Int)=>Int requires m≥0 and n≥0 decreases (m,n) ensures result≥0\n"
          "match (m,n){(0,_)=>n+1|(_,0)=>ack(m-1,1)|_=>ack(m-1,ack(m,n-1))}");
  ACCEPTS("total λup(i:Int,n:Int)=>Int decreases n-i match i≥n{true=>0|false=>up(i+1,n)}");
  ACCEPTS("total λgcd(a:Int,b:Int)=>Int requires a≥0 and b≥0 decreases b match b{0=>a|_=>gcd(b,a%b)}");
  ACCEPTS("mode total\nλeven(xs:[Int])=>Bool decreases #xs match xs{[]=>true|[_,.r]=>odd(r)}\n"
          "λodd(xs:[Int])=>Bool decreases #xs match xs{[]=>false|[_,.r]=>even(r)}");
  ACCEPTS("t T=T([T])\ntotal λsize(x:T)=>Int match x{T(kids)=>1+§list.sum(kids map size)}");
  REFUSES("t T=T([T])\ntotal λsize(x:T)=>Int=§list.sum([x] map size)", "CANON-RECURSION-MISSING-DECREASES size");
  REFUSES("total λf(n:Int)=>Int=f(n-1)", "CANON-RECURSION-MISSING-DECREASES f");
  REFUSES("total λf(n:Int)=>Int decreases n\n=g(n)\ntotal λg(n:Int)=>Int decreases n\n=f(n-1)",
          "PROOF-MEASURE-NOT-DECREASING g(n)");
  REFUSES("total λf(a:Int,b:Int)=>Int decreases (a,b)\n=f(a+1,b-1)", "PROOF-MEASURE-NOT-DECREASING f(a+1,b-1)");
  REFUSES("total λf(n:Int)=>Int decreases n\n=#([n] map f)", "PROOF-MEASURE-NOT-DECREASING f");
  REFUSES("total λf(i:Int)=>Int decreases 9-i match i{9=>0|_=>f(i+1)}", "PROOF-MEASURE-UNBOUNDED-BELOW f(i+1)");
  REFUSES("total λf(n:Int)=>Int decreases n*n\n=f(n-1)", "PROOF-MEASURE-NOT-IN-FRAGMENT n*n");
  REFUSES("total λf(s:String)=>Int decreases s\n=f(s)", "PROOF-MEASURE-NOT-IN-FRAGMENT s");
  REFUSES("λf(n:Int)=>Int decreases n\n=f(n-1)", "CANON-ORDINARY-DECREASES n");
  REFUSES("mode total\nλf()=>Int=1+g()\nordinary λg()=>Int=1", "PROOF-TOTAL-CALLS-ORDINARY g");
}

TEST_CASE("a total function cannot loop through a value") {
  const std::string spin = "λspin(n:Int)=>Int=spin(n)\n";
  ACCEPTS("λnext(n:Int)=>Int=n+1\ntotal λf(g:λ(Int)=>Int)=>[Int]=([1] map next) map g");
  REFUSES(spin + "λvia(n:Int)=>Int=spin(n)\ntotal λf()=>Int={l g=via;g(1)}", "PROOF-TOTAL-CALLS-ORDINARY via");
  REFUSES(spin + "c n=(spin(1):Int)\ntotal λf()=>Int=n", "PROOF-TOTAL-CALLS-ORDINARY n");
  REFUSES("c g=(λ(n:Int)=>Int=g(n):λ(Int)=>Int)\ntotal λf()=>Int=g(1)", "PROOF-TOTAL-CALLS-ORDINARY g");
  REFUSES("total λloop()=>Never=loop()\ntotal λf()=>Int=loop()", "PROOF-TOTAL-CALLS-ORDINARY loop");
  ACCEPTS("total λstop()=>!Process Never=§process.exit(1)\ntotal λf()=>!Process Int=stop()");
  REFUSES("t F=F(λ(F)=>Int)\ntotal λf(x:F)=>Int match x{F(g)=>g(x)}", "PROOF-TOTAL-CALLS-ORDINARY x");
  ACCEPTS("t S=S(Int,λ()=>S)\ntotal λf(x:S)=>S match x{S(_,g)=>g()}");
}

TEST_CASE("protocol states follow handles through containers and results") {
  const std::string all = valve + "λall(vs:[Valve])=>Bool match vs{[]=>true|[v,.rest]=>shut(v) and all(rest)}\n";
  ACCEPTS(all + "λf()=>Bool=all([make(),make()]⧺([1,2] map (λ(n:Int)=>Valve={id:n})))");
  ACCEPTS(all + "λfill(n:Int,vs:[Valve])=>[Valve] match n{0=>vs|_=>fill(n-1,vs⧺[make()])}\nλf()=>Bool=all(fill(3,[]))");
  ACCEPTS(all + "λf()=>Bool=all([1] reduce (λ(vs:[Valve],n:Int)=>[Valve]=vs⧺[make()]) from ([]:[Valve]))");
  ACCEPTS(all + "λf()=>Bool=all(§list.take(1,§list.reverse([make(),make()])))");
  REFUSES(all + "λf()=>Bool={l v=make();all([v,v])}", "PROTO-STATE-VIOLATION all([v,v])");
  REFUSES(all + "λf()=>Bool=all(§list.repeat(make(),2))", "PROTO-STATE-VIOLATION all(§list.repeat(make(),2))");
  REFUSES(all + "λf()=>Bool={l v=make();all([1,2] map (λ(n:Int)=>Valve=v))}",
          "PROTO-STATE-VIOLATION all([1,2] map (λ(n:Int)=>Valve=v))");
  REFUSES(all + "λf()=>Bool={l vs=[make()];all(vs) and all( vs)}", "PROTO-STATE-VIOLATION all( vs)");
  REFUSES(all + "λf(vs:[Valve])=>Bool=all(vs) and shut(vs[0])", "PROTO-STATE-VIOLATION shut(vs[0])");
  REFUSES(all + "λf(vs:[Valve],i:Int,j:Int)=>Bool=shut(vs[i]) and shut(vs[j])", "PROTO-STATE-VIOLATION shut(vs[j])");
  REFUSES(all + "λf()=>Bool={l v=make();l m={1↦v};shut(v) and all(¶map.values(m))}",
          "PROTO-STATE-VIOLATION all(¶map.values(m))");
  REFUSES(valve + "t Plain={id:Int}\nλplain(v:Plain)=>Valve=v\nλf()=>Bool={l v=make();shut(v) and shut(plain(v))}",
          "PROTO-STATE-VIOLATION shut(plain(v))");
  REFUSES(valve + "λtwice()=>(Valve,Valve)={l v=make();(v,v)}\nλf()=>Bool match twice(){(a,b)=>shut(a) and shut(b)}",
          "PROTO-STATE-VIOLATION shut(b)");
  ACCEPTS(valve + "λpair()=>(Valve,Valve)=(make(),make())\nλf()=>Bool match pair(){(a,b)=>shut(a) and shut(b)}");
  ACCEPTS(valve + "t Two={a:Valve,b:Valve}\nλg(r:Two)=>Bool requires r.a.state=Open\n=shut(r.a)\n"
                  "λf()=>Bool={l r={a:make(),b:make()};g(r) and shut(r.b)}");
  REFUSES(valve + "λf(c1:§fiber.Chan[Valve])=>!Async Bool=shut(§fiber.recv(c1))",
          "PROTO-STATE-VIOLATION shut(§fiber.recv(c1))");

  const std::string constant = valve + "c inlet=(make():Valve)\nλg()=>Bool=shut(inlet)\n";
  ACCEPTS(constant + "λmain()=>Bool=g()");
  REFUSES(constant + "λmain()=>Bool=g() and g( )", "PROTO-STATE-VIOLATION g( )");
  REFUSES(constant + "c same=(inlet:Valve)\nλmain()=>Bool=g() and shut(same)", "PROTO-STATE-VIOLATION shut(same)");
  REFUSES(constant + "λmain()=>[Bool]=[1,2] map (λ(n:Int)=>Bool=g())", "PROTO-STATE-VIOLATION g()");
}

TEST_CASE("protocol states follow handles through callbacks") {
  const std::string peek = valve + "λpeek(v:Valve)=>Bool requires v.state=Open\n=true\n";
  const auto body = [&](const std::string& effects, const std::string& text) {
    return peek + "λf()=>" + effects + " Bool={l v=make();" + text + "}";
  };
  ACCEPTS(body("", "l g=λ()=>Bool=shut(v);g()"));
  ACCEPTS(body("", "l g=λ()=>Bool=peek(v);g() and g() and shut(v)"));
  ACCEPTS(body("", "§fiber.finally(λ()=>Bool=peek(v),λ()=>Unit={l _=shut(v);()})"));
  ACCEPTS(body("", "§list.all(λ(n:Int)=>Bool=peek(v),[1]) and #§list.mapEach(shut,[v,make()])>0"));
  ACCEPTS(body("", "shut([1] reduce (λ(w:Valve,n:Int)=>Valve={l _=shut(w);make()}) from v)"));
  REFUSES(body("", "shut([1] reduce (λ(w:Valve,n:Int)=>Valve={l _=shut( w);w}) from v)"),
          "PROTO-STATE-VIOLATION λ(w:Valve,n:Int)=>Valve={l _=shut( w);w} | "
          "PROTO-STATE-VIOLATION shut([1] reduce (λ(w:Valve,n:Int)=>Valve={l _=shut( w);w}) from v)");
  REFUSES(body("", "l g=λ()=>Bool=shut(v);g() and g()"), "PROTO-STATE-VIOLATION shut(v)");
  REFUSES(body("", "l g=λ()=>Bool=peek(v);shut(v) and g()"), "PROTO-STATE-VIOLATION g()");
  REFUSES(body("", "#([make(),v] map (λ(w:Valve)=>Bool=peek(v) and shut(w)))>0"), "PROTO-STATE-VIOLATION shut(w)");
  REFUSES(body("", "l _=§fiber.attempt(λ()=>!Fail Int={l _=shut(v);§fiber.fail(\"\")});shut( v)"),
          "PROTO-STATE-VIOLATION shut( v)");
  REFUSES(body("!Async", "l _=§fiber.fork(λ()=>Bool=peek(v));shut(v)"), "PROTO-STATE-VIOLATION shut(v)");
  ACCEPTS(body("!Async", "l _=§fiber.scope([λ()=>Bool=peek(v)]);shut(v)"));
  REFUSES(peek + "λlater(v:Valve)=>λ()=>Bool requires v.state=Open\n=λ()=>Bool=peek(v)\n"
                 "λf()=>Bool={l v=make();l g=later(v);shut(v) and g()}",
          "PROTO-STATE-VIOLATION g()");
  const std::string child = peek + "λok(b:Bool)=>!Log Result[Unit,Unit]=Ok(§io.print(\"\"))\n"
                                   "λf()=>!Log Int={l v=make();#concurrent r@2{spawn ok(peek(v))\nspawn ok(shut(";
  ACCEPTS(child + "make()))}}");
  REFUSES(child + "v))}}", "PROTO-STATE-VIOLATION shut(v)");
}

TEST_CASE("protocols") {
  ACCEPTS(valve + "λf()=>Bool={l a=make();l b=make();shut(a) and shut(b)}");
  ACCEPTS(valve + "λf(b:Bool)=>Bool={l v=make();match b{true=>shut(v)|false=>shut(v)}}");
  ACCEPTS(valve + "λpeek(v:Valve)=>Bool requires v.state=Open\n=true\nλf()=>Bool={l v=make();peek(v) and shut(v)}");
  ACCEPTS(valve + "λclose(v:Valve)=>Bool requires v.state=Open ensures v.state=Shut\n=shut(v)");
  ACCEPTS(valve + "λf(o:Option[Valve],vs:[Valve])=>[Bool] match o{Some(v)=>[shut(v)]|None()=>vs map shut}");
  REFUSES(valve + "λf(o:Option[Valve])=>Bool match o{Some(v)=>shut(v) and (match o{Some(w)=>shut(w)|_=>true})|_=>true}",
          "PROTO-STATE-VIOLATION shut(w)");
  REFUSES(valve + "λf()=>[Bool]={l v=make();[shut(v)]⧺([v] map shut)}", "PROTO-STATE-VIOLATION shut");
  REFUSES(valve + "λf(v:Valve)=>Bool=shut(v)", "PROTO-STATE-VIOLATION shut(v)");
  REFUSES(valve + "λf()=>Bool={l a=make();l b=a;shut(a) and shut(b)}", "PROTO-STATE-VIOLATION shut(b)");
  REFUSES(valve + "λf()=>Bool={l a=make();l r={v:a};shut(a) and shut(r.v)}", "PROTO-STATE-VIOLATION shut(r.v)");
  REFUSES(valve + "λid(v:Valve)=>Valve=v\nλf()=>Bool={l a=make();shut(a) and shut(id(a))}",
          "PROTO-STATE-VIOLATION shut(id(a))");
  REFUSES(valve + "λf(b:Bool)=>Bool={l v=make();l _=b and shut(v);shut( v)}", "PROTO-STATE-VIOLATION shut( v)");
  REFUSES(valve + "λuse(w:Valve)=>Bool requires w.state=Open\n=shut(w)\nλf()=>Bool={l v=make();use(v) and shut(v)}",
          "PROTO-STATE-VIOLATION shut(v)");
  REFUSES(valve + "λtwo(a:Valve,b:Valve)=>Bool requires a.state=Open and b.state=Open\n=shut(a) and shut(b)\n"
                  "λf()=>Bool={l v=make();two(v,v)}",
          "PROTO-STATE-VIOLATION two(v,v)");
  REFUSES(valve + "λf()=>[Bool]={l v=make();[1,2] map (λ(n:Int)=>Bool=shut(v))}", "PROTO-STATE-VIOLATION shut(v)");
  REFUSES(valve + "λf()=>Bool={l v=make();l later=λ()=>Bool=shut(v);shut( v) and later()}",
          "PROTO-STATE-VIOLATION shut( v) | PROTO-STATE-VIOLATION later()");
  REFUSES(valve + "λlie(v:Valve)=>Bool requires v.state=Shut ensures v.state=Open\n=true", "PROOF-ENSURES true");
  REFUSES(valve + "λf(v:Valve)=>Bool requires v.state=Ajar\n=true", "PROTO-UNKNOWN-STATE Ajar");
  REFUSES(valve + "λf(v:Valve)=>Int=v.state", "TYPE-ERROR state");
  const std::string protocol = "protocol V\n A → B via go\n initial = A\n terminal = B\n";
  REFUSES(protocol, "PROTO-UNKNOWN-TYPE V");
  REFUSES("t V={n:Int}\n" + protocol + protocol, "PROTO-DUPLICATE V");
  REFUSES("t V={n:Int}\n" + protocol + "λgo(v:V)=>Int requires v.state=A\n=1", "PROTO-MISSING-CONTRACT go");
}

TEST_CASE("aliases keep the clause, labels and protocol of the type that they name") {
  REFUSES(positive + "t A=Pos\nt B=A\nt C=B where value<9\nt D=C\nt E=D\nλf(n:B)=>E=n", "PROOF-REFINEMENT n");
  ACCEPTS(positive + share + "t A=Pos\nt B=A\nt C=B where value<9\nt D=C\nt E=D\nλf(n:E)=>Int=share(n)+share(9-n)");
  REFUSES(labelled + "t A=Ssn\nt B=A\nλf(s:B)=>String=s", "LABEL-DROPPED s");
  ACCEPTS("t Id=Int\nt V=Id\nt A=V\nt B=A\nprotocol V\n On → Off via off\n initial = On\n terminal = Off\n"
          "λoff(v:B)=>Bool requires v.state=On ensures v.state=Off\n=true");
}

TEST_CASE("labels stay with their data") {
  const std::string unwraps = labelled + "t A=A(B)|Stop()\nt W=[A] label Usa\nλf(w:W)=>[A]=w\n";
  ACCEPTS(unwraps + "t B=B(A,Ssn)");
  REFUSES(unwraps + "t B=B(A,λ()=>Ssn)", "LABEL-DROPPED w");
  ACCEPTS(labelled + "t P={name:String,ssn:Ssn}\nλf(p:P)=>[Option[Ssn]]=[Some(p.ssn),Some(p.name),Some(\"\")]");
  ACCEPTS(labelled + "λf(s:Ssn)=>Bool=#s=9 and s≠\"\" and redact(s)=\"\"");
  REFUSES(labelled + "λf(s:Ssn)=>String=s", "LABEL-DROPPED s");
  REFUSES(labelled + "λf(s:Ssn)=>!Log Unit=§io.println(s)", "LABEL-DROPPED s");
  REFUSES(labelled + "λf(s:[Ssn])=>[String]=s map §string.trim", "LABEL-DROPPED §string.trim");
  REFUSES(labelled + "t P={name:String,ssn:Ssn}\nλf(s:Ssn)=>P={name:s,ssn:\"\"}", "LABEL-DROPPED s");
  REFUSES(labelled + "λf()=>λ(Ssn)=>String=§string.trim", "LABEL-DROPPED §string.trim");
}

TEST_CASE("rules govern boundaries") {
  const std::string through = "rule [Pii,Usa] for sink=Through(redact)";
  ACCEPTS(logs("", "\"\"+#s"));
  ACCEPTS(logs("rule Pii for sink=Allow()", "s"));
  ACCEPTS(logs(through, "\"id \"++redact(s)"));
  ACCEPTS("label Any combines [Pii]\n" + logs("rule Any for sink=Allow()", "s"));
  REFUSES(logs("", "s"), "LABEL-BOUNDARY s");
  REFUSES(logs("rule Pii for sink=Allow()\nrule Usa for sink=Block()", "s"), "LABEL-BOUNDARY s");
  REFUSES(logs(through + "\nrule Pii for sink=Allow()", "redact(s)"), "LABEL-BOUNDARY s");
  REFUSES(logs(through, "other(s)"), "LABEL-BOUNDARY s");
  REFUSES(logs(through, "\"id \"++§string.trim(s)"), "LABEL-BOUNDARY s");
  REFUSES(labelled + "λf(s:Ssn)=>!Log Unit={l line=\"id \"++s;§log.write(line,sink)}", "LABEL-BOUNDARY s");
  REFUSES(labelled + "λf(s:Ssn,to:§topology.LogSink)=>!Log Unit=§log.write(s,to)", "LABEL-BOUNDARY to");
  REFUSES(labelled + "λplain(s:Ssn)=>Int=1\nrule Pii for sink=Through(plain)", "LABEL-RULE plain");
  REFUSES(labelled + "c n=(1:Int)\nrule Pii for n=Allow()", "LABEL-RULE n");
}

TEST_CASE("labels follow data through calls") {
  const std::string through = "rule [Pii,Usa] for sink=Through(redact)\nλsay(x:String)=>!Log Unit=§log.write(x,sink)\n";
  const auto body = [&](const std::string& effects, const std::string& text) {
    return labelled + through + "λf(s:Ssn)=>" + effects + "!Log Unit=" + text;
  };
  ACCEPTS(body("", "say(§string.toUpper(redact(s)))"));
  ACCEPTS(body("", "say(match s{\"\"=>\"none\"|_=>\"some\"})"));
  REFUSES(body("", "say(redact(s)++ s)"), "LABEL-BOUNDARY s");
  REFUSES(body("", "say(§json.stringify(§json.JsonArray([§json.JsonString(\"\"++s)])))"), "LABEL-BOUNDARY s");
  REFUSES(body("", "§list.forEach(say,¶map.values({1↦\"\"++s}))"), "LABEL-BOUNDARY s");
  REFUSES(
      body("!Async",
           "{l ch=(§fiber.channel():§fiber.Chan[String]);l _=§fiber.fork(λ()=>!Async!Log Unit=say(§fiber.recv(ch)));"
           "§fiber.send(ch,\"\"++s)}"),
      "LABEL-BOUNDARY s");
  REFUSES(body("", "(match §fiber.attempt(λ()=>!Fail Int=§fiber.fail(\"\"++s)){Ok(_)=>()|Err(x)=>say(x)})"),
          "LABEL-BOUNDARY s");
  REFUSES(body("!Fs!Task",
               "(match §fiber.isolate(λ()=>!Fs String=§file.readText(\"\"++s)){Ok(_)=>()|Err(x)=>say(x.message)})"),
          "LABEL-BOUNDARY s");
  REFUSES(body("", "{l write=§log.write;write(\"\"++s,sink)}"), "LABEL-BOUNDARY §log.write");
  REFUSES(labelled + through + "t P={name:String} label Pii\nλf(p:P)=>!Log Unit=say(p.name)", "LABEL-BOUNDARY f");
  REFUSES(labelled + through + "λget()=>String=\"\"++(\"1\":Ssn)\ntest \"t\" =>!Log {l _=say(get());true}",
          "LABEL-BOUNDARY get");
  EXPLAINS(labelled + through + "λg(x:String)=>!Log Unit=say(x)\nλf(s:Ssn)=>!Log Unit=g(\"\"++s)",
           "the data is passed to `say`");

  // A recursive type keeps its fields apart.
  const std::string people = labelled + through + "t L=End()|More(String,Ssn,L)\n" +
                             "λnames(x:L)=>String match x{End()=>\"\"|More(name,ssn,rest)=>names(rest)++";
  ACCEPTS(people + "name++\"\"+#ssn}\nλf(x:L)=>!Log Unit=say(names(x))");
  REFUSES(people + "name++ssn}\nλf(x:L)=>!Log Unit=say(names(x))", "LABEL-BOUNDARY names");

  // What comes back across a boundary is new data.
  ACCEPTS(labelled + through +
          "c api=(§topology.tcpService(\"api\"):§topology.TcpServiceDependency)\nrule Pii for api=Allow()\n" +
          "λf(s:Ssn)=>!Log!Tcp Unit=say(\"\"+§tcpClient.send(api,s))");
}

TEST_CASE("topology") {
  const std::string topology = "c api=(§topology.httpService(\"api\"):§topology.HttpServiceDependency)\n"
                               "c test=(§topology.environment(\"test\"):§topology.Environment)\n";
  const auto world = [](const std::string& http) {
    return "c world=(†runtime.world(†clock.systemClock(),†fs.real(),†fsWatch.real(),[" + http +
           "],†log.capture(),†process.real(),†pty.real(),†random.real(),†sql.deny(),†stream.live(),†task.real(),[],"
           "†timer.real(),†websocket.real()):†runtime.World)";
  };
  const std::string config = world("†http.deny(•topology.api)");
  const std::string fetch = "λmain()=>!Http Bool=¶result.isOk(§httpClient.fetch(\"\"))";
  const std::string idle = "λmain()=>Unit=()";
  CHECK_EQ(verdict(project(fetch)), "ok");
  CHECK_EQ(verdict(project(idle, topology, config), "test"), "ok");
  CHECK_EQ(verdict(project(fetch, topology, config), "test"), "TOPO-RAW-ENDPOINT-FORBIDDEN §httpClient.fetch");
  CHECK_EQ(verdict(project(idle, topology, world("")), "test"), "TOPO-MISSING-BINDING world");
  CHECK_EQ(verdict(project(idle, topology, "c world=(1:Int)"), "test"), "TOPO-INVALID-CONFIG-MODULE world");
  CHECK_EQ(verdict(project(idle, "c n=(1:Int)", world("")), "test"), "TOPO-ENV-NOT-FOUND ");
  CHECK_EQ(verdict(project(idle, topology + "c again=(§topology.environment(\"test\"):§topology.Environment)")),
           "TOPO-DUPLICATE-DEPENDENCY §topology.environment(\"test\")");
  CHECK_EQ(verdict(project("λf()=>§topology.LogSink=§topology.logSink(\"\")")),
           "TOPO-CONSTRUCTOR-LOCATION §topology.logSink");
  CHECK_EQ(verdict(project("e process\nλf()=>String=process.env.HOME")), "TOPO-ENV-ACCESS-LOCATION process.env.HOME");
  REFUSES("λf()=>!Log Unit=§log.write(\"\",\"stdout\")", "TOPO-RAW-ENDPOINT-FORBIDDEN \"stdout\"");
  REFUSES("λf()=>!Log Unit=§log.write(\"\",1)", "TOPO-INVALID-HANDLE 1");
  REFUSES("λf(root:§topology.FsRoot)=>!Log Unit=§log.write(\"\",root)", "TOPO-DEPENDENCY-KIND-MISMATCH root");
}
