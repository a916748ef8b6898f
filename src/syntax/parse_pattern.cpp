#include "syntax/literals.h"
#include "syntax/parser.h"

namespace sigilc::syntax {

using enum TokenKind;

const Pattern* Parser::pattern() {
  const Nested nested(*this);
  const Range start = peek().range;
  if (peek().isLiteral()) {
    auto* literal = make<LiteralPattern>();
    literal->value = takeLiteral(*this, arena_);
    return finish(literal, start);
  }
  if (at(Upper) || atQualifiedName()) {
    return constructorPattern();
  }
  switch (peek().kind) {
  case Underscore: take(); return finish(make<WildcardPattern>(), start);
  case Lower: return bindingPattern(takeName());
  case OpenBracket: return listPattern();
  case OpenBrace: return recordPattern();
  case OpenParen: return parenthesizedPattern();
  case Minus: expected("a pattern", "test for a negative number with a guard: `n when n=-1=>…`");
  case KwMut: expected("a pattern", "values never change; bind the new value to a new name");
  default: expected("a pattern", peek().isKeyword() ? "choose another name" : "");
  }
}

const BindingPattern* Parser::bindingPattern(Name name) {
  auto* binding = make<BindingPattern>();
  binding->name = name;
  binding->range = name.range;
  return binding;
}

const Pattern* Parser::constructorPattern() {
  auto* constructor = make<ConstructorPattern>();
  constructor->name = qualifiedName("a constructor");
  if (at(OpenParen)) {
    constructor->arguments = commaList(take(), [&] { return pattern(); });
  }
  return finish(constructor, constructor->name.range);
}

const Pattern* Parser::listPattern() {
  const Token& open = take();
  auto* list = make<ListPattern>();
  Scratch<const Pattern*> elements;
  for (bool more = !peek().closes(); more; more = list->rest == nullptr && takeComma()) {
    if (at(Dots)) {
      reportForeign(peek(), ".");
    }
    if (takeIf(Dot) || takeIf(Dots)) {
      list->rest = at(Underscore) ? pattern() : bindingPattern(lowerName("a name for the rest of the list"));
    } else {
      elements.push_back(pattern());
    }
  }
  if (list->rest != nullptr && at(Comma)) {
    fail(Code::UnexpectedToken, list->rest->range, "the rest of a list comes last in its pattern",
         "to reach the end of a list use `§list.last`");
  }
  expectClose(open, list->rest == nullptr ? "`,`" : "");
  list->elements = arena_.copy(elements);
  return finish(list, open.range);
}

const Pattern* Parser::recordPattern() {
  const Token& open = take();
  auto* record = make<RecordPattern>();
  record->fields = commaList(open, [&] {
    refuseOpenRecord();
    const Name name = lowerName("a field's name");
    return takeIf(Colon) ? FieldPattern{name, pattern(), false} : FieldPattern{name, bindingPattern(name), true};
  });
  return finish(record, open.range);
}

const Pattern* Parser::parenthesizedPattern() {
  const Token& open = take();
  const List<const Pattern*> elements = commaList(open, [&] { return pattern(); });
  if (elements.empty()) {
    return finish(make<LiteralPattern>(), open.range);
  }
  if (elements.size() == 1) {
    return elements.front();
  }
  auto* tuple = make<TuplePattern>();
  tuple->elements = elements;
  return finish(tuple, open.range);
}

} // namespace sigilc::syntax
