// Expressions that compute a value of a given type.
#include "generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace differential {
namespace {

void collectVariables(Type type, Types& found) {
  if (type->is(Kind::Variable))
    found.push_back(type);
  for (const Type part : type->parts)
    collectVariables(part, found);
}

Value mapItems(const Values& arguments) {
  Values items;
  for (const Value& item : arguments[0].items())
    items.push_back(arguments[1]({item}));
  return listValue(items);
}

Value filterItems(const Values& arguments) {
  Values items;
  for (const Value& item : arguments[0].items())
    if (arguments[1]({item}).isTrue())
      items.push_back(item);
  return listValue(items);
}

} // namespace

/// Names recur in sibling scopes, and clash with C++'s and with those that the back end makes up.
std::string Generator::addVariable(Scope& scope, Type type) {
  static const Words pool{"a",      "b",    "x",     "y",     "xs",     "acc",    "item",    "item2", "total",
                          "next",   "call", "part",  "kept",  "mapped", "result", "updated", "value", "subject",
                          "new",    "int",  "std",   "sigil", "site",   "take",   "concat",  "errno", "show",
                          "append", "this", "linux", "xCopy", "add",    "rest",   "argument"};
  std::string name = pick(pool);
  while (llvm::is_contained(scope.names, name))
    name += std::to_string(below(10));
  scope.names.push_back(name);
  scope.add(variable(name), type);
  return name;
}

/// Prefers what was bound last.
std::optional<Place> Generator::place(const Scope& scope, const std::function<bool(Type)>& suits) {
  std::vector<const Place*> fitting;
  for (const Place& each : scope.places)
    if (suits(each.type))
      fitting.push_back(&each);
  if (fitting.empty())
    return std::nullopt;
  const unsigned first = below(fitting.size());
  return *fitting[std::max(first, below(fitting.size()))];
}

Expr Generator::expr(Type type, const Scope& scope, int depth) {
  const std::optional<Place> known = place(scope, [&](Type other) { return other == type; });
  if (known && (depth <= 0 ? type->is(Kind::Variable) || chance(92) : depth < 3 && chance(15)))
    return known->read;
  if (depth <= 0)
    return build(type, scope, depth);
  const int inner = depth - 1;
  for (;;) {
    std::optional<Expr> made;
    const unsigned roll = below(100);
    if (roll < 20)
      made = control(scope, inner, [&](const Scope& then) { return expr(type, then, inner); });
    else if (roll < 48)
      made = callOneOf(libraryOperations(), type, scope, inner);
    else if (roll < 60)
      made = callOneOf(functions_, type, scope, inner);
    else if (roll < 70)
      made = update(type, scope, inner);
    else if (roll < 78)
      made = callValue(type, scope, inner);
    else if (roll < 83)
      made = recurse(type, scope, inner);
    else if (roll < 87)
      made = reduction(type, scope, inner);
    else if (roll < 92 && type->is(Kind::List))
      made = chance(60) ? pipeline(type, scope, inner)
                        : applied(libraryOperation("($0⧺$1)"), {expr(type, scope, 0), pipeline(type, scope, inner)});
    else if (roll < 92 && type == boolType)
      made = logic(scope, inner);
    else if (depth >= 3)
      continue;
    else if (type->is(Kind::Variable))
      made = known->read;
    else if (chance(97))
      made = build(type, scope, depth);
    else
      made = never(scope).as(type);
    if (made)
      return *made;
  }
}

Exprs Generator::exprs(const Types& types, const Scope& scope, int depth) {
  Exprs all;
  for (const Type type : types)
    all.push_back(expr(type, scope, depth > 0 && below(types.size()) > 1 ? 0 : depth));
  return all;
}

Expr Generator::literal(Type type) {
  static const std::vector<std::u16string> strings{
      u"",           u"a", u"bc", u"né", u"\"q\"\\", u"?\?/%s\n", u"fifteen bytes..", u"longer than a small string",
      u"ｚ≠ then 😀"};
  Value value;
  if (type == intType)
    value = intValue(chance(98) ? below(8) : pick<int64_t>({INT64_MAX, INT64_MAX / 2, int64_t{1} << 32, INT32_MAX}));
  else if (type == boolType)
    value = boolValue(chance(50));
  else if (type == stringType)
    value = stringValue(pick(strings));
  else if (type == charType)
    value = {.kind = Kind::Char, .text = pick<std::u16string>({u"a", u"'", u"\\", u"é", u"😀"})};
  else if (type == floatType)
    value = floatValue(below(12) * 0.5 + 0.25);
  return constant(literalText(value), value);
}

