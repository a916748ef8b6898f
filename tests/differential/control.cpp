// Bindings, branches, effects and regions. They fit any type, so the caller says how to make the rest.
#include "generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace differential {
namespace {

std::string listPatternText(const Pattern& list) {
  Words parts;
  const Pattern* rest = &list;
  for (; !rest->parts.empty(); rest = &rest->parts[1])
    parts.push_back(rest->parts[0].text);
  if (!rest->test)
    parts.push_back("." + rest->text);
  return "[" + join(parts) + "]";
}

/// The children of one `spawn` or `spawnEach` line, as a list of functions without parameters.
Value childrenOf(const Values& arguments) {
  Values children;
  for (const Value& item : arguments[0].items())
    children.push_back(functionValue([item, function = arguments[1]](const Values&) { return function({item}); }));
  return listValue(children);
}

} // namespace

Expr Generator::control(const Scope& scope, int depth, const Rest& rest) {
  const unsigned roll = below(100);
  if (roll < 40)
    return binding(scope, depth, rest);
  if (roll < 55 && (scope.allowed & (logEffect | timerEffect)) != 0) {
    const Row effect = (scope.allowed & logEffect) != 0 && ((scope.allowed & timerEffect) == 0 || chance(60));
    const Expr action = perform(effect ? logEffect : timerEffect, scope, depth);
    return bound({}, action, rest(scope));
  }
  if (roll < 85)
    return match(scope, depth, rest);
  const Expr condition = expr(boolType, scope, std::max(depth, 1));
  const Expr yes = chance((scope.allowed & failEffect) != 0 ? 40 : 5) ? never(scope) : rest(scope);
  return chosen(condition, yes, rest(scope));
}

Expr Generator::binding(const Scope& scope, int depth, const Rest& rest) {
  const std::optional<Place> known = place(scope, [](Type) { return true; });
  const auto someValue = [&]() -> Place {
    if ((scope.allowed & timerEffect) != 0 && chance(15))
      return region(scope, depth);
    if (known && known->type->is(Kind::Function) && (known->type->row & ~scope.allowed) == 0)
      return {*callValue(known->type->parts.back(), scope, depth), known->type->parts.back()};
    const Type type = known && chance(60) ? known->type : someType(scope);
    return {expr(type, scope, chance(25) ? 0 : std::max(depth, 1)), type};
  };
  const Place value = someValue();
  Scope inner = scope;
  Pattern target = pattern(value.type, inner, 2);
  if (chance(60) || isUseful({}, {target}, value.type)) {
    inner = scope;
    target = named(addVariable(inner, value.type));
  }
  return bound(target, value.read, rest(inner));
}

Expr Generator::match(const Scope& scope, int depth, const Rest& rest) {
  const auto someSubject = [&]() -> Place {
    const std::optional<Place> known =
        place(scope, [](Type type) { return !casesOf(type).empty() || type == intType; });
    const Type type = known && chance(85) ? known->type : someType(scope);
    return {expr(type, scope, chance(70) ? 0 : depth), type};
  };
  Place subject = someSubject();
  if (chance(20)) {
    const Place second = someSubject();
    subject = {constructed({}, {subject.read, second.read}), tupleOf({subject.type, second.type})};
  }
  std::vector<Arm> arms;
  Patterns certain;
  for (unsigned left = 1 + below(3); isUseful({}, certain, subject.type); left -= left > 0 ? 1 : 0) {
    Scope inner = scope;
    const Pattern next = pattern(subject.type, inner, left > 0 ? 3 : chance(60) ? 1 : 0);
    if (!isUseful(next, certain, subject.type))
      continue;
    std::optional<Expr> condition;
    if (left > 0 && chance(next.test ? 25 : 80))
      condition = guard(inner, depth);
    else
      certain.push_back(next);
    arms.push_back({next, condition, rest(inner)});
  }
  return matched(subject.read, arms);
}

Pattern Generator::pattern(Type type, Scope& scope, int depth) {
  const std::vector<Variant> cases = casesOf(type);
  if (depth > 0 && type->kind <= Kind::String && chance(depth > 1 && cases.empty() ? 30 : 50)) {
    const std::string text = literal(type).text;
    return {.test = text, .text = text};
  }
  if (depth <= 0 || cases.empty() || type->kind <= Kind::String)
    return chance(80) ? named(addVariable(scope, type)) : Pattern{};
  const Variant variant = type->is(Kind::List) && chance(50) ? cases[1] : pick(cases);
  Pattern made{.test = variant.name};
  Words parts;
  for (const Type field : variant.fields) {
    made.parts.push_back(pattern(field, scope, below(variant.fields.size() + 1) == 0 ? depth - 1 : 0));
    parts.push_back(made.parts.back().text);
  }
  made.text = type->is(Kind::List) ? listPatternText(made) : variant.spell(parts);
  return made;
}

/// In a form that the checker does not see through, lest it find a later arm unreachable.
Expr Generator::guard(const Scope& scope, int depth) {
  Scope inner = scope.allowing(0);
  const Expr condition = expr(boolType, inner, std::max(depth, 1));
  if (chance(70))
    return condition.spelled("(" + condition.text + "=(0<1))");
  const std::string name = addVariable(inner, boolType);
  return bound(named(name), condition, variable(name));
}

