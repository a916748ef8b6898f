// Functions that call themselves or one another. The first parameter is a count, a list or a tree that shrinks each
// time.
#include "generator.h"

#include <llvm/ADT/STLExtras.h>

namespace differential {
namespace {

bool isTree(Type type) {
  const std::vector<Variant> variants = variantsOf(type);
  return variants.size() > 1 &&
         llvm::any_of(variants, [&](const Variant& variant) { return llvm::is_contained(variant.fields, type); });
}

} // namespace

std::optional<Expr> Generator::recurse(Type type, const Scope& scope, int depth) {
  if (scope.smaller.empty())
    return std::nullopt;
  const Operation callee = pick(scope.recursion);
  if (callee.result != type || (callee.row & ~scope.allowed) != 0)
    return std::nullopt;
  performed_ |= callee.row;
  Exprs arguments{pick(scope.smaller)};
  const auto goOn = [&](const Scope& then) { return chance(35) ? *recurse(type, then, 0) : resume(then); };
  for (const Type parameter : llvm::drop_begin(callee.parameters)) {
    const bool continues = scope.continuation && parameter == scope.continuation->type && chance(75);
    arguments.push_back(continues ? lambda(parameter, scope, goOn) : expr(parameter, scope, chance(50) ? depth : 0));
  }
  return applied(callee, arguments);
}

Expr Generator::resume(const Scope& scope) {
  return called(scope.continuation->read, exprs(scope.continuation->type->parameters(), scope, 1));
}

/// A list or string of a few pieces, some of which are recursive calls.
Expr Generator::joinedRecursion(Type type, const Scope& scope) {
  const auto piece = [&] {
    if (chance(50))
      return *recurse(type, scope, 0);
    if (type == stringType || chance(40))
      return expr(type, scope, below(2));
    return applied({"[$0]", {}, type, [](const Values& items) { return listValue(items); }},
                   {expr(type->parts[0], scope, below(2))});
  };
  Expr whole = piece();
  for (unsigned left = 1 + below(3); left > 0; --left)
    whole = applied(libraryOperation(type == stringType ? "($0++$1)" : "($0⧺$1)"), {whole, piece()});
  return whole;
}

Expr Generator::recursiveStep(Type result, const Scope& scope, int depth) {
  if (depth > 0 && chance(40))
    return control(scope, 1, [&](const Scope& then) { return recursiveStep(result, then, depth - 1); });
  if (depth > 0 && chance(35)) {
    const Expr earlier = *recurse(result, scope, 0);
    Scope then = scope;
    const std::string name = addVariable(then, result);
    return bound(named(name), earlier.as(result), recursiveStep(result, then, depth - 1));
  }
  if ((result == stringType || result->is(Kind::List)) && chance(60))
    return joinedRecursion(result, scope);
  return chance(80) ? *recurse(result, scope, 1 + below(2)) : expr(result, scope, 2);
}

/// Performs every effect that the group declares, since a function may declare no more than it does.
Expr Generator::baseCase(Type result, const Scope& scope) {
  Expr base = scope.continuation ? resume(scope) : expr(result, scope, below(2));
  for (const Row effect : {failEffect, logEffect, timerEffect, rowVariable})
    if ((scope.allowed & ~performed_ & effect) != 0)
      base = bound({}, perform(effect, scope, 0), base);
  return base;
}

Expr Generator::treeRecursion(Type result, const Scope& scope, const Expr& tree, Type treeType) {
  std::vector<Arm> arms;
  for (const Variant& variant : variantsOf(treeType)) {
    Scope inner = scope;
    Pattern whole{.test = variant.name};
    Words names;
    for (const Type field : variant.fields) {
      names.push_back(addVariable(inner, field));
      whole.parts.push_back(named(names.back()));
      if (field != treeType)
        continue;
      const Expr part = variable(names.back());
      // The same value, but one that the caller does not keep alive.
      inner.smaller.insert(inner.smaller.end(), {part, part.spelled("[" + part.text + "][0]")});
    }
    whole.text = variant.spell(names);
    arms.push_back({whole, {}, inner.smaller.empty() ? baseCase(result, inner) : recursiveStep(result, inner, 2)});
  }
  return matched(tree, arms);
}

Expr Generator::linearRecursion(Type result, const Scope& scope, const Expr& measure, Type measureType) {
  Scope step = scope;
  Pattern more;
  Pattern done{.test = "[]", .text = "[]"};
  Expr subject = measure;
  if (measureType == intType) {
    done = {.test = "false", .text = "false"};
    subject = {"(" + measure.text + ">0)", [=](const Environment& in) { return boolValue(measure(in).integer > 0); }};
    step.smaller = {{measure.text + "-1", [=](const Environment& in) { return intValue(measure(in).integer - 1); }}};
  } else {
    const std::string first = addVariable(step, measureType->parts[0]);
    const std::string rest = addVariable(step, measureType);
    more = {.test = "[x,.rest]", .parts = {named(first), named(rest)}, .text = "[" + first + ",." + rest + "]"};
    step.smaller = {variable(rest)};
  }
  const Expr again = recursiveStep(result, step, 2);
  return matched(subject, {{done, {}, baseCase(result, scope)}, {more, {}, again}});
}

void Generator::declareRecursiveGroup() {
  const bool passesContinuation = chance(20);
  Scope shared = passesContinuation ? global_.allowing(0) : functionScope();
  const auto tree = llvm::find_if(favourites_, isTree);
  Type measure = chance(60) ? intType : listOf(someType(shared));
  if (tree != favourites_.end() && chance(75))
    measure = *tree;
  const Types first(isTree(measure) && chance(50) ? 2 : 1, measure);
  std::vector<Operation> group(chance(35) ? 2 : 1, signature(shared, first));
  for (Operation& member : group) {
    std::swap(member.parameters[member.parameters.size() > 1 ? 1 : 0], member.parameters.back());
    if (passesContinuation)
      member.parameters.push_back(functionOf({member.parameters.back()}, member.result));
    name(member);
  }
  shared.recursion = group;
  for (const Operation& member : group) {
    Scope scope = shared;
    const Words parameters = addParameters(member, scope);
    if (passesContinuation)
      scope.continuation = {variable(parameters.back()), member.parameters.back()};
    const Expr shrinking = variable(parameters[0]);
    define(member, scope, parameters,
           isTree(measure) ? treeRecursion(member.result, scope, shrinking, measure)
                           : linearRecursion(member.result, scope, shrinking, measure));
  }
  functions_.push_back(group[0]);
}

} // namespace differential