Expr Generator::build(Type type, const Scope& scope, int depth) {
  if (type->is(Kind::Function))
    return lambda(type, scope, depth - 1);
  if (type->is(Kind::List) || type->is(Kind::Map))
    return collection(type, scope, depth);
  const std::vector<Variant> variants = variantsOf(type);
  if (variants.empty())
    return literal(type);
  const Variant variant = depth < -1 ? variants[0] : pick(variants);
  const Expr made = constructed(variant, exprs(variant.fields, scope, depth - 1));
  return type->declaration && (variant.isRecord() || !type->parts.empty()) ? made.as(type) : made;
}

Expr Generator::collection(Type type, const Scope& scope, int depth) {
  const bool isMap = type->is(Kind::Map);
  const unsigned count = depth < -1 || chance(10) ? 0 : 1 + below(depth < 0 || isMap ? 2 : 3);
  Types parts;
  Words forms;
  for (unsigned index = 0; index < count; ++index) {
    forms.push_back("$" + std::to_string(parts.size()) + (isMap ? "↦$" + std::to_string(parts.size() + 1) : ""));
    llvm::append_range(parts, type->parts);
  }
  const auto gather = [=](const Values& values) {
    Value map = listValue({}, Kind::Map);
    for (size_t index = 0; isMap && index < values.size(); index += 2)
      map = withEntry(map, values[index], values[index + 1]);
    return isMap ? map : listValue(values);
  };
  const std::string form = isMap ? "{" + (count == 0 ? "↦" : join(forms)) + "}" : "[" + join(forms) + "]";
  const Expr made = applied({form, parts, type, gather}, exprs(parts, scope, depth - 1));
  return count == 0 ? made.as(type) : made;
}

Expr Generator::lambda(Type type, const Scope& scope, int depth) {
  for (const Operation& function : functions_) {
    const std::string name = function.form.substr(0, function.form.find('('));
    if ((function.row & (~type->row | rowVariable)) == 0 && function.parameters == type->parameters() &&
        function.result == type->parts.back() && chance(70))
      return constant(name, functionValue(function.apply)).as(type);
  }
  return lambda(type, scope, [&](const Scope& inner) { return expr(type->parts.back(), inner, depth); });
}

Expr Generator::lambda(Type type, const Scope& scope, const Rest& makeBody) {
  const llvm::SaveAndRestore<Row> outer(performed_, 0);
  Scope inner = scope.allowing(type->row);
  Words names;
  for (const Type parameter : type->parameters())
    names.push_back(addVariable(inner, parameter));
  const Expr body = makeBody(inner);
  const Expr made("(λ" + definition(names, type->parts, performed_, type->parts.back(), body) + ")",
                  [=](const Environment& in) { return closure(names, body, in); });
  return performed_ == type->row ? made : made.as(type);
}

/// Takes a value apart and builds it again, with most parts as they were.
std::optional<Expr> Generator::update(Type type, const Scope& scope, int depth) {
  const std::optional<Place> old = place(scope, [&](Type other) { return other == type; });
  const std::vector<Variant> variants = variantsOf(type);
  if (!old || variants.empty())
    return std::nullopt;
  const Variant variant = pick(variants);
  const bool readsFields = variant.isRecord() && chance(75);
  Scope inner = scope;
  Pattern whole{.test = variant.name};
  Words names;
  Exprs fields;
  for (size_t index = 0; index < variant.fields.size(); ++index) {
    if (readsFields) {
      fields.emplace_back(old->read.text + "." + variant.fieldNames[index],
                          [=](const Environment& in) { return old->read(in)[index]; });
      continue;
    }
    names.push_back(addVariable(inner, variant.fields[index]));
    whole.parts.push_back(named(names.back()));
    fields.push_back(variable(names.back()));
  }
  for (size_t index = 0; index < fields.size(); ++index)
    if (below(fields.size() + 1) < 2)
      fields[index] = expr(variant.fields[index], inner, chance(70) ? std::max(depth, 1) : 0);
  const Expr made = constructed(variant, fields).as(type);
  if (readsFields)
    return made;
  whole.text = variant.spell(names);
  std::vector<Arm> arms{{whole, {}, made}};
  if (variants.size() > 1)
    arms.push_back({{}, {}, expr(type, scope, 0)});
  return matched(old->read, arms);
}

std::optional<Expr> Generator::callOneOf(const std::vector<Operation>& operations, Type type, const Scope& scope,
                                         int depth) {
  const Operation* winner = nullptr;
  Substitution winning;
  unsigned total = 0;
  for (const Operation& operation : operations) {
    Substitution substitution;
    if ((operation.row & ~rowVariable & ~scope.allowed) != 0 || !unify(operation.result, type, substitution))
      continue;
    total += operation.weight;
    if (below(total) < operation.weight) {
      winner = &operation;
      winning = substitution;
    }
  }
  // Else the few operations that fit any type would crowd out everything else.
  if (!winner || below(40) >= total)
    return std::nullopt;
  return call(*winner, winning, scope, depth).read;
}

