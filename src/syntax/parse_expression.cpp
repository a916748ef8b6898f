// Operators, calls and data.
#include "syntax/hints.h"
#include "syntax/literals.h"
#include "syntax/parser.h"

#include <limits>

namespace sigilc::syntax {
namespace {

using enum TokenKind;

Precedence tighter(Precedence level) { return static_cast<Precedence>(static_cast<int>(level) + 1); }

std::optional<BinaryOp> operatorOf(const Token& token, const Cursor& cursor) {
  switch (token.kind) {
  case Pipe: return BinaryOp::Pipe;
  case KwAnd: return BinaryOp::And;
  case KwOr: return BinaryOp::Or;
  case Equal: return BinaryOp::Equal;
  case NotEqual: return BinaryOp::NotEqual;
  case Less: return BinaryOp::Less;
  case Greater: return BinaryOp::Greater;
  case LessEqual: return BinaryOp::LessEqual;
  case GreaterEqual: return BinaryOp::GreaterEqual;
  case Plus: return BinaryOp::Add;
  case Minus: return BinaryOp::Subtract;
  case Append: return BinaryOp::Append;
  case ListAppend: return BinaryOp::ListAppend;
  case Star: return BinaryOp::Multiply;
  case Slash: return BinaryOp::Divide;
  case Percent: return BinaryOp::Remainder;
  case Caret: return BinaryOp::Power;
  case ForeignOperator: return meaningOfForeignOperator(cursor.text(token));
  case Lower:
    for (const BinaryOp op : {BinaryOp::Map, BinaryOp::Filter, BinaryOp::Reduce}) {
      if (cursor.text(token) == spelling(op)) {
        return op;
      }
    }
    return std::nullopt;
  default: return std::nullopt;
  }
}

} // namespace

/// An expression that ends only where the grammar says, as it does between brackets.
const Expr* Parser::expression() { return expression(Limit::None); }

const Expr* Parser::expression(Limit limit) {
  const Nested nested(*this);
  const llvm::SaveAndRestore<Limit> scope(limit_, limit);
  return chain(Precedence::Pipe);
}

std::optional<BinaryOp> Parser::peekOperator() const {
  if (limit_ == Limit::Line && peek().startsLine && at(Equal)) {
    return std::nullopt;
  }
  return operatorOf(peek(), *this);
}

const Expr* Parser::chain(Precedence loosest) {
  const Range start = peek().range;
  const Expr* left = prefix();
  for (std::optional<BinaryOp> op = peekOperator(); op && precedenceOf(*op) >= loosest;) {
    const Precedence level = precedenceOf(*op);
    Scratch<ChainLink> links;
    for (; op && precedenceOf(*op) == level; op = peekOperator()) {
      links.push_back(link(*op));
    }
    auto* chained = make<ChainExpr>();
    chained->first = left;
    chained->links = arena_.copy(links);
    left = finish(chained, start);
  }
  return left;
}

ChainLink Parser::link(BinaryOp op) {
  if (at(ForeignOperator)) {
    reportForeign(peek(), spelling(op));
  }
  ChainLink result{op, take().range};
  result.operand = chain(tighter(precedenceOf(op)));
  if (op == BinaryOp::Reduce) {
    if (!takeIf("from")) {
      expected("`from` and the starting value", "write `items reduce step from start`");
    }
    result.initial = chain(Precedence::Logical);
  }
  return result;
}

const Expr* Parser::prefix() {
  if (!at(Minus) && !at(Not) && !at(Hash) && !at(Bang)) {
    return postfix();
  }
  const Nested nested(*this);
  const Token& sign = take();
  if (sign.kind == Bang) {
    reportForeign(sign, spelling(UnaryOp::Not));
  }
  if (sign.kind == Minus && text(peek()) == "9223372036854775808") { // the one Int whose digits alone do not fit
    auto* smallest = make<LiteralExpr>();
    smallest->value.kind = LiteralKind::Int;
    smallest->value.integer = std::numeric_limits<std::int64_t>::min();
    smallest->value.text = text(take());
    return finish(smallest, sign.range);
  }
  auto* unary = make<UnaryExpr>();
  unary->op = sign.kind == Minus ? UnaryOp::Negate : sign.kind == Hash ? UnaryOp::Length : UnaryOp::Not;
  unary->operand = prefix();
  return finish(unary, sign.range);
}

bool Parser::atSuffix() const {
  if (!at(OpenParen) && !at(OpenBracket) && !at(Dot)) {
    return false;
  }
  if (limit_ == Limit::SpawnList && at(OpenParen) && !touchesPrevious()) {
    const TokenKind next = after(closerOf(peek())).kind;
    return next != KwSpawn && next != KwSpawnEach && next != CloseBrace;
  }
  return true;
}

const Expr* Parser::postfix() {
  const unsigned deepestOutside = std::exchange(deepest_, depth_);
  const Range start = peek().range;
  const Expr* operand = primary();
  while (atSuffix()) {
    reach(deepest_ + 1);
    operand = suffix(operand, start);
  }
  deepest_ = std::max(deepest_, deepestOutside);
  return operand;
}

const Expr* Parser::suffix(const Expr* operand, Range start) {
  const Token& open = take();
  if (open.kind == OpenParen) {
    auto* call = make<CallExpr>();
    call->callee = operand;
    call->arguments = commaList(open, [&] { return expression(); });
    return finish(call, start);
  }
  if (open.kind == Dot) {
    auto* field = make<FieldExpr>();
    field->object = operand;
    field->field = memberName("a field's name");
    return finish(field, start);
  }
  auto* index = make<IndexExpr>();
  index->object = operand;
  index->index = expression();
  expectClose(open);
  return finish(index, start);
}

const Expr* Parser::primary() {
  const Token& first = peek();
  if (first.isLiteral()) {
    auto* literal = make<LiteralExpr>();
    literal->value = takeLiteral(*this, arena_);
    return finish(literal, first.range);
  }
  if (first.startsLine && startsDeclaration(first) &&
      (at(Lambda) || peek(1).kind == Lambda || peek(1).kind == String)) {
    expected("an expression");
  }
  if (at(Lower) || at(Upper) || first.isRoot()) {
    return named();
  }
  switch (first.kind) {
  case OpenParen: return parenthesized();
  case OpenBrace: return braced();
  case OpenBracket: {
    auto* list = make<ListExpr>();
    list->elements = commaList(take(), [&] { return expression(); });
    return finish(list, first.range);
  }
  case Lambda: return lambda();
  case KwLet: return let();
  case KwMatch: return match();
  case KwUsing: return usingScope();
  case KwConcurrent: return region();
  case KwSpawn:
  case KwSpawnEach:
    fail(Code::RegionBody, first.range, "`" + text(first) + "` belongs directly in a region's body",
         "write `concurrent name@width{" + text(first) + " …}`");
  case Dot: expected("an expression", "write a Float as `0.5`; join lists with `[first]⧺rest`");
  default: expected("an expression");
  }
}

/// A name, or `Point{x:1,y:2}`, which reads as `({x:1,y:2}:Point)`.
const Expr* Parser::named() {
  const QualifiedName name = qualifiedName("a name");
  if (!at(OpenBrace) || !startsUpper(name.name.text) || peek(1).kind != Lower || peek(2).kind != Colon) {
    auto* reference = make<NameExpr>();
    reference->name = name;
    return finish(reference, name.range);
  }
  auto* recordType = make<NamedType>();
  recordType->name = name;
  auto* ascription = make<AscriptionExpr>();
  ascription->type = finish(recordType, name.range);
  ascription->value = record(take());
  return finish(ascription, name.range);
}

/// `()`, `(value)`, `(value:Type)` or a tuple.
const Expr* Parser::parenthesized() {
  const Token& open = take();
  if (takeIf(CloseParen)) {
    return finish(make<LiteralExpr>(), open.range);
  }
  const Expr* first = expression();
  if (takeIf(Colon)) {
    auto* ascription = make<AscriptionExpr>();
    ascription->value = first;
    ascription->type = type();
    expectClose(open);
    return finish(ascription, open.range);
  }
  if (!at(Comma)) {
    expectClose(open);
    return first;
  }
  Scratch<const Expr*> elements{first};
  while (takeComma()) {
    elements.push_back(expression());
  }
  expectClose(open, "`,`");
  auto* tuple = make<TupleExpr>();
  tuple->elements = arena_.copy(elements);
  return finish(tuple, open.range);
}

/// A record, a map or a block.
const Expr* Parser::braced() {
  const Token& open = take();
  if (at(CloseBrace) || at(Dots) || (peek().isWord() && peek(1).kind == Colon)) {
    return record(open);
  }
  if (takeIf(MapsTo)) {
    expectClose(open);
    return finish(make<MapExpr>(), open.range);
  }
  const Expr* first = expression();
  if (at(MapsTo)) {
    return map(open, first);
  }
  if (at(Colon) || at(Arrow)) {
    expected("`↦` or `}`", "a map is `{key↦value}`, and a record is `{name:value}`");
  }
  if (at(Comma) && llvm::isa<NameExpr>(first)) {
    expected("`:` or `}`", "each field of a record has its value: `{x:x,y:y}`");
  }
  expectClose(open);
  return first;
}

const RecordExpr* Parser::record(const Token& open) {
  auto* result = make<RecordExpr>();
  result->fields = commaList(open, [&] {
    refuseOpenRecord();
    const Name name = lowerName("a field's name");
    expect(Colon, "`:` and the field's value");
    return FieldValue{name, expression()};
  });
  return finish(result, open.range);
}

const Expr* Parser::map(const Token& open, const Expr* firstKey) {
  Scratch<MapEntry> entries;
  do {
    const Expr* key = entries.empty() ? firstKey : expression();
    expect(MapsTo, "`↦`");
    entries.push_back({key, expression()});
  } while (takeComma());
  expectClose(open, "`,`");
  auto* result = make<MapExpr>();
  result->entries = arena_.copy(entries);
  return finish(result, open.range);
}

} // namespace sigilc::syntax
