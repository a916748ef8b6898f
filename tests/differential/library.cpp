#include "library.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>

namespace differential {
namespace {

using Operations = std::vector<Operation>;
using Arguments = const Values&;
__extension__ using Wide = __int128;

Value checked(Wide exact) {
  if (exact < std::numeric_limits<int64_t>::min() || exact > std::numeric_limits<int64_t>::max())
    throw Fault{"integer overflow: the result does not fit in 64 bits"};
  return intValue(static_cast<int64_t>(exact));
}

Wide divisor(const Value& value) {
  if (value.integer == 0)
    throw Fault{"division by zero"};
  return value.integer;
}

Value itemAt(const Value& list, int64_t index) {
  if (index < 0 || index >= list.size())
    throw Fault{"index " + std::to_string(index) + " is out of range for a list of length " +
                std::to_string(list.size())};
  return list[index];
}

Value some(const Value* value) { return value ? variantValue({"Some"}, {*value}) : variantValue({"None"}); }

Value joined(Values left, const Values& right) {
  llvm::append_range(left, right);
  return listValue(left);
}

template <class Sequence>
Sequence firstOf(const Sequence& all, int64_t count) {
  return {all.begin(), all.begin() + std::clamp<int64_t>(count, 0, std::ssize(all))};
}

template <class Sequence>
Sequence allAfter(const Sequence& all, int64_t count) {
  return {all.begin() + std::clamp<int64_t>(count, 0, std::ssize(all)), all.end()};
}

Value column(const Value& map, size_t part) {
  Values items;
  for (const Value& entry : map.items())
    items.push_back(entry[part]);
  return listValue(items);
}

Operations scalarOperations() {
  const Types ints{intType, intType};
  const Types floats{floatType, floatType};
  return {
      {"($0+$1)", ints, intType, [](Arguments a) { return checked(Wide{a[0].integer} + a[1].integer); }, 30},
      {"($0-$1)", ints, intType, [](Arguments a) { return checked(Wide{a[0].integer} - a[1].integer); }},
      {"($0*$1)", ints, intType, [](Arguments a) { return checked(Wide{a[0].integer} * a[1].integer); }},
      {"($0/$1)", ints, intType, [](Arguments a) { return checked(a[0].integer / divisor(a[1])); }, 6},
      {"($0%$1)", ints, intType, [](Arguments a) { return checked(a[0].integer % divisor(a[1])); }, 6},
      {"(-$0)", {intType}, intType, [](Arguments a) { return checked(-Wide{a[0].integer}); }, 4},
      {"($0+$1)", floats, floatType, [](Arguments a) { return floatValue(a[0].real + a[1].real); }},
      {"($0-$1)", floats, floatType, [](Arguments a) { return floatValue(a[0].real - a[1].real); }},
      {"($0*$1)", floats, floatType, [](Arguments a) { return floatValue(a[0].real * a[1].real); }},
      {"(-$0)", {floatType}, floatType, [](Arguments a) { return floatValue(-a[0].real); }},
      {"($0<$1)", ints, boolType, [](Arguments a) { return boolValue(a[0].integer < a[1].integer); }, 20},
      {"($0≥$1)", ints, boolType, [](Arguments a) { return boolValue(a[0].integer >= a[1].integer); }, 20},
      {"($0>$1)", floats, boolType, [](Arguments a) { return boolValue(a[0].real > a[1].real); }, 2},
      {"($0%2=0)", {intType}, boolType, [](Arguments a) { return boolValue(a[0].integer % 2 == 0); }, 20},
      {"(¬$0)", {boolType}, boolType, [](Arguments a) { return boolValue(!a[0].isTrue()); }},
      {"($0=$1)", {plainT, plainT}, boolType, [](Arguments a) { return boolValue(a[0] == a[1]); }, 20},
      {"($0≠$1)", {plainT, plainT}, boolType, [](Arguments a) { return boolValue(a[0] != a[1]); }},
  };
}

Operations stringOperations() {
  const Type text = stringType;
  return {
      {"($0++$1)", {text, text}, text, [](Arguments a) { return stringValue(a[0].text + a[1].text); }, 40},
      {"($0++$1++$2)",
       {text, text, text},
       text,
       [](Arguments a) { return stringValue(a[0].text + a[1].text + a[2].text); },
       20},
      {"($0+$1)", {text, plainT}, text, [](Arguments a) { return stringValue(a[0].text + plainText(a[1])); }, 30},
      {"(#$0)", {text}, intType, [](Arguments a) { return intValue(std::ssize(a[0].text)); }},
      {"(§string.compare($0,$1)≤0)",
       {text, text},
       boolType,
       [](Arguments a) { return boolValue(a[0].text <= a[1].text); }},
      {"§string.take(17,$0)", {text}, text, [](Arguments a) { return stringValue(firstOf(a[0].text, 17)); }, 5},
      {"§string.drop(2,$0)", {text}, text, [](Arguments a) { return stringValue(allAfter(a[0].text, 2)); }, 5},
  };
}

Operations listOperations() {
  const Type list = listOf(anyU);
  return {
      {"($0⧺$1)", {list, list}, list, [](Arguments a) { return joined(a[0].items(), a[1].items()); }, 25},
      {"($0⧺[$1])", {list, anyU}, list, [](Arguments a) { return joined(a[0].items(), {a[1]}); }, 40},
      {"([$0]⧺$1)", {anyU, list}, list, [](Arguments a) { return joined({a[0]}, a[1].items()); }, 30},
      {"($0⧺[$1,$2]⧺$3)",
       {list, anyU, anyU, list},
       list,
       [](Arguments a) { return joined(joined(a[0].items(), {a[1], a[2]}).items(), a[3].items()); },
       5},
      {"(#($0))", {list}, intType, [](Arguments a) { return intValue(a[0].size()); }, 20},
      {"$0[0]", {list}, anyU, [](Arguments a) { return itemAt(a[0], 0); }, 5},
      {"$0[$1%2]", {list, intType}, anyU, [](Arguments a) { return itemAt(a[0], a[1].integer % 2); }, 2},
      {"§list.take($0,$1)",
       {intType, list},
       list,
       [](Arguments a) { return listValue(firstOf(a[1].items(), a[0].integer)); },
       5},
      {"§list.drop(1,$0)", {list}, list, [](Arguments a) { return listValue(allAfter(a[0].items(), 1)); }, 5},
      {"§list.reverse($0)",
       {list},
       list,
       [](Arguments a) { return listValue({a[0].items().rbegin(), a[0].items().rend()}); },
       6},
      {"§list.last($0)",
       {list},
       optionOf(anyU),
       [](Arguments a) { return some(a[0].size() > 0 ? &a[0].items().back() : nullptr); }},
      {"§list.contains($0,$1)",
       {plainT, listOf(plainT)},
       boolType,
       [](Arguments a) { return boolValue(llvm::is_contained(a[1].items(), a[0])); },
       3},
      {"§list.find($0,$1)",
       {functionOf({anyU}, boolType, rowVariable), list},
       optionOf(anyU),
       [](Arguments a) {
         const auto found = llvm::find_if(a[1].items(), [&](const Value& item) { return a[0]({item}).isTrue(); });
         return some(found == a[1].items().end() ? nullptr : &*found);
       },
       6,
       rowVariable},
      {"§list.flatMap($0,$1)",
       {functionOf({anyV}, list, rowVariable), listOf(anyV)},
       list,
       fusable([](Arguments a) {
         Values all;
         for (const Value& item : a[1].items())
           all = joined(all, a[0]({item}).items()).items();
         return listValue(all);
       }),
       15,
       rowVariable},
      {"§numeric.range($0%4,$1%6)",
       {intType, intType},
       listOf(intType),
       [](Arguments a) {
         Values numbers;
         for (int64_t number = a[0].integer % 4; number <= a[1].integer % 6; ++number)
           numbers.push_back(intValue(number));
         return listValue(numbers);
       },
       40},
      {"§list.sum($0)",
       {listOf(intType)},
       intType,
       [](Arguments a) {
         Value total = intValue(0);
         for (const Value& number : a[0].items())
           total = checked(Wide{total.integer} + number.integer);
         return total;
       }},
      {"§list.zip($0,$1)",
       {list, listOf(anyV)},
       listOf(tupleOf({anyU, anyV})),
       [](Arguments a) {
         Values pairs;
         for (const auto [left, right] : llvm::zip(a[0].items(), a[1].items()))
           pairs.push_back(variantValue(variantsOf(tupleOf({anyU, anyV}))[0], {left, right}));
         return listValue(pairs);
       },
       40},
  };
}

Operations mapOperations() {
  const Type map = mapOf(plainT, anyU);
  return {
      {"¶map.insert($0,$1,$2)", {plainT, map, anyU}, map, [](Arguments a) { return withEntry(a[1], a[0], a[2]); }, 70},
      {"¶map.remove($0,$1)",
       {plainT, map},
       map,
       [](Arguments a) {
         Values entries = a[1].items();
         llvm::erase_if(entries, [&](const Value& entry) { return entry[0] == a[0]; });
         return listValue(entries, Kind::Map);
       },
       20},
      {"¶map.merge($0,$1)",
       {map, map},
       map,
       [](Arguments a) {
         Value merged = a[0];
         for (const Value& entry : a[1].items())
           merged = withEntry(merged, entry[0], entry[1]);
         return merged;
       }},
      {"¶map.get($0,$1)",
       {plainT, map},
       optionOf(anyU),
       [](Arguments a) {
         const Value* entry = findEntry(a[1], a[0]);
         return some(entry ? &(*entry)[1] : nullptr);
       }},
      {"¶map.keys($0)", {map}, listOf(plainT), [](Arguments a) { return column(a[0], 0); }, 2},
      {"¶map.values($0)", {map}, listOf(anyU), [](Arguments a) { return column(a[0], 1); }, 2},
      {"¶map.fold($0,$1,$2)",
       {functionOf({anyV, plainT, anyU}, anyV, rowVariable), anyV, map},
       anyV,
       [](Arguments a) {
         Value total = a[1];
         for (const Value& entry : a[2].items())
           total = a[0]({total, entry[0], entry[1]});
         return total;
       },
       1,
       rowVariable},
  };
}

Value finally(Arguments a) {
  Value outcome;
  try {
    outcome = attempt(a);
  } catch (const Fault&) {
    // The first fault wins over whatever the cleanup does.
    try {
      a[1]({});
    } catch (const Fault&) {
    } catch (const Failure&) {
    }
    throw;
  }
  a[1]({});
  if (outcome.variant->name == "Err")
    throw Failure{outcome[0]};
  return outcome[0];
}

Operations controlOperations() {
  return {
      {"($0|>$1)",
       {anyV, functionOf({anyV}, anyU, rowVariable)},
       anyU,
       [](Arguments a) { return a[1]({a[0]}); },
       3,
       rowVariable},
      {"¶option.unwrapOr($0,$1)",
       {anyU, optionOf(anyU)},
       anyU,
       [](Arguments a) { return a[1].size() > 0 ? a[1][0] : a[0]; },
       4},
      {"§fiber.attempt($0)",
       {functionOf({}, anyU, failEffect | rowVariable)},
       resultOf(anyU, stringType),
       attempt,
       60,
       rowVariable},
      {"§fiber.finally($0,$1)",
       {functionOf({}, anyU, rowVariable), functionOf({}, unitType)},
       anyU,
       finally,
       1,
       rowVariable},
  };
}

} // namespace

Value attempt(Arguments a) {
  try {
    return variantValue({"Ok"}, {a[0]({})});
  } catch (const Failure& failure) {
    return variantValue({"Err"}, {failure.message});
  }
}

std::function<Value(const Values&)> fusable(std::function<Value(const Values&)> loop) {
  return [loop = std::move(loop)](Arguments arguments) {
    try {
      return loop(arguments);
    } catch (Fault& fault) {
      fault.mayBeAnother = true;
      throw;
    }
  };
}

const Operations& libraryOperations() {
  static const Operations all = [] {
    Operations operations;
    for (const auto group : {scalarOperations, stringOperations, listOperations, mapOperations, controlOperations})
      llvm::append_range(operations, group());
    return operations;
  }();
  return all;
}

const Operation& libraryOperation(const std::string& form) {
  return *llvm::find_if(libraryOperations(), [&](const Operation& operation) { return operation.form == form; });
}

} // namespace differential
