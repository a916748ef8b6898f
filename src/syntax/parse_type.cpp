// Types and signatures.
#include "syntax/literals.h"
#include "syntax/parser.h"

namespace sigilc::syntax {

using enum TokenKind;

const Type* Parser::type() {
  const Nested nested(*this);
  const Token& first = peek();
  switch (first.kind) {
  case OpenBracket: {
    take();
    auto* list = make<ListType>();
    list->element = type();
    expectClose(first);
    return finish(list, first.range);
  }
  case OpenBrace: return mapType();
  case OpenParen: return tupleType();
  case Lambda:
    if (startsDeclaration(first)) {
      expected("a type");
    }
    return functionType(take().range, nullptr);
  default: return namedType();
  }
}

const NamedType* Parser::namedType() {
  if (!at(Upper) && !atQualifiedName()) {
    expected("a type", at(Lower) ? "a type starts with a capital letter, such as Int, Float, Bool or String" : "");
  }
  auto* named = make<NamedType>();
  named->name = qualifiedName("a type");
  if (!startsUpper(named->name.name.text)) {
    fail(Code::UnexpectedToken, named->name.name.range, "expected a type, found `" + named->name.name.text + "`",
         "a type starts with a capital letter");
  }
  if (at(OpenBracket)) {
    if (peek(1).closes()) {
      fail(Code::UnexpectedToken, peek().range.to(peek(1).range), "these brackets hold no type",
           "a list type is written `[" + text(named->name.range) + "]`");
    }
    named->arguments = commaList(take(), [&] { return type(); });
  }
  return finish(named, named->name.range);
}

const Type* Parser::mapType() {
  const Token& open = take();
  if (at(Lower) && peek(1).kind == Colon) {
    fail(Code::UnexpectedToken, open.range.to(closerOf(open).range), "a record type needs a name",
         "declare it, as in `t Point={x:Int,y:Int}`, and use the name here");
  }
  auto* map = make<MapType>();
  map->key = type();
  expect(MapsTo, "`↦`", "a map type is `{Key↦Value}`");
  map->value = type();
  expectClose(open);
  return finish(map, open.range);
}

const Type* Parser::tupleType() {
  const Token& open = take();
  auto* tuple = make<TupleType>();
  tuple->elements = commaList(open, [&] { return type(); });
  if (tuple->elements.size() < 2) {
    fail(Code::UnexpectedToken, since(open.range), "a tuple type has two or more parts",
         tuple->elements.empty() ? "the type of `()` is `Unit`; a function type is `λ()=>T`"
                                 : "remove the parentheses; a function type is `λ(A)=>B`");
  }
  return finish(tuple, open.range);
}

/// After the `λ`. `owned` is given for an extern's member, whose parameters may be marked so.
FunctionType* Parser::functionType(Range start, Scratch<bool>* owned) {
  constexpr const char* shape = "a function type is `λ(Int,String)=>Bool`";
  auto* function = make<FunctionType>();
  function->parameters = commaList(expect(OpenParen, "`(`", shape), [&] {
    if (at(Lower) && peek(1).kind == Colon) {
      fail(Code::UnexpectedToken, peek().range, "a function type does not name its parameters", shape);
    }
    if (owned != nullptr) {
      owned->push_back(takeIf("owned"));
    }
    return type();
  });
  expectArrow(shape);
  function->effects = effects();
  function->result = type();
  return finish(function, start);
}

List<Name> Parser::effects() {
  Scratch<Name> names;
  while (at(Bang)) {
    const Range start = take().range;
    const llvm::StringRef name = upperName("an effect after `!`").text;
    names.push_back({name, since(start)});
  }
  return arena_.copy(names);
}

List<TypeParameter> Parser::typeParameters() {
  if (at(Less)) {
    fail(Code::UnexpectedToken, peek().range, "type parameters go in square brackets", "write `[T]`");
  }
  if (!at(OpenBracket)) {
    return {};
  }
  const Token& open = take();
  if (peek().closes()) {
    expected("a type parameter");
  }
  return commaList(open, [&] {
    const bool isEffect = takeIf(Bang);
    return TypeParameter{upperName("a type parameter"), isEffect};
  });
}

Parameter Parser::parameter() {
  Parameter result;
  result.name = lowerName("a parameter's name");
  if (at(Comma) || at(CloseParen)) {
    report(Code::UnexpectedToken, result.name.range, "parameter `" + result.name.text + "` has no type")
        .help("write `" + result.name.text + ":Type`");
    return result;
  }
  expect(Colon, "`:` and the parameter's type");
  result.isMutable = takeIf(KwMut);
  result.type = type();
  return result;
}

Signature Parser::signature() {
  Signature result;
  const Token& open = expect(OpenParen, "`(` and the parameters");
  result.parameters = commaList(open, [&] { return parameter(); });
  expectArrow("a function states its result type: `λdouble(n:Int)=>Int=n*2`");
  result.effects = effects();
  result.result = type();
  result.range = since(open.range);
  return result;
}

} // namespace sigilc::syntax
