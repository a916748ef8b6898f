// Types, constants, functions, and an entry function that prints what they compute.
#include "generator.h"

#include <llvm/ADT/STLExtras.h>

namespace differential {
namespace {

/// Small programs are quick to build, and one that goes wrong is easy to read.
constexpr size_t minSourceBytes = 500, maxSourceBytes = 2200;
constexpr uint64_t familySize = 10;

std::string nameOf(const Operation& function) { return function.form.substr(0, function.form.find('(')); }

Expr joinedText(const Expr& left, const Expr& right) {
  const auto append = [](const Values& parts) { return stringValue(parts[0].text + plainText(parts[1])); };
  return applied({"($0+$1)", {}, stringType, append}, {left, right});
}

Expr textConstant(const std::u16string& text) { return constant(literalText(stringValue(text)), stringValue(text)); }

} // namespace

Generator::Generator(uint64_t family) : random_(~family) { declareTypes("T" + std::to_string(family) + "n"); }

Type Generator::someType(const Scope& scope, int depth) {
  if (!scope.typeVariables.empty() && chance(35))
    return pick(scope.typeVariables);
  if (!favourites_.empty() && chance(depth > 0 ? 85 : 45))
    return pick(favourites_);
  if (depth > 0 && chance(50))
    return composeType(scope, depth);
  return chance(85) ? pick<Type>({intType, stringType})
                    : pick<Type>({boolType, boolType, floatType, charType, unitType});
}

Type Generator::somePlainType(const Scope& scope) {
  const Type type = someType(scope);
  return isPlain(type) ? type : intType;
}

Type Generator::composeType(const Scope& scope, int depth) {
  const Type first = someType(scope, depth - 1);
  const Type second = someType(scope, depth - 1);
  switch (below(12)) {
  case 0: return optionOf(first);
  case 1: return resultOf(first, chance(70) ? stringType : second);
  case 2: return tupleOf(chance(70) ? Types{first, second} : Types{first, second, first});
  case 3: return mapOf(chance(25) && isPlain(second) ? second : pick<Type>({intType, stringType}), first);
  case 4: return functionOf({second}, first);
  case 5: return functionOf(Types(below(3), second), first, below(8));
  case 6:
  case 7: return generics_.empty() ? listOf(first) : instanceOf(*pick(generics_), {first});
  default: return listOf(first);
  }
}

/// `cycle` holds the types that are being declared, this one too.
void Generator::defineVariants(Declaration& declaration, const Types& cycle) {
  const Scope scope{.typeVariables = declaration.parameters};
  const bool isRecord = chance(45);
  const bool isRecursive = chance(isRecord ? 25 : 65);
  const bool isEnum = !isRecord && chance(10);
  for (unsigned left = isRecord || chance(10) ? 1 : 2 + below(2); left > 0; --left) {
    const bool isFirst = declaration.variants.empty();
    Variant variant{isRecord ? "" : declaration.name + static_cast<char>('a' + left)};
    const unsigned count = isEnum ? 0 : chance(isRecord ? 40 : 8) ? 5 + below(3) : isRecord ? 2 + below(2) : below(4);
    for (unsigned index = 0; index < count; ++index) {
      const Type self = pick(cycle);
      const Type wrapped = chance(60) ? listOf(self) : chance(70) ? optionOf(self) : mapOf(intType, self);
      const bool recurs = isRecursive && below(count + 1) < 2;
      variant.fields.push_back(!recurs ? someType(scope) : isFirst || chance(25) ? wrapped : self);
      if (isRecord)
        variant.fieldNames.push_back(Words{"a", "class", "int", "next", "own", "size", "x"}[index]);
    }
    declaration.variants.push_back(variant);
  }
  Words variants;
  for (const Variant& variant : declaration.variants) {
    Words fields;
    for (const Type field : variant.fields)
      fields.push_back(field->text);
    variants.push_back(variant.spell(fields));
  }
  types_ += "t " + instanceOf(declaration, declaration.parameters)->text + "=" + join(variants, "|") + "\n\n";
}

void Generator::declareTypes(const std::string& prefix) {
  favourites_.push_back(composeType({}, 1));
  for (unsigned groups = chance(25) ? 2 : 1; groups > 0; --groups) {
    const Types parameters = chance(25) ? Types{anyU} : Types{};
    std::vector<Declaration*> group;
    Types cycle;
    for (unsigned left = chance(25) ? 2 : 1; left > 0; --left) {
      group.push_back(&declare(prefix + std::to_string(declared_++)));
      group.back()->parameters = parameters;
      cycle.push_back(instanceOf(*group.back(), parameters));
    }
    for (Declaration* declaration : group)
      defineVariants(*declaration, cycle);
    for (const Declaration* declaration : group) {
      if (!parameters.empty())
        generics_.push_back(declaration);
      favourites_.push_back(instanceOf(*declaration, Types(parameters.size(), someType({}, 0))));
    }
  }
  favourites_.push_back(composeType({}, 1));
}

void Generator::declareConstant() {
  const std::string name = entry_ + "c" + std::to_string(declared_++);
  const Type type = someType(global_);
  const Expr value = expr(type, global_, 1).as(type);
  source_ += "c " + name + "=" + value.text + "\n\n";
  try {
    global_.add(constant(name, value({})), type);
  } catch (const Fault&) {
    throw Unusable{};
  }
}

/// Each type variable is the type of a parameter, so that the body has a value of it.
Operation Generator::signature(Scope& scope, const Types& first) {
  Operation function{.form = "", .parameters = first, .result = someType(scope), .apply = {}, .weight = 40};
  function.row = scope.allowed;
  llvm::append_range(function.parameters, scope.typeVariables);
  if (chance(80))
    function.parameters.push_back(function.result);
  for (unsigned left = below(3); left > 0; --left)
    function.parameters.push_back(chance(40) ? function.result : someType(scope));
  if ((scope.allowed & rowVariable) != 0 || chance(15)) {
    const Type input = someType(scope);
    function.parameters.push_back(functionOf({input}, function.result, scope.allowed & rowVariable));
  }
  return function;
}

void Generator::name(Operation& function) {
  const std::string name = entry_ + "f" + std::to_string(declared_++);
  Words holes;
  for (size_t index = 0; index < function.parameters.size(); ++index)
    holes.push_back("$" + std::to_string(index));
  function.form = name + "(" + join(holes) + ")";
  function.apply = [this, name](const Values& arguments) { return bodies_.at(name)(arguments); };
}

void Generator::define(const Operation& function, const Scope& scope, const Words& parameters, const Expr& body) {
  Words generics;
  for (const Type open : scope.typeVariables)
    generics.push_back(open->text);
  if ((scope.allowed & rowVariable) != 0)
    generics.emplace_back("!Fx");
  source_ += "λ" + nameOf(function) + (generics.empty() ? "" : "[" + join(generics) + "]") +
             definition(parameters, function.parameters, function.row, function.result, body) + "\n\n";
  bodies_[nameOf(function)] = closure(parameters, body, {});
}

Scope Generator::functionScope() {
  Scope scope = global_.allowing(chance(50) ? 0 : below(16));
  if (chance(30))
    scope.typeVariables = pick<Types>({{plainT}, {anyU}, {plainT, anyU}});
  return scope;
}

Words Generator::addParameters(const Operation& function, Scope& scope) {
  Words names;
  for (const Type parameter : function.parameters)
    names.push_back(addVariable(scope, parameter));
  performed_ = 0;
  return names;
}

void Generator::declareFunction() {
  Scope scope = functionScope();
  Operation function = signature(scope, {});
  name(function);
  const Words parameters = addParameters(function, scope);
  const bool mayWait = (scope.allowed & timerEffect) != 0 && chance(60);
  const Expr body = mayWait ? occasionalWait(function.result, scope) : expr(function.result, scope, 3);
  function.row = performed_;
  define(function, scope, parameters, body);
  functions_.push_back(function);
}

/// Text that depends on all of the value, as far as `depth` lets it call the functions inside.
Expr Generator::describe(const Expr& value, Type type, const Scope& scope, int depth) {
  if (isPlain(type))
    return joinedText(textConstant(u""), value);
  if (type->is(Kind::Function) && depth > 0 && (type->row & failEffect) == 0) {
    performed_ |= type->row;
    return describe(called(value, exprs(type->parameters(), scope, 0)), type->parts.back(), scope, depth - 1);
  }
  std::vector<Arm> arms;
  for (const Variant& variant : depth > 0 ? casesOf(type) : std::vector<Variant>{}) {
    Scope inner = scope;
    Pattern whole{.test = variant.name};
    Words names;
    for (const Type field : variant.fields) {
      names.push_back(addVariable(inner, field));
      whole.parts.push_back(named(names.back()));
    }
    whole.text = !type->is(Kind::List) ? variant.spell(names) : "[" + join(names, ",.") + "]";
    Expr text = textConstant(std::u16string(arms.size() + 1, u'#'));
    for (size_t index = 0; index < names.size(); ++index)
      if (isPlain(variant.fields[index]) || variant.fields[index]->is(Kind::Function) || chance(40))
        text = joinedText(text, describe(variable(names[index]), variant.fields[index], inner, depth - 1));
    arms.push_back({whole, {}, text});
  }
  return arms.empty() ? bound({}, value, textConstant(u"?")) : matched(value, arms);
}

/// Calls each function on what the earlier ones gave; then prints all of that, to show that it has not changed.
Expr Generator::exercise(size_t step, const Scope& scope) {
  const size_t inputs = 1;
  if (step == inputs + functions_.size()) {
    Expr rest = literal(unitType);
    for (const Place& each : scope.places)
      if (llvm::is_contained(scope.names, each.read.text) && isPlain(each.type) && chance(step > 2 ? 50 : 100))
        rest = bound({}, printed(describe(each.read, each.type, scope, 0)), rest);
    return rest;
  }
  const auto nextValue = [&]() -> Place {
    if (step < inputs) {
      const Type type = pick(favourites_);
      return {build(type, scope, 1), type};
    }
    const Operation& function = functions_[step - inputs];
    if ((function.row & failEffect) == 0)
      return call(function, {}, scope, below(2));
    const Row outer = std::exchange(performed_, 0);
    const Place risky = call(function, {}, scope.allowing(scope.allowed | failEffect), 0);
    const std::string text = "§fiber.attempt(λ" + definition({}, {}, performed_, risky.type, risky.read) + ")";
    performed_ = outer | (performed_ & ~failEffect);
    return {{text, [=](const Environment& in) { return attempt({closure({}, risky.read, in)}); }},
            resultOf(risky.type, stringType)};
  };
  const Place value = nextValue();
  Scope inner = scope;
  const std::string name = addVariable(inner, value.type);
  if (step < inputs)
    return bound(named(name), value.read, exercise(step + 1, inner));
  const Expr report = printed(describe(variable(name), value.type, inner, 2));
  return bound(named(name), value.read, bound({}, report, exercise(step + 1, inner)));
}

Program Generator::program(uint64_t seed, unsigned attempt) {
  machine = {};
  random_.seed(seed * 1'000'003 + attempt);
  entry_ = "p" + std::to_string(seed);
  if (chance(30))
    declareConstant();
  for (unsigned left = 1 + below(2); left > 0; --left)
    chance(55) ? declareFunction() : declareRecursiveGroup();
  performed_ = logEffect;
  const Expr body = exercise(0, global_.allowing(logEffect | timerEffect));
  source_ += "λ" + entry_ + definition({}, {}, performed_, unitType, body) + "\n\n";
  if (usesNever_)
    source_ += "λ" + entry_ + "stop(n:Int)=>Never=" + entry_ + "stop(1/n)\n\n";

  if (source_.size() < minSourceBytes || source_.size() > maxSourceBytes)
    throw Unusable{};
  Program made{entry_, types_, source_};
  try {
    body({});
    machine.print(std::to_string(machine.now()) + " ms");
  } catch (const Fault& fault) {
    if (chance(50))
      throw Unusable{};
    made.fault = fault;
  }
  made.output = machine.output();
  return made;
}

Program generateProgram(uint64_t seed) {
  const Generator family(seed / familySize);
  for (unsigned attempt = 0;; ++attempt) {
    try {
      return Generator(family).program(seed, attempt);
    } catch (const Unusable&) {
    }
  }
}

} // namespace differential
