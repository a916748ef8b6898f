// Declarations of values: functions, constants, externs, effects, feature flags and tests.
#include "syntax/literals.h"
#include "syntax/parser.h"

namespace sigilc::syntax {

using enum TokenKind;

void Parser::modeDirective() {
  const Range start = take().range;
  const std::optional<Mode> mode = takeMode();
  if (!mode) {
    expected("`total` or `ordinary`");
  }
  file_.defaultMode = *mode;
  file_.modeRange = since(start);
}

std::optional<Mode> Parser::takeMode() {
  if (takeIf("total")) {
    return Mode::Total;
  }
  return takeIf("ordinary") ? std::optional(Mode::Ordinary) : std::nullopt;
}

const Decl* Parser::declaration() {
  const Range start = peek().range;
  const bool isInternal = takeLibraryWord("internal");
  Decl* decl = plainDeclaration();
  decl->isInternal = isInternal;
  return finish(decl, start);
}

Decl* Parser::plainDeclaration() {
  switch (peek().kind) {
  case Lambda: return functionDecl();
  case KwType: return typeDecl(false);
  case KwConst: return constDecl();
  case KwExtern: return externDecl();
  case KwEffect: return effectDecl();
  case KwLet:
    fail(Code::LocalBinding, peek().range, "`l` binds only inside an expression",
         "declare a constant with `c name=(value:Type)`");
  default: break;
  }
  if (at("total") || at("ordinary") || at("transform")) {
    return functionDecl();
  }
  if (at("test")) {
    return testDecl();
  }
  if (at("label")) {
    return labelDecl();
  }
  if (at("rule")) {
    return ruleDecl();
  }
  if (at("derive")) {
    return deriveDecl();
  }
  if (at("protocol")) {
    return protocolDecl();
  }
  if (at("featureFlag")) {
    return featureFlagDecl();
  }
  if (takeLibraryWord("native")) {
    return typeDecl(true);
  }
  if (at("mode")) {
    fail(Code::UnexpectedToken, peek().range, "`mode` comes once, before every declaration", "move it to the top");
  }
  if (peek().closes()) {
    fail(Code::UnexpectedToken, peek().range, "this `" + text(peek()) + "` closes nothing", "remove it");
  }
  if (peek().startsLine && at(Lower) && peek(1).kind == OpenParen && after(closerOf(peek(1))).kind == Arrow) {
    expected("a declaration", "a function starts with `λ`, U+03BB");
  }
  if (!peek().startsLine) {
    expected("an operator or the end of the declaration");
  }
  expected("a declaration", "a file holds only declarations: functions (`λ`), types (`t`), constants (`c`), externs "
                            "(`e`) and tests");
}

FunctionDecl* Parser::functionDecl() {
  auto* function = make<FunctionDecl>();
  function->isTransform = takeIf("transform");
  function->mode = takeMode().value_or(file_.defaultMode);
  expect(Lambda, "`λ`");
  function->name = memberName("the function's name");
  function->typeParameters = typeParameters();
  function->signature = signature();
  contract(*function);
  function->body = body();
  return function;
}

void Parser::contract(FunctionDecl& function) {
  const auto clause = [&](TokenKind keyword) { return takeIf(keyword) ? expression(Limit::Line) : nullptr; };
  function.precondition = clause(KwRequires);
  function.measure = clause(KwDecreases);
  function.postcondition = clause(KwEnsures);
  if (at(KwRequires) || at(KwDecreases) || at(KwEnsures)) {
    fail(Code::UnexpectedToken, peek().range, "this `" + text(peek()) + "` is repeated or out of order",
         "write at most one each of `requires`, `decreases` and `ensures`, in that order; join conditions with `and`");
  }
}

ConstDecl* Parser::constDecl() {
  const Range start = expect(KwConst, "a binding that starts with `c`").range;
  auto* constant = make<ConstDecl>();
  if (at(Upper)) {
    fail(Code::ConstName, peek().range, "a constant's name starts with a lower-case letter",
         "write it in lowerCamelCase");
  }
  constant->name = lowerName("the constant's name");
  const auto refuse = [&](Range range) {
    fail(Code::ConstUntyped, range, "a constant's type goes with its value",
         "write `c " + constant->name.text + "=(value:Type)`");
  };
  if (at(Colon)) {
    refuse(peek().range);
  }
  expect(Equal, "`=`");
  const Expr* value = expression();
  const auto* typed = llvm::dyn_cast<AscriptionExpr>(value);
  if (typed == nullptr) {
    refuse(value->range);
  }
  constant->value = typed->value;
  constant->type = typed->type;
  return finish(constant, start);
}

ExternDecl* Parser::externDecl() {
  take();
  auto* external = make<ExternDecl>();
  external->name = modulePath();
  if (at(Slash) || at(Dot)) {
    fail(Code::NamespaceSeparator, peek().range, "`" + text(peek()) + "` does not join the parts of a module path",
         "write `::`");
  }
  external->isTyped = takeIf(Colon);
  if (external->isTyped) {
    const Token& open = expect(OpenBrace, "`{`", "list the members: `e console:{log:λ(String)=>!Log Unit}`");
    Scratch<ExternMember> members;
    while (!at(CloseBrace)) { // the one list that may end in a comma
      members.push_back(externMember());
      if (!takeIf(Comma)) {
        break;
      }
    }
    expectClose(open, "`,`");
    external->members = arena_.copy(members);
  }
  return external;
}

ExternMember Parser::externMember() {
  ExternMember member;
  member.name = memberName("a member's name");
  expect(Colon, "`:` and the member's type");
  member.subscribes = takeIf(KwSubscribes);
  member.faults = takeIf("faults");
  member.suspends = takeLibraryWord("suspends");
  member.faults = member.faults || takeIf("faults");
  if (at(Lambda) || member.subscribes || member.faults || member.suspends) {
    const Range start = expect(Lambda, "a function type").range;
    if (at(OpenBracket) && dialect_ != Dialect::Library) {
      fail(Code::UnexpectedToken, peek().range, "an extern's member cannot be generic",
           "declare one member for each type");
    }
    member.typeParameters = typeParameters();
    Scratch<bool> owned;
    member.type = functionType(start, &owned);
    member.owned = arena_.copy(owned);
  } else {
    member.type = type();
  }
  member.range = since(member.name.range);
  return member;
}

EffectDecl* Parser::effectDecl() {
  take();
  auto* effect = make<EffectDecl>();
  effect->name = upperName("the effect's name");
  expect(Equal, "`=`");
  if (!at(Bang)) {
    expected("an effect", "list what it stands for: `effect CliIo=!Fs!Log`");
  }
  effect->effects = effects();
  return effect;
}

Name Parser::stringName(const char* what, const char* help) {
  if (!at(String)) {
    expected(what, help);
  }
  const Range range = peek().range;
  return {takeLiteral(*this, arena_).text, range};
}

FeatureFlagDecl* Parser::featureFlagDecl() {
  constexpr const char* shape = "write `featureFlag Name:Bool createdAt \"2026-01-31T12-00-00Z\" default false`";
  take();
  auto* flag = make<FeatureFlagDecl>();
  flag->name = upperName("the flag's name");
  expect(Colon, "`:` and the flag's type", shape);
  flag->type = type();
  if (!takeIf("createdAt")) {
    expected("`createdAt`", shape);
  }
  flag->createdAt = stringName("a timestamp in quotes", shape);
  if (!takeIf("default")) {
    expected("`default`", shape);
  }
  flag->defaultValue = expression();
  return flag;
}

TestDecl* Parser::testDecl() {
  constexpr const char* shape = "write `test \"what it shows\" =>!Log {condition}`; the effects are optional";
  take();
  auto* test = make<TestDecl>();
  test->name = stringName("the test's description", shape);
  if (takeIf(Arrow)) {
    test->effects = effects();
  }
  if (takeIf("world")) {
    const Token& open = expect(OpenBrace, "`{`");
    Scratch<const ConstDecl*> world;
    while (at(KwConst)) {
      world.push_back(constDecl());
    }
    expectClose(open, "a `c` binding");
    test->world = arena_.copy(world);
  }
  const Token& open = expect(OpenBrace, "`{` and the test's body", shape);
  test->body = expression();
  expectClose(open);
  return test;
}

} // namespace sigilc::syntax
