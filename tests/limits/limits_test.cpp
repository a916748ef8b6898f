// Caps on processor time and address space stand in for timings: work that is quadratic or endless runs into them.
#include "support/workspace.h"

namespace sigilc::testing {
namespace {

const std::string strict = " -j1 -X-Wall -X-Wextra -X-Werror ";
const std::string capped = "ulimit -v 1048576; ulimit -t 20; ";

/// `form` 3,000 times, with `@` as 1000, 1001 and so on, which are in byte order too.
std::string many(const std::string& form, const char* separator = ",") {
  std::string text;
  for (int number = 1000; number < 4000; ++number) {
    text += text.empty() ? "" : separator;
    for (const char letter : form)
      text += letter == '@' ? std::to_string(number) : std::string(1, letter);
  }
  return text;
}

struct Shape {
  std::string name;
  std::string source;
  std::string output;
};

std::vector<Shape> largeShapes() {
  const std::string callF = "\nλmain()=>[Int]=[1,3999] map f";
  return {
      {"arms", "λf(n:Int)=>Int match n{" + many("@=>n+@", "|") + "|_=>0}" + callF, "[0,7998]"},
      {"stringArms", "λf(n:Int)=>Int=#(match \"k\"+n{" + many(R"("k@"=>"@"+n)", "|") + "|_=>\"\"})" + callF, "[0,8]"},
      {"bindings", "λf(n:Int)=>Int={" + many("l v@=\"\"+n;", "") + many("#v@", "+") + "}" + callF, "[3000,12000]"},
      {"items", "t R={a:Int,b:String}\nλf(n:Int)=>Int=[" + many(R"({a:n+@,b:"@"})") + "][2999].a" + callF,
       "[4000,7998]"},
      {"literals", "λf(n:Int)=>Int=#[" + many(R"("item @")") + "][n%7]" + callF, "[9,9]"},
      {"entries", "λf(n:Int)=>Int=¶option.unwrapOr(0,¶map.get(\"k\"+n,{" + many(R"("k@"↦@)") + "}))" + callF,
       "[0,3999]"},
      {"enum",
       "t E=" + many("V@()", "|") + "\nλf(x:E)=>Int match x{" + many("V@()=>@", "|") +
           "}\nλmain()=>(Int,E,Bool)=(f(V3999()),V2000(),V1000()=V1001())",
       "(3999,V2000(),false)"},
      {"variants",
       "t E=" + many("V@(String)", "|") + "|More(E,Int)|End()\nλf(x:E)=>Int match x{" + many("V@(s)=>#s", "|") +
           "|More(y,n)=>n+f(y)|End()=>0}\nλmain()=>[Int]=[More(V3999(\"abc\"),1),End()] map f",
       "[4,0]"},
      {"fields",
       "t R={" + many("f@:String") + "}\nλmake(s:String)=>R={" + many("f@:s") +
           "}\nλf(n:Int)=>Int={l r=make(\"\"+n);match r=make(\"1\"){true=>0|false=>#(\"\"+r)}}" + callF,
       "[0,39001]"},
      {"concatenation", "λg(s:String)=>String=" + many(R"("@")", "++s++") + "\nλf(n:Int)=>Int=#g(\"\"+n)" + callF,
       "[14999,23996]"},
      {"lists", "λf(n:Int)=>Int=#(" + many("[n]", "⧺") + ")" + callF, "[3000,3000]"},
      {"and", "λf(n:Int)=>Int match " + many("n≠@", " and ") + "{true=>1|false=>0}" + callF, "[1,0]"},
      {"plus", "λf(n:Int)=>Int=" + many("n", "+") + callF, "[3000,11997000]"},
  };
}

void buildLargeShapes(const std::string& flags) {
  const Workspace folder;
  for (const Shape& shape : largeShapes()) {
    folder.write(shape.name + ".sigil", shape.source);
    CHECK(folder.output("ulimit -t 60; sigilc run " + shape.name + ".sigil" + strict + flags) == shape.output + "\n");
  }
}

TEST_CASE("3,000 of anything build") { buildLargeShapes("-O0 --cxx=clang++-22"); }

TEST_CASE("3,000 of anything build with every compiler and level" * doctest::skip()) {
  for (const char* flags : {"-O2 --cxx=g++", "-O2 --cxx=clang++-22", "-O0 --cxx=g++"})
    buildLargeShapes(flags);
}

TEST_CASE("a sum with very many variants behaves as any other") {
  std::string variants = "t Wide=End()|Link(Wide,[Int])";
  for (int index = 0; index < 140; ++index)
    variants += "|V" + std::to_string(index) + "()";
  const Workspace folder;
  folder.write("wide.sigil", variants + R"(
λchain(n:Int,rest:Wide)=>Wide match n{0=>rest|_=>chain(n-1,Link(rest,[]))}
λgrow(x:Wide)=>Wide match x{Link(rest,items)=>Link(rest,items⧺[#items])|_=>x}
λmain()=>String={
  l old=grow(chain(1,V139()));
  l new=grow(grow(old));
  ""+old+new+(old=new)+(chain(100000,End())=chain(100000,End()))+¶map.get(Link(V139(),[0]),{new↦1,old↦2})
})");
  CHECK(folder.output("sigilc run wide.sigil -O0 -X-fsanitize=address,undefined" + strict) ==
        "Link(V139(),[0])Link(V139(),[0,1,2])falsetrueSome(2)\n");
}

TEST_CASE("generics that grow without end are refused quickly") {
  const Workspace folder;
  for (const std::string source : {
           "λf[T](n:Int,x:T)=>Int match n{0=>0|_=>f(n-1,[x])}",
           "λf[T](n:Int,x:T)=>Int match n{0=>0|_=>f(n-1,(x,x))}",
           "λf[T](n:Int,x:T)=>Int match n{0=>0|_=>f(n-1,[x])+f(n-1,Some(x))}",
           "λf[T](n:Int,x:T)=>Int match n{0=>0|_=>g(n,λ()=>T=x)}\nλg[U](n:Int,x:U)=>Int=f(n-1,x)",
           "t N[T]=Z(T)|S(N[[T]])\nλf(n:Int,x:Int)=>Int match Z(x){Z(y)=>y|_=>n}",
           "t N[T]=Z(T)|S(N[[T]],N[Option[T]])\nλf(n:Int,x:Int)=>Int match Z(x){Z(y)=>y|_=>n}",
           "t N[T]={item:T,more:[N[(T,T)]]}\nλf(n:Int,x:Int)=>Int=({item:x,more:[]}:N[Int]).item+n",
       }) {
    INFO(source);
    folder.write("grow.sigil", source + "\nλmain()=>Int=f(3,1)");
    folder.expectFailure(capped + "sigilc grow.sigil --emit-cpp", 1, "error[SIGIL-TYPE-");
  }
}

TEST_CASE("the costs in the manual hold, within 1 GB of address space") {
  const Workspace folder;
  const std::string source = SIGIL_SOURCE_DIR "/tests/limits/costs";
  folder.write("costs.sigil", driver::readFile(source + ".sigil").value());
  for (const char* level : {"-O0", "-O2"}) {
    folder.output("sigilc costs.sigil" + strict + level);
    CHECK(folder.output(capped + "./costs") == driver::readFile(source + ".out").value());
  }
}

} // namespace
} // namespace sigilc::testing
