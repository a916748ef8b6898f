# Writes a program that is large in one way: awk -v shape=NAME -v n=COUNT -f shapes.awk
# The program is main.sigil in the current folder, with any modules beside it. Without a shape, lists the shapes.

# mawk's gsub slows down with each new replacement text.
function replaced(text, from, to,    done, at) {
  while (at = index(text, from)) {
    done = done substr(text, 1, at - 1) to
    text = substr(text, at + length(from))
  }
  return done text
}

# `text` with the number i for `$` and `@`, the one before it for `<@`, and the one after it for `@>`. All but `$` are
# padded, which keeps names in order.
function numbered(text, i) {
  text = replaced(replaced(text, "<@", sprintf("%06d", i - 1)), "@>", sprintf("%06d", i + 1))
  return replaced(replaced(text, "@", sprintf("%06d", i)), "$", i)
}

function put(text) { printf "%s", text >"main.sigil" }
function first(text) { put(numbered(text, 0)) }
function each(text, separator,    i) { for (i = 1; i <= n; i++) put((i > 1 ? separator : "") numbered(text, i)) }
function last(text) { put(numbered(text, n)) }
function around(before, text, separator, after) { first(before); each(text, separator); last(after) }
function main(type, body) { last("λmain()=>" type "=" body "\n") }
function sum() { around("t Wide=", "V@(Int)", "|", "\n") }
function record() { around("t Wide={", "f@:Int", ",", "}\n") }
function extern() { around("e bridge::wide:{", "f@:λ(Int)=>Int", ",", "}\n") }

function project(path, text,    i) {
  system("mkdir -p src")
  print "{\"name\":\"shape\",\"version\":\"2026-01-01T00-00-00Z\"}" >"sigil.json"
  for (i = 1; i <= n; i++) {
    print numbered(text, i) >numbered(path, i)
    close(numbered(path, i))
  }
}

function is(name) { if (shape == "") print name; return shape == name }
# For shapes whose every item is a file or a proof.
function isCostly(name) { if (is(name)) n /= 10; return shape == name }

function types() {
  if (is("aliasChain")) {
    around("t A@=Int\n", "t A@=A<@\nλf@(x:A@)=>A@=x+1\n")
    main("Int", "f@(1)")
  }
  if (is("refinedAliasChain")) {
    around("t A@=Int where value>0\n", "t A@=A<@\nλf@(x:A@)=>A<@=x\n")
    main("Int", "f@(1)")
  }
  if (is("genericAliasChain")) {
    around("t A@[T]=[T]\n", "t A@[T]=A<@[T]\nλf@(x:A@[Int])=>A@[Int]=x\n")
    main("[Int]", "f@([1])")
  }
  if (is("genericSumChain")) {
    around("", "t S@[T]=V@(S@>[T])\n", "", "t S@>[T]=End(T)\n")
    main("S@[Int]", "V@(End(1))")
  }
  if (is("sumChain")) {
    around("t S@=End()\n", "t S@=V@(S<@)|W@()\nλf@(x:S@)=>Bool=x=W@()\n")
    main("Bool", "f@(W@())")
  }
  if (is("recordCycle")) {
    around("", "t R@={next:[R@>],value:Int}\n", "", "t R@>={next:[R000001]}\n")
    main("R@", "{next:[],value:1}")
  }
  if (is("genericRecords")) {
    each("t R@[T]={next:[R@[T]],value:T}\nλf@(r:R@[Int])=>Int=r.value\n")
    main("Int", "f@({next:[],value:1})")
  }
  if (is("sharedVariantNames")) {
    each("t S@=Same(Int)|V@()\nλf@()=>S@=Same(1)\n")
    main("S@", "f@()")
  }
  if (is("wideRecord")) {
    record()
    around("λf(w:Wide)=>Int=", "w.f@", "+", "\n")
    around("λmain()=>Int=f({", "f@:$", ",", "})\n")
  }
  if (is("wideRecordUses")) {
    record()
    each("λf@(w:Wide)=>Int=g(w)+w.f@\n")
    put("λg[T](x:T)=>Int=1\n")
    around("λh(w:Wide)=>Int=", "f@(w)", "+", "\n")
    around("λmain()=>Int=h({", "f@:$", ",", "})\n")
  }
  if (isCostly("codecs")) {
    each("t R@={name:String,v@:Int}\nderive json R@\n")
    main("Int", "1")
  }
}

