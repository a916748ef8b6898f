# Writes a program of about `lines` lines, all of it reachable: many copies of a small module under different names.
# With `guarantees=1` it also has a label, a protocol and a resource, so that every analysis runs over all of it.
BEGIN {
  part = "t Item@={count:Int,name@:String,tags:[String]}\n\n" \
    "t Shape@=Box@(Int,Int)|Dot@()|Pair@(Shape@,Shape@)\n\n" \
    "λarea@(shape:Shape@)=>Int match shape{\n  Box@(width,height)=>width*height+@|\n  Dot@()=>0|\n" \
    "  Pair@(left,right)=>area@(left)+area@(right)\n}\n\n" \
    "λdescribe@(item:Item@)=>String match item.tags{\n  []=>item.name@|\n  [only]=>item.name@++\":\"++only|\n" \
    "  [first,.rest]=>first++§string.join(\",\",rest)\n}\n\n" \
    "λgrow@(acc:[Item@],left:Int)=>[Item@] match left≤0{\n  true=>acc|\n  false=>grow@(\n" \
    "    acc⧺[{count:left%7,name@:\"item \"+left,tags:[\"a\",\"b\"]}],\n    left-1\n  )\n}\n\n" \
    "λpart@(n:Int)=>Int={\n  l items=(grow@([],n%5) filter (λ(item:Item@)=>Bool=item.count>1):[Item@]);\n" \
    "  l total=(items map describe@ reduce (λ(sum:Int,text:String)=>Int=sum+#text) from 0:Int);\n" \
    "  match §list.max([total,n]){\n    Some(most)=>(most+area@(Pair@(Box@(total,#items),Dot@())))%1000|\n" \
    "    None()=>total\n  }\n}\n\n"
  count = int(lines / gsub("\n", "\n", part))
  for (i = 1; i <= count; i++) {
    text = part
    gsub("@", i, text)
    printf "%s", text
    printf "λupTo%d(n:Int)=>Int=part%d(%s)\n\n", i, i, (i == 1 ? "n" : "upTo" (i - 1) "(n)")
  }
  if (guarantees) {
    print "label Pii\nt Email=String label Pii\nc sink=(§topology.logSink(\"sink\"):§topology.LogSink)"
    print "rule Pii for sink=Block()\nt Valve={id:Int}\nprotocol Valve\n  Open → Shut via shut\n  initial = Open\n  terminal = Shut"
    print "total λshut(valve:Valve)=>Int\nrequires valve.state=Open\nensures valve.state=Shut\n=valve.id"
    printf "λaudit(email:Email)=>!Log!Timer Unit=using tick=§timer.afterMs(1){§log.write(\"\"+upTo%d(shut({id:#email})),sink)}\n", count
  }
  printf "λmain()=>!Process Int=upTo%d(#§process.argv())\n", count
}
