#include "check/body/checker.h"

namespace sigilc::check {

using llvm::cast;

TypeList BodyChecker::freshTypes(size_t count) {
  TypeList types;
  while (types.size() < count) {
    types.push_back(solver_.fresh());
  }
  return types;
}

const Variant* BodyChecker::chooseVariant(const Variant* found, const syntax::QualifiedName& name, const Type* wanted) {
  const auto& shared = resolver_.homeOf(name).sharedVariants;
  if (!wanted || shared.empty()) {
    return found;
  }
  const Type* shape = solver_.shape(wanted);
  const TypeDecl* owner = (shape->is(TypeKind::Function) ? solver_.shape(shape->result()) : shape)->decl;
  const Variant* other = shared.lookup({owner, found->name});
  return other ? other : found;
}

const Type* BodyChecker::patternShape(const Pattern& pattern, llvm::function_ref<bool(const Type*)> isAlike,
                                      llvm::function_ref<const Type*()> makeForm) {
  const Type* shape = solver_.shape(pattern.type);
  if (shape->is(TypeKind::Error)) {
    return nullptr;
  }
  if (isAlike(shape)) {
    return shape;
  }
  const Type* form = makeForm();
  if (shape->is(TypeKind::Variable) && solver_.fits(shape, form)) {
    return form;
  }
  context_.error(Code::TypeError, pattern.range,
                 "this pattern is for " + spell(form) + ", but the value is " + spell(pattern.type));
  return nullptr;
}

void BodyChecker::checkParts(Pattern& pattern, llvm::ArrayRef<const syntax::Pattern*> written,
                             llvm::ArrayRef<const Type*> types) {
  llvm::SmallVector<const Pattern*, 4> parts;
  for (const syntax::Pattern* part : written) {
    parts.push_back(checkPattern(*part, types.size() == written.size() ? types[parts.size()] : basic(TypeKind::Error)));
  }
  pattern.parts = arena_.copy(parts);
}

void BodyChecker::checkConstructorPattern(Pattern& pattern, const syntax::ConstructorPattern& written) {
  const Value value = resolver_.value(written.name);
  const auto* found = std::get_if<const Variant*>(&value);
  if (!found) {
    if (declarationOf(value)) {
      context_.error(Code::TypeError, written.name.range, quoted(written.name.name.text) + " is not a constructor")
          .help("compare with it in a guard: " + quoted("x when x=" + written.name.name.text));
    }
    return checkParts(pattern, written.arguments, {});
  }
  pattern.variant = chooseVariant(*found, written.name, pattern.type);
  const TypeDecl& owner = *pattern.variant->owner;
  const Type* shape = patternShape(
      pattern, [&](const Type* type) { return type->decl == &owner; },
      [&] { return types_.declared(owner, freshTypes(owner.generics.types.size())); });
  TypeList payload;
  if (shape) {
    for (const Type* part : pattern.variant->payload) {
      payload.push_back(types_.substitute(part, {shape->parts, {}}));
    }
    if (payload.size() != written.arguments.size()) {
      context_
          .error(Code::TypeError, written.range,
                 quoted(pattern.variant->name) + " holds " + counted(payload.size(), "value") + ", not " +
                     llvm::Twine(written.arguments.size()))
          .help(payload.size() > written.arguments.size() ? "write `_` for each value that you do not need" : "");
    }
  }
  checkParts(pattern, written.arguments, payload);
}

void BodyChecker::checkRecordPattern(Pattern& pattern, const syntax::RecordPattern& written) {
  llvm::SmallVector<syntax::FieldPattern, 8> fields(written.fields.begin(), written.fields.end());
  llvm::stable_sort(fields, [](const auto& left, const auto& right) { return left.name.text < right.name.text; });
  llvm::SmallVector<syntax::Name, 8> writtenNames;
  llvm::SmallVector<llvm::StringRef, 8> names;
  llvm::SmallVector<const syntax::Pattern*, 8> parts;
  for (const syntax::FieldPattern& field : fields) {
    if (!names.empty() && names.back() == field.name.text) {
      context_.error(Code::TypeError, field.name.range,
                     "this pattern has the field " + quoted(field.name.text) + " twice");
      continue;
    }
    writtenNames.push_back(field.name);
    names.push_back(field.name.text);
    parts.push_back(field.pattern);
  }
  const Type* shape = patternShape(
      pattern, [](const Type* type) { return type->is(TypeKind::Record); },
      [&] { return types_.record(names, freshTypes(names.size())); });
  if (shape && !shape->names.equals(names)) {
    reportWrongFields(written.range, writtenNames, pattern.type, "pattern");
    shape = nullptr;
  }
  checkParts(pattern, parts, shape ? shape->parts : llvm::ArrayRef<const Type*>());
}

void BodyChecker::checkListPattern(Pattern& pattern, const syntax::ListPattern& written) {
  const Type* shape = patternShape(
      pattern, [](const Type* type) { return type->is(TypeKind::List); }, [&] { return types_.list(solver_.fresh()); });
  checkParts(pattern, written.elements, shape ? TypeList(written.elements.size(), shape->element()) : TypeList());
  pattern.rest = written.rest ? checkPattern(*written.rest, shape ? shape : basic(TypeKind::Error)) : nullptr;
}

const Pattern* BodyChecker::checkPattern(const syntax::Pattern& written, const Type* type) {
  Pattern& pattern = *arena_.make<Pattern>();
  pattern.range = written.range;
  pattern.type = type;
  track(pattern.type);
  switch (written.kind) {
  case syntax::PatternKind::Wildcard: break;
  case syntax::PatternKind::Binding:
    pattern.kind = PatternKind::Binding;
    pattern.local = bind(cast<syntax::BindingPattern>(written).name, type);
    break;
  case syntax::PatternKind::Literal: {
    pattern.kind = PatternKind::Literal;
    const Type* form = nullptr;
    std::tie(form, pattern.literal) = literalOf(cast<syntax::LiteralPattern>(written).value);
    patternShape(pattern, [&](const Type* shape) { return shape == form; }, [&] { return form; });
    break;
  }
  case syntax::PatternKind::Constructor:
    pattern.kind = PatternKind::Constructor;
    checkConstructorPattern(pattern, cast<syntax::ConstructorPattern>(written));
    break;
  case syntax::PatternKind::List:
    pattern.kind = PatternKind::List;
    checkListPattern(pattern, cast<syntax::ListPattern>(written));
    break;
  case syntax::PatternKind::Record:
    pattern.kind = PatternKind::Record;
    checkRecordPattern(pattern, cast<syntax::RecordPattern>(written));
    break;
  case syntax::PatternKind::Tuple: {
    pattern.kind = PatternKind::Tuple;
    const auto members = cast<syntax::TuplePattern>(written).elements;
    const Type* shape = patternShape(
        pattern, [&](const Type* tuple) { return tuple->is(TypeKind::Tuple) && tuple->parts.size() == members.size(); },
        [&] { return types_.tuple(freshTypes(members.size())); });
    checkParts(pattern, members, shape ? shape->parts : llvm::ArrayRef<const Type*>());
    break;
  }
  }
  brokenPatterns_ += solver_.shape(type)->is(TypeKind::Error) ? 1 : 0;
  return &pattern;
}

} // namespace sigilc::check