function matches() {
  if (is("wideSum")) {
    sum()
    around("λf(w:Wide)=>Int match w{", "V@(x)=>x+$", "|", "}\n")
    main("Int", "f(V@(1))")
  }
  if (is("wideSumMatches")) {
    sum()
    each("λf@(w:Wide)=>Int match w{V@(x)=>x|_=>0}\n")
    around("λmain()=>Int=", "f@(V@(1))", "+", "\n")
  }
  if (is("wideSumPairs")) {
    sum()
    around("λf(a:Wide,b:Wide)=>Int match (a,b){", "(V@(x),V@(y))=>x+y|", "", "_=>0}\n")
    main("Int", "f(V@(1),V@(2))")
  }
  if (is("stringArms")) {
    around("λf(x:String)=>Int match x{", "\"@\"=>$|", "", "_=>0}\n")
    main("Int", "f(\"\")")
  }
  if (is("guardedArms")) {
    around("λf(x:Int)=>Int match x{", "y when y=$=>$|", "", "_=>0}\n")
    main("Int", "f(1)")
  }
}

function bodies() {
  if (is("parameters")) {
    around("λf(", "p@:Int", ",", ")=>Int=")
    each("p@", "+")
    around("\nλmain()=>Int=f(", "$", ",", ")\n")
  }
  if (is("bindings")) {
    around("λf(x@:Int)=>Int={\n", "  l x@=(x<@*x<@%7:Int);\n", "", "  x@*x@\n}\n")
    main("Int", "f(1)")
  }
  if (is("singleUseBindings")) {
    around("λf(x@:Int)=>Int={\n", "  l x@=(x<@+1:Int);\n", "", "  x@\n}\n")
    main("Int", "f(1)")
  }
  if (is("lambdaBindings")) {
    around("λf(x@:Int)=>Int={\n", "  l x@=([1] reduce (λ(a:Int,b:Int)=>Int=a+b+x<@) from 0:Int);\n", "", "  x@\n}\n")
    main("Int", "f(1)")
  }
  if (is("statements")) around("λmain()=>!Log Unit={\n", "  l _=(§io.println(\"@\"):Unit);\n", "", "  ()\n}\n")
  if (is("pipeline")) around("λf[T](x:T)=>T=x\nλmain()=>Int=1", "|>f", "", "\n")
  if (is("mapChain")) around("λf(x:Int)=>Int=x+1\nλmain()=>[Int]=[1]", " map f", "", "\n")
  if (is("concatenation")) around("λmain()=>String=f(\"\")\nλf(x:String)=>String=x", "++\"@\"++x", "", "\n")
  if (is("conjunction")) around("λmain()=>Bool=f(0)\nλf(x:Int)=>Bool=true", " and x≠$", "", "\n")
  if (is("spawns")) {
    put("λf(x:Int)=>!Timer Result[Int,String]={l _=(§time.sleepMs(0):Unit);Ok(x)}\n")
    put("λmain()=>!Timer Int=#(concurrent r@2{\n")
    around("", "spawn f($)\n", "", "})\n")
  }
  if (is("list")) around("t R={id:Option[Int],tags:[String]}\nλmain()=>[R]=[", "{id:Some($),tags:[]}", ",", "]\n")
  if (is("map")) around("λmain()=>{String↦Int}={", "\"@\"↦$", ",", "}\n")
  if (is("string")) around("λmain()=>String=\"", "é\\t@ and some more words\n", "", "\"\n")
  if (is("comments")) around("λmain()=>[Int]=[\n", "⟦ above ⟧\n$ ⟦ after ⟧", ",\n", "\n]\n")
}