Place Generator::call(const Operation& operation, Substitution substitution, const Scope& scope, int depth) {
  substitution.row = scope.allowed & (chance(60) ? scope.allowed : below(16));
  Types variables;
  for (const Type parameter : operation.parameters) {
    if (parameter->is(Kind::Function) && (parameter->row & rowVariable) != 0)
      substitution.row &= ~parameter->row | rowVariable;
    // Choose the open types so that a variable can be passed.
    const auto fits = [&](Type type) {
      Substitution trial = substitution;
      return unify(parameter, type, trial);
    };
    if (const std::optional<Place> known = place(scope, fits); known && chance(80))
      unify(parameter, known->type, substitution);
    collectVariables(parameter, variables);
  }
  for (const Type open : variables)
    substitution.types.try_emplace(open, open == plainT ? somePlainType(scope) : someType(scope));
  Types parameters;
  for (const Type parameter : operation.parameters)
    parameters.push_back(substitute(parameter, substitution));
  performed_ |= (operation.row & ~rowVariable) | (operation.row & rowVariable ? substitution.row : 0);
  Exprs arguments;
  for (const Type parameter : parameters) {
    const int size = parameter->is(Kind::Function) ? depth + 1 : below(parameters.size()) > 1 ? 0 : depth;
    arguments.push_back(expr(parameter, scope, std::min(size, std::max(depth, chance(50) ? 1 : 0))));
  }
  return {applied(operation, arguments), substitute(operation.result, substitution)};
}

std::optional<Expr> Generator::callValue(Type type, const Scope& scope, int depth) {
  const std::optional<Place> known = place(scope, [&](Type other) {
    return other->is(Kind::Function) && other->parts.back() == type && (other->row & ~scope.allowed) == 0;
  });
  if (!known)
    return std::nullopt;
  performed_ |= known->type->row;
  const Expr function = chance(80) ? known->read : expr(known->type, scope, depth);
  return called(function, exprs(known->type->parameters(), scope, depth));
}

/// A list for a loop, often made by another loop.
Place Generator::loopInput(std::optional<Type> type, const Scope& scope, int depth) {
  if (!type && chance(30))
    return call(libraryOperation(chance(60) ? "§numeric.range($0%4,$1%6)" : "§list.zip($0,$1)"), {}, scope, depth - 1);
  const std::optional<Place> known = place(scope, [](Type other) { return other->is(Kind::List); });
  const Type list = type ? *type : known ? known->type : listOf(someType(scope));
  if (chance(35))
    return {pipeline(list, scope, depth - 1), list};
  const std::optional<Expr> joined =
      chance(40) ? callOneOf({libraryOperation("§list.flatMap($0,$1)")}, list, scope, depth - 1) : std::nullopt;
  return {joined ? *joined : expr(list, scope, depth - 1), list};
}

Expr Generator::pipeline(Type type, const Scope& scope, int depth) {
  const bool filters = chance(40);
  const auto [list, input] = loopInput(filters ? std::optional(type) : std::nullopt, scope, depth);
  const Type callback = functionOf({input->parts[0]}, filters ? boolType : type->parts[0]);
  const Expr function = chance(75) ? lambda(callback, scope, std::max(depth, 0)) : expr(callback, scope, depth);
  return applied({filters ? "($0 filter $1)" : "($0 map $1)", {}, type, fusable(filters ? filterItems : mapItems)},
                 {list, function});
}

Expr Generator::reduction(Type type, const Scope& scope, int depth) {
  if (type == intType && chance(40))
    return applied(libraryOperation(chance(50) ? "§list.sum($0)" : "(#($0))"),
                   {pipeline(listOf(intType), scope, depth)});
  const auto [list, input] = loopInput(std::nullopt, scope, depth);
  const Type callback = functionOf({type, input->parts[0]}, type, chance(50) ? scope.allowed : 0);
  const Expr function = chance(80) ? lambda(callback, scope, std::max(depth, 1)) : expr(callback, scope, depth);
  performed_ |= callback->row;
  const auto reduce = [](const Values& arguments) {
    Value total = arguments[2];
    for (const Value& item : arguments[0].items())
      total = arguments[1]({total, item});
    return total;
  };
  return applied({"($0 reduce $1 from $2)", {}, type, type->is(Kind::List) ? fusable(reduce) : reduce},
                 {list, function, expr(type, scope, depth - 1)});
}

} // namespace differential
