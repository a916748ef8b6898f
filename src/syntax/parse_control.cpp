// Expressions that bind names or steer evaluation.
#include "syntax/parser.h"

namespace sigilc::syntax {

using enum TokenKind;

/// The body of a function or lambda: `=expression`, or a `match` with no `=`.
const Expr* Parser::body() {
  if (at(Equal) && peek(1).kind == KwMatch) {
    report(Code::UnexpectedToken, take().range, "a `match` body has no `=` before it")
        .help("replace the `=` with a space");
  } else if (!at(KwMatch)) {
    expect(Equal, "`=` and the function's body",
           at(OpenBrace) ? "write `={…}`"
           : at(Bang)    ? "effects come before the result type: `=>!Log Unit`"
           : previous().kind == Upper || previous().kind == CloseBracket
               ? ""
               : "after a contract, the body starts on a line of its own");
  }
  return expression(limit_);
}

const Expr* Parser::lambda() {
  const Range start = take().range;
  if (at(OpenBracket) || at(Lower)) {
    expected("`(` and the parameters",
             "a lambda has no name and no type parameters, and states its types: `λ(x:Int)=>Int=x+1`");
  }
  auto* result = make<LambdaExpr>();
  result->signature = signature();
  result->body = body();
  return finish(result, start);
}

const Expr* Parser::let() {
  const Range start = peek().range;
  Scratch<Binding> bindings;
  while (at(KwLet)) {
    recovering(Semicolon, [&] { bindings.push_back(binding()); });
  }
  auto* result = make<LetExpr>();
  result->bindings = arena_.copy(bindings);
  result->body = expression(limit_);
  return finish(result, start);
}

Binding Parser::binding() {
  const Range start = take().range;
  Binding result;
  result.pattern = pattern();
  if (at(Colon)) {
    fail(Code::LocalBinding, peek().range, "a binding's type goes with its value",
         "write `l " + text(result.pattern->range) + "=(value:Type);`");
  }
  expect(Equal, "`=`", "a binding is `l name=(value:Type);`");
  result.value = expression();
  if (!at(Semicolon) && peek().startsLine && peek().kind < ForeignOperator) {
    const Loc end = previous().range.end;
    fail(Code::UnexpectedToken, {end, end}, "expected `;` after the binding", "end the line with `;`");
  }
  expect(Semicolon, "`;`", "a binding ends with `;`, and the expression that uses it follows");
  result.range = since(start);
  return result;
}

const Expr* Parser::match() {
  const Range start = take().range;
  auto* result = make<MatchExpr>();
  result->subject = expression();
  const Token& open = expect(OpenBrace, "`{` and the arms", "write `match value{pattern=>result|_=>other}`");
  Scratch<MatchArm> arms;
  for (bool more = true; more;) {
    if (at(Bar) || (at(CloseBrace) && previous().kind == Bar)) {
      report(Code::UnexpectedToken, at(Bar) ? take().range : previous().range, "`|` goes only between arms")
          .help("remove it");
      if (at(CloseBrace)) {
        break;
      }
    }
    const bool parsed = recovering(Bar, [&] {
      arms.push_back(arm());
      if (at(Comma)) {
        report(Code::UnexpectedToken, peek().range, "`,` does not separate arms").help("write `|` between arms");
      } else if (!at(Bar) && !peek().closes() && (at(Arrow) || peek().startsLine) && !startsDeclaration(peek()) &&
                 !at(End)) {
        expected("`|` or `}`", "end each arm but the last with `|`");
      }
    });
    more = !parsed || takeIf(Bar) || (takeIf(Comma) && !at(CloseBrace));
  }
  expectClose(open, "`|`");
  result->arms = arena_.copy(arms);
  return finish(result, start);
}

MatchArm Parser::arm() {
  const Range start = peek().range;
  MatchArm result;
  result.pattern = pattern();
  if (at("if")) {
    reportForeign(peek(), "when");
  }
  if (takeIf(KwWhen) || takeIf("if")) {
    result.guard = expression();
  }
  if (at(Bar)) {
    fail(Code::UnexpectedToken, peek().range, "an arm has one pattern", "give each pattern its own `=>` and result");
  }
  expectArrow("an arm is `pattern=>result`, or `pattern when condition=>result`");
  result.body = expression();
  result.range = since(start);
  return result;
}

const Expr* Parser::usingScope() {
  constexpr const char* shape = "write `using name=open(){body}`";
  const Range start = take().range;
  auto* result = make<UsingExpr>();
  result->binding = bindingPattern(lowerName("a name for the resource"));
  expect(Equal, "`=`", shape);
  result->resource = expression();
  const Token& open = expect(OpenBrace, "`{`", shape);
  result->body = expression();
  expectClose(open);
  return finish(result, start);
}

const Expr* Parser::region() {
  const Nested nested(*this);
  const Range start = take().range;
  auto* result = make<RegionExpr>();
  if (!at(Lower)) {
    expected("the region's name", "write `concurrent name@width{…}`, with a name in lowerCamelCase", Code::RegionName);
  }
  result->name = takeName();
  const auto refuseWidth = [&](const char* what) {
    expected(what, "say how many children may run at once: `concurrent " + result->name.text + "@4{…}`",
             Code::RegionWidthSyntax);
  };
  if (!takeIf(At)) {
    refuseWidth("`@` and the region's width");
  }
  if (at(Colon) || (at(OpenBrace) && (peek(1).kind == KwSpawn || peek(1).kind == KwSpawnEach))) {
    refuseWidth("the region's width");
  }
  result->width = prefix();
  if (peekOperator()) {
    fail(Code::RegionWidthSyntax, peek().range, "a width with operators goes in parentheses", "write `@(a+b)`");
  }
  if (takeIf(Colon)) {
    result->policy = record(expect(OpenBrace, "`{` and the policy's fields",
                                   "a policy is written in place: `:{jitterMs:…,stopOn:…,windowMs:…}`"));
  }
  const Token& open = expect(OpenBrace, "`{` and the region's body");
  Scratch<Spawn> spawns;
  while (!peek().closes()) {
    spawns.push_back(spawn());
  }
  expectClose(open);
  result->spawns = arena_.copy(spawns);
  return finish(result, start);
}

Spawn Parser::spawn() {
  const Range start = peek().range;
  Spawn result;
  if (takeIf(KwSpawnEach)) {
    result.items = expression(Limit::SpawnList);
    if (at(KwSpawn) || at(KwSpawnEach) || at(CloseBrace) || at(Comma)) {
      expected("the function to run on each item", "write `spawnEach list function`", Code::RegionBody);
    }
  } else if (at(Semicolon) || at(Comma)) {
    fail(Code::RegionBody, start, "nothing separates the steps of a region", "remove the `" + text(start) + "`");
  } else if (!takeIf(KwSpawn)) {
    const bool isPolicy = peek(1).kind == Colon;
    expected("`spawn`, `spawnEach` or `}`",
             at(KwLet)  ? "a region only starts children; move this binding before `concurrent`"
             : isPolicy ? "a policy follows a colon: `concurrent name@width:{policy}{…}`"
                        : "a region only starts children: `spawn work()` or `spawnEach list function`",
             Code::RegionBody);
  }
  result.work = expression();
  result.range = since(start);
  return result;
}

} // namespace sigilc::syntax