function declarations() {
  if (is("callChain")) {
    around("λf@(x:Int)=>Int=x\n", "⟦ About @ ⟧\nλf@(x:Int)=>Int=f<@(x)+1\n")
    main("Int", "f@(1)")
  }
  if (is("callCycle")) {
    around("", "λf@(x:Int)=>Int match x{0=>0|_=>f@>(x-1)}\n", "", "λf@>(x:Int)=>Int=f000001(x)\n")
    main("Int", "f@(1)")
  }
  if (is("genericChain")) {
    around("λf@[T](x:T)=>[T]=[x]\n", "λf@[T](x:T)=>[T]=f<@(x)⧺[x]\n")
    main("[Int]", "f@(1)")
  }
  if (is("effectChain")) {
    around("λf@()=>!Timer Unit=§time.sleepMs(0)\n", "λf@()=>!Timer Unit={l _=(f<@():Unit);()}\n")
    main("!Timer Unit", "f@()")
  }
  if (is("constantChain")) {
    around("λf@()=>Int=1\n", "c k@=(f<@():Int)\nλf@()=>Int=k@+1\n")
    main("Int", "f@()")
  }
  if (is("effectAliases")) around("λmain()=>Int=1\neffect E@=!Fs!Log\n", "effect E@=!E<@!Log\n")
  if (is("externs")) {
    extern()
    around("λmain()=>Int=", "bridge::wide.f@(1)", "+", "\n")
  }
  if (is("tests")) around("λmain()=>Unit=()\n", "test \"@\" {\n  $>0\n}\n")
  if (is("oneLine")) around("λmain()=>Int=1 ", "λf@(x:Int)=>Int=x+$ ")
  if (isCostly("modules")) {
    project("src/m@.lib.sigil", "λf(x:Int)=>Int=§list.sum([x,$])")
    around("λmain()=>Int=", "•m@.f(1)", "+", "\n")
  }
}