Expr Generator::logic(const Scope& scope, int depth) {
  const Exprs sides = exprs({boolType, boolType}, scope, std::max(depth, 1));
  const bool isOr = chance(50);
  return {"(" + sides[0].text + (isOr ? " or " : " and ") + sides[1].text + ")",
          [=](const Environment& in) { return sides[0](in).isTrue() == isOr ? boolValue(isOr) : sides[1](in); }};
}

/// A statement that has the one effect.
Expr Generator::perform(Row effect, const Scope& scope, int depth) {
  performed_ |= effect;
  if (effect == timerEffect) {
    const unsigned ms = 1 + below(1000);
    return {"§time.sleepMs(" + std::to_string(ms) + ")", [=](const Environment&) {
              machine.sleep(ms);
              return Value{};
            }};
  }
  if (effect == failEffect) {
    const Expr condition = expr(boolType, scope, 1);
    return chosen(condition, literal(unitType), never(scope));
  }
  if (effect == rowVariable) {
    const Place callback = *place(scope, [](Type type) { return type->row == rowVariable; });
    return called(callback.read, exprs(callback.type->parameters(), scope, 0));
  }
  const std::optional<Place> known = place(scope, [](Type type) { return isPlain(type); });
  return printed(known && chance(70) ? describe(known->read, known->type, scope, 0) : expr(stringType, scope, depth));
}

/// A function's body that begins by deciding whether to sleep.
Expr Generator::occasionalWait(Type result, const Scope& scope) {
  const auto sometimes = [&](Type type, int depth) {
    return match(scope, 0, [&](const Scope& inner) {
      return chance(50) ? bound({}, perform(timerEffect, inner, 0), expr(type, inner, 0)) : expr(type, inner, depth);
    });
  };
  if (chance(50))
    return sometimes(result, 1);
  const Type type = chance(50) ? unitType : someType(scope);
  const Expr first = sometimes(type, 0);
  Scope inner = scope;
  const Pattern target = named(addVariable(inner, type));
  return bound(target, first, expr(result, inner, 1));
}

Expr Generator::never(const Scope& scope) {
  if ((scope.allowed & failEffect) != 0) {
    performed_ |= failEffect;
    const Expr message = expr(stringType, scope, 0);
    return {"§fiber.fail(" + message.text + ")", [=](const Environment& in) -> Value { throw Failure{message(in)}; }};
  }
  usesNever_ = true;
  return {entry_ + "stop(0)", [](const Environment&) -> Value { throw Fault{"division by zero"}; }};
}

Place Generator::region(const Scope& scope, int depth) {
  const Type value = someType(scope);
  const Type error = chance(50) ? stringType : someType(scope);
  const Type result = resultOf(value, error);
  const Row row = scope.allowed & (timerEffect | logEffect);
  const auto childBody = [&](const Scope& inner) {
    const Expr wait = perform(timerEffect, inner, 0);
    return bound({}, wait, expr(result, inner, std::max(depth, 1)));
  };

  const std::string name = pick<std::string>({"batch", "region", "total"}) + std::to_string(declared_++);
  const Expr count = expr(intType, scope, 0);
  const unsigned fixed = 1 + below(3);
  const Expr width =
      chance(70) ? constant(std::to_string(fixed), intValue(fixed)) : count.spelled("(" + count.text + "+0)");
  std::optional<Expr> stopOn;
  Words policy;
  if (chance(40)) {
    stopOn = expr(functionOf({error}, boolType), scope, 1);
    policy.push_back("stopOn:" + stopOn->text);
  }
  const unsigned windowMs = chance(30) ? 1 + below(2000) : 0;
  if (windowMs > 0)
    policy.push_back("windowMs:Some(" + std::to_string(windowMs) + ")");

  Exprs lines;
  std::string text =
      "(concurrent " + name + "@" + width.text + (policy.empty() ? "" : ":{" + join(policy) + "}") + "{\n";
  for (unsigned left = 1 + below(2); left > 0; --left) {
    if (chance(50)) {
      const Expr body = childBody(scope.allowing(row));
      lines.emplace_back("spawn " + body.text,
                         [=](const Environment& in) { return listValue({closure({}, body, in)}); });
    } else {
      const std::optional<Place> known = place(scope, [](Type type) { return type->is(Kind::List); });
      const Type list = known ? known->type : listOf(someType(scope));
      const Expr items = expr(list, scope, 0);
      const Expr function = lambda(functionOf({list->parts[0]}, result, row), scope, childBody);
      lines.push_back(applied({"spawnEach $0 $1", {}, nullptr, childrenOf}, {items, function}));
      performed_ |= row;
    }
    text += lines.back().text + "\n";
  }
  const auto run = [=](const Environment& in) {
    RegionPlan plan{name, width(in).integer, windowMs};
    if (stopOn)
      plan.stopOn = (*stopOn)(in);
    for (const Expr& line : lines) {
      const Value children = line(in);
      llvm::append_range(plan.children, children.items());
    }
    return machine.runRegion(plan);
  };
  return {{text + "})", run}, listOf(outcomeOf(value, error))};
}

} // namespace differential
