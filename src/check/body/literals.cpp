// Building values, and taking fields and items out of them.
#include "base/nearest_name.h"
#include "check/body/checker.h"

namespace sigilc::check {
namespace {

bool hasField(const Type* record, llvm::StringRef name) {
  return std::binary_search(record->names.begin(), record->names.end(), name);
}

} // namespace

std::pair<const Type*, Literal> BodyChecker::literalOf(const syntax::Literal& written) const {
  switch (written.kind) {
  case syntax::LiteralKind::Unit: return {basic(TypeKind::Unit), {}};
  case syntax::LiteralKind::Bool: return {basic(TypeKind::Bool), {written.boolean ? 1 : 0, 0, {}}};
  case syntax::LiteralKind::Int: return {basic(TypeKind::Int), {written.integer, 0, {}}};
  case syntax::LiteralKind::Float: return {basic(TypeKind::Float), {0, written.real, {}}};
  case syntax::LiteralKind::Char: return {basic(TypeKind::Char), {written.character, 0, {}}};
  case syntax::LiteralKind::String: return {basic(TypeKind::String), {0, 0, written.text}};
  }
  llvm_unreachable("every kind of literal is handled");
}

const Expr* BodyChecker::makeString(Range range, llvm::StringRef text) {
  auto* node = make<LiteralExpr>(range, basic(TypeKind::String));
  node->value.text = text;
  return node;
}

const Expr* BodyChecker::inferLiteral(const syntax::LiteralExpr& written) {
  const auto [type, value] = literalOf(written.value);
  auto* node = make<LiteralExpr>(written.range, type);
  node->value = value;
  return node;
}

const Type* BodyChecker::memberType(const Meeting& meeting) {
  if (meeting.joined) {
    return meeting.joined;
  }
  const Type* hint = meeting.expected.type;
  return hint && !hint->has(Type::HasError) ? hint : solver_.fresh();
}

const Expr* BodyChecker::inferList(const syntax::ListExpr& written, Expectation expected) {
  const Type* shape = expectedShape(expected, TypeKind::List);
  Meeting meeting{shape ? expected.part(shape->element()) : Expectation(), "items"};
  ExprList items;
  for (const syntax::Expr* item : written.elements) {
    items.push_back(meet(meeting, *item));
    refuseOwned(*items.back(), "stored in a list");
  }
  auto* node = make<ListExpr>(written.range, types_.list(memberType(meeting)), items);
  node->items = arena_.copy(items);
  return node;
}

const Expr* BodyChecker::inferMap(const syntax::MapExpr& written, Expectation expected) {
  const Type* shape = expectedShape(expected, TypeKind::Map);
  Meeting keyMeeting{shape ? expected.part(shape->key()) : Expectation(), "keys"};
  Meeting valueMeeting{shape ? expected.part(shape->value()) : Expectation(), "values"};
  ExprList keys;
  ExprList values;
  EffectRow effects;
  for (const syntax::MapEntry& entry : written.entries) {
    keys.push_back(meet(keyMeeting, *entry.key));
    values.push_back(meet(valueMeeting, *entry.value));
    refuseOwned(*keys.back(), "stored in a map");
    refuseOwned(*values.back(), "stored in a map");
    effects |= keys.back()->effects | values.back()->effects;
  }
  const Type* key = memberType(keyMeeting);
  auto* node = make<MapExpr>(written.range, types_.map(key, memberType(valueMeeting)));
  node->effects = effects;
  node->keys = arena_.copy(keys);
  node->values = arena_.copy(values);
  return node;
}

const Expr* BodyChecker::inferMember(const syntax::Expr& written, Expectation expected, TypeList& types) {
  Meeting meeting{expected, ""};
  const Expr* member = meet(meeting, written);
  refuseOwned(*member, "stored in a record or tuple");
  types.push_back(memberType(meeting));
  return member;
}

const Expr* BodyChecker::inferTuple(const syntax::TupleExpr& written, Expectation expected) {
  const Type* shape = expectedShape(expected, TypeKind::Tuple);
  const bool isGuided = shape && shape->parts.size() == written.elements.size();
  ExprList members;
  TypeList parts;
  for (const syntax::Expr* member : written.elements) {
    members.push_back(
        inferMember(*member, isGuided ? expected.part(shape->parts[members.size()]) : Expectation(), parts));
  }
  auto* node = make<TupleExpr>(written.range, types_.tuple(parts), members);
  node->members = arena_.copy(members);
  return node;
}

void BodyChecker::reportWrongFields(Range range, llvm::ArrayRef<syntax::Name> written, const Type* type,
                                    llvm::StringRef what) {
  const Type* record = solver_.shape(type);
  llvm::SmallDenseSet<llvm::StringRef> given;
  for (const syntax::Name& field : written) {
    given.insert(field.text);
  }
  std::vector<llvm::StringRef> missing;
  for (llvm::StringRef name : record->names) {
    if (missing.size() > maxListedNames && context_.diagnostics.isFlooded()) {
      break;
    }
    if (!given.contains(name)) {
      missing.push_back(name);
    }
  }
  const auto* extra = llvm::find_if(written, [&](const syntax::Name& field) { return !hasField(record, field.text); });
  if (extra != written.end()) {
    return reportUnknownField(*extra, type, missing);
  }
  context_.error(Code::TypeError, range, "this " + what + " lacks " + quotedList(missing) + " of " + spell(type))
      .help("records are exact, so every field is written");
}

void BodyChecker::reportUnknownField(const syntax::Name& field, const Type* type,
                                     llvm::ArrayRef<llvm::StringRef> candidates) {
  NearestName nearest(field.text);
  if (!context_.diagnostics.isFlooded()) {
    nearest.considerAll(candidates);
  }
  const auto names = solver_.shape(type)->names;
  context_.error(Code::UnknownName, field.range, spell(type) + " has no field " + quoted(field.text))
      .help(!nearest.best().empty() || names.empty() ? nearest.suggestion() : "its fields are " + quotedList(names));
}

const Expr* BodyChecker::inferRecord(const syntax::RecordExpr& written, Expectation expected) {
  llvm::SmallVector<syntax::Name, 8> writtenNames;
  for (const syntax::FieldValue& field : written.fields) {
    writtenNames.push_back(field.name);
  }
  const auto order = context_.sortFields(writtenNames, Code::RecordLiteralOrder, "record");
  llvm::SmallVector<llvm::StringRef, 8> names;
  for (unsigned position : order) {
    names.push_back(writtenNames[position].text);
  }
  const Type* shape = expectedShape(expected, TypeKind::Record);
  const bool isGuided = shape && shape->names.equals(names);
  ExprList fields;
  TypeList parts;
  for (unsigned position : order) {
    const Expectation field = isGuided ? expected.part(shape->parts[fields.size()]) : Expectation();
    fields.push_back(inferMember(*written.fields[position].value, field, parts));
  }
  const Type* type = expected.type;
  if (!shape || !expected.isRequired) {
    type = types_.record(names, parts);
  } else if (!isGuided) {
    reportWrongFields(written.range, writtenNames, expected.type, "record");
    type = basic(TypeKind::Error);
  }
  auto* node = make<RecordExpr>(written.range, type, fields);
  node->fields = arena_.copy(fields);
  return node;
}

const Expr* BodyChecker::inferField(const syntax::FieldExpr& written) {
  const Expr* record = infer(*written.object);
  const Type* shape = solver_.shape(record->type);
  if (shape->is(TypeKind::Record) && hasField(shape, written.field.text)) {
    const unsigned index = llvm::lower_bound(shape->names, written.field.text) - shape->names.begin();
    auto* node = make<FieldExpr>(written.range, shape->parts[index], record);
    node->record = record;
    node->index = index;
    return node;
  }
  if (written.field.text == "state" && protocolTypeOf(record->type)) {
    context_.error(Code::TypeError, written.field.range,
                   "a protocol's state exists only in contracts, as in `requires handle.state=Open`");
  } else if (shape->is(TypeKind::Record)) {
    reportUnknownField(written.field, record->type, shape->names);
  } else if (!shape->is(TypeKind::Error)) {
    context_
        .error(Code::TypeError, written.field.range,
               spell(record->type) + " is not a record, so it has no field " + quoted(written.field.text))
        .help(shape->is(TypeKind::Variable) ? "say what its type is with `(value:Type)`"
              : written.field.text == "length" || written.field.text == "size"
                  ? "`#x` is the length of a list, string or map"
              : shape->is(TypeKind::Sum) || shape->is(TypeKind::Tuple) ? "take it apart with `match`"
                                                                       : "");
  }
  return failed(written.range);
}

const Expr* BodyChecker::inferIndex(const syntax::IndexExpr& written) {
  const Expr* list = infer(*written.object);
  const Type* element = elementOf(*list, "indexing");
  const Expr* index =
      element->is(TypeKind::Error) ? infer(*written.index) : check(*written.index, basic(TypeKind::Int));
  auto* node = make<IndexExpr>(written.range, element, {list, index});
  node->list = list;
  node->index = index;
  return node;
}

} // namespace sigilc::check
