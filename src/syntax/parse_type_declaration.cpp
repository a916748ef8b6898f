// Declarations about types: `t`, derive, protocols, labels and rules.
#include "syntax/parser.h"

namespace sigilc::syntax {

using enum TokenKind;

TypeDecl* Parser::typeDecl(bool isNative) {
  expect(KwType, "`t`");
  auto* decl = make<TypeDecl>();
  decl->isNative = isNative;
  decl->name = upperName("the type's name");
  decl->typeParameters = typeParameters();
  if (isNative && !at(Equal)) {
    decl->form = TypeForm::Opaque;
    return decl;
  }
  expect(Equal, "`=`", "write `t Point={x:Int,y:Int}`, `t Shape=Dot()|Line(Int)` or `t Id=Int`");
  typeDefinition(*decl);
  if (takeIf("where")) {
    decl->constraint = expression();
  }
  const auto atLabelClause = [&] { return at("label") && !startsDeclaration(peek()); };
  if (atLabelClause()) {
    take();
    decl->labels = labels();
  }
  if (at("where") || atLabelClause()) {
    fail(Code::UnexpectedToken, peek().range, "this `" + text(peek()) + "` is repeated or out of order",
         "write at most one `where`, then at most one `label`");
  }
  return decl;
}

void Parser::typeDefinition(TypeDecl& decl) {
  const Token& second = peek(1);
  const bool isRecord = second.kind == CloseBrace || second.kind == Dot || second.kind == Dots ||
                        (second.isWord() && peek(2).kind == Colon);
  if (at(OpenBrace) && isRecord) {
    decl.form = TypeForm::Record;
    decl.fields = commaList(take(), [&] {
      refuseOpenRecord();
      const Name name = lowerName("a field's name");
      expect(Colon, "`:` and the field's type");
      return FieldType{name, type()};
    });
  } else if (peek().isWord() && (second.kind == OpenParen || second.kind == Bar)) {
    decl.form = TypeForm::Sum;
    Scratch<Variant> variants;
    do {
      variants.push_back(variant());
    } while (takeIf(Bar));
    decl.variants = arena_.copy(variants);
  } else {
    decl.form = TypeForm::Alias;
    decl.aliased = type();
  }
}

Variant Parser::variant() {
  Variant result;
  result.name = upperName("a variant's name");
  if (at(OpenParen)) {
    result.payload = commaList(take(), [&] { return type(); });
  }
  result.range = since(result.name.range);
  return result;
}

DeriveDecl* Parser::deriveDecl() {
  auto* derive = make<DeriveDecl>();
  derive->name = takeName();
  if (!takeIf("json")) {
    expected("`json`", "write `derive json TypeName`");
  }
  derive->target = namedType();
  return derive;
}

ProtocolDecl* Parser::protocolDecl() {
  take();
  auto* protocol = make<ProtocolDecl>();
  protocol->name = upperName("the name of the protocol's type");
  Scratch<Transition> transitions;
  while (at(Upper) || at("initial") || at("terminal")) {
    if (at(Upper)) {
      transitions.push_back(transition());
      continue;
    }
    Name& state = at("initial") ? protocol->initial : protocol->terminal;
    if (!state.text.empty()) {
      fail(Code::UnexpectedToken, peek().range, "a protocol has one `" + text(peek()) + "` state", "remove one");
    }
    take();
    expect(Equal, "`=`");
    state = upperName("a state");
  }
  if (protocol->initial.text.empty() || protocol->terminal.text.empty()) {
    expected(protocol->initial.text.empty() ? "`initial = State`" : "`terminal = State`");
  }
  protocol->transitions = arena_.copy(transitions);
  return protocol;
}

Transition Parser::transition() {
  constexpr const char* shape = "a transition is `Open → Closed via close`";
  Transition result;
  result.from = upperName("a state");
  if (at(Arrow) || (at(ForeignOperator) && text(peek()) == "->")) {
    reportForeign(take(), "→");
  } else {
    expect(StateArrow, "`→`", shape);
  }
  result.to = upperName("a state");
  if (!takeIf("via")) {
    expected("`via`", shape);
  }
  Scratch<Name> via;
  do {
    via.push_back(lowerName("a function's name"));
  } while (takeIf(Comma));
  result.via = arena_.copy(via);
  result.range = since(result.from.range);
  return result;
}

LabelDecl* Parser::labelDecl() {
  take();
  auto* label = make<LabelDecl>();
  label->name = upperName("the label's name");
  if (takeIf("combines")) {
    label->combines = labels();
  }
  return label;
}

List<QualifiedName> Parser::labels() {
  const auto label = [&] {
    const Range start = peek().range;
    if (peek().isRoot() && !at(TypesRoot)) {
      return qualifiedName("a label");
    }
    const Import* module = nullptr;
    if (takeIf(TypesRoot)) {
      module = import(Root::Types, "types", start);
      expect(Dot, "`.`", "a project's label is written `µ.Name`");
    }
    const Name name = upperName("a label");
    return QualifiedName{module, name, since(start)};
  };
  return at(OpenBracket) ? commaList(take(), label) : arena_.copy(Scratch<QualifiedName>{label()});
}

RuleDecl* Parser::ruleDecl() {
  constexpr const char* shape =
      "write `rule Label for •topology.boundary=Allow()`, or `Block()`, or `Through(transform)`";
  auto* rule = make<RuleDecl>();
  rule->name = takeName();
  rule->labels = labels();
  if (!takeIf("for")) {
    expected("`for`", shape);
  }
  rule->boundary = qualifiedName("a boundary");
  expect(Equal, "`=`", shape);
  const llvm::StringRef action = text(peek());
  if (action != "Allow" && action != "Block" && action != "Through") {
    expected("`Allow()`, `Block()` or `Through(transform)`");
  }
  take();
  rule->action = action == "Allow" ? RuleAction::Allow : action == "Block" ? RuleAction::Block : RuleAction::Through;
  const Token& open = expect(OpenParen, "`(`", shape);
  if (rule->action == RuleAction::Through) {
    rule->transform = qualifiedName("a transform");
  }
  expectClose(open);
  return rule;
}

} // namespace sigilc::syntax