function proofs() {
  if (isCostly("contracts")) {
    around("λf@(x:Int)=>Int=1\n", "λf@(x:Int)=>Int\nrequires x>0\n=f<@(x+1)\n")
    main("Int", "f@(1)")
  }
  if (isCostly("provedBindings")) {
    put("λmain()=>Int=f(1)\nλg(x:Int)=>Int\nrequires x>0\nensures result>0\n=x\n")
    around("λf(x@:Int)=>Int\nrequires x@≥1\n={\n", "  l x@=(g(x<@):Int);\n", "", "  x@\n}\n")
  }
  if (isCostly("provedArms")) {
    around("t Positive=Int where value>0\nλf(x:Int)=>Positive match x{", "$=>x|", "", "_=>1}\n")
    main("Int", "f(1)")
  }
  if (isCostly("totalCycle")) {
    around("mode total\n", "λf@(x:Int)=>Int\ndecreases x\nmatch x≤0{true=>0|false=>f@>(x-1)}\n")
    last("λf@>(x:Int)=>Int\ndecreases x\n=f000001(x-1)\n")
    main("Int", "f@(1)")
  }
  if (is("refinements")) around("λmain()=>Int=1\n", "t P@=Int where value>$\nc k@=($+1:P@)\n")
  if (is("protocolStates")) {
    around("t V={id:Int}\nprotocol V\n", "  S<@ → S@ via f@\n", "", "  initial = S000000\n  terminal = S@\n")
    each("λf@(v:V)=>Int\nrequires v.state=S<@\nensures v.state=S@\n=1\n")
    main("Int", "1")
  }
  if (is("resources")) {
    sum()
    around("λmain()=>Int=1\n", "λf@(w:Wide)=>!Timer Wide=using tick=§timer.afterMs(1){w}\n")
  }
  if (is("labelledSumChain")) {
    first("λmain()=>Int=1\nlabel Pii\nt Name=String label Pii\nt S@=End(Name)\n")
    each("t S@=V@(S<@)\nt A@=S@\nλf@(x:S@)=>A@=x\n")
  }
  email = "label Pii\nt Email=String label Pii\nc sink=(§topology.logSink(\"s\"):§topology.LogSink)\nrule Pii for sink=Allow()\n"
  if (is("labelCallChain")) {
    around(email, "λf@(x:String)=>!Log String={l _=§log.write(x,sink);f@>(x++\"$\")}\n", "", "λf@>(x:String)=>String=x\n")
    main("!Log String", "f000001(\"\"++(\"a\":Email))")
  }
  if (is("labelCallCycle")) {
    around(email, "λf@(x:String)=>!Log String={l _=§log.write(x,sink);f@>(x++\"$\")}\n", "", "λf@>(x:String)=>!Log String=f000001(x)\n")
    main("!Log String", "f000001(\"\"++(\"a\":Email))")
  }
  if (is("labelCrossings")) {
    around(email "λmain()=>!Log Unit={l x000000=(\"a\":Email);\n", "l x@=x<@++\"$\";l _=§log.write(x@,sink);\n", "", "()}\n")
  }
  valve = "t V={id:Int}\nprotocol V\n  A → B via shut\n  initial = A\n  terminal = B\nλshut(v:V)=>Int\nrequires v.state=A\nensures v.state=B\n=1\n"
  if (is("handleCallChain")) {
    around(valve, "λf@(vs:[V])=>Int=f@>(vs)\n", "", "λf@>(vs:[V])=>Int=shut(vs[0])\n")
    main("Int", "f000001([{id:1}])")
  }
  if (is("handlesInOneFunction")) around(valve "λmain()=>Int={\n", "l v@=({id:$}:V);l _=shut(v@);\n", "", "1}\n")
  if (is("handlesInOneList")) around(valve "λmain()=>[Int]=[", "({id:$}:V)", ",", "] map shut\n")
  if (is("ownedCallChain")) {
    around("", "λf@[T](x:T)=>T=f@>(x)\n", "", "λf@>[T](x:T)=>T=x\n")
    main("!Timer Int", "using tick=f000001(§timer.afterMs(1)){1}")
  }
  if (is("labelChain")) {
    around("λmain()=>Int=1\n", "label L@ combines L@>\n", "", "label L@>\nt A=String label L@>\nλf(x:String)=>A=x\n")
  }
  if (is("labels")) around("λmain()=>Int=1\n", "label L@\nt A@=String label L@\nλf@(x:String)=>A@=x\n")
}

function errors() {
  if (is("wrongTypes")) around("λmain()=>[Int]=[", "¬$", ",", "]\n")
  if (is("duplicates")) each("λf()=>Int=$\n")
  if (is("unknownNames")) each("λfunction@()=>Int=missing@()\n")
  if (is("unknownLocals")) around("λmain()=>Int={\n", "  l x@=(missing@:Int);\n", "", "  1\n}\n")
  if (is("unknownEffects")) each("effect E@=!Fs!Log\nλf@()=>!X@ Int=1\n")
  if (is("unknownMembers")) { extern(); each("λg@()=>Int=bridge::wide.g@(1)\n") }
  if (is("unknownFields")) { record(); each("λf@(w:Wide)=>Int=w.missing\n") }
  if (is("missingFields")) { record(); each("λf@()=>Wide={f@:1}\n") }
  if (is("oneMissingField")) { record(); n--; around("λf()=>Wide={", "f@:1", ",", "}\n") }
  if (is("missingArms")) { sum(); each("λf@(w:Wide)=>Int match w{V@(x)=>x}\n") }
  if (isCostly("unknownModules")) {
    project("src/m@.lib.sigil", "λf()=>Int=•x@.f()")
    around("λmain()=>Int=", "•m@.f()", "+", "\n")
  }
}

BEGIN { types(); matches(); bodies(); declarations(); proofs(); errors() }
