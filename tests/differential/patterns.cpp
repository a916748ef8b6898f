#include "patterns.h"

#include <llvm/ADT/STLExtras.h>

namespace differential {
namespace {

/// The row with its last pattern replaced by that pattern's parts, if it fits the case.
std::optional<Patterns> narrowed(Patterns row, const Variant& chosen) {
  const Pattern last = row.back();
  row.pop_back();
  if (last.test && last.test != chosen.name)
    return std::nullopt;
  llvm::append_range(row, last.test ? last.parts : Patterns(chosen.fields.size()));
  return row;
}

bool isUseful(const Patterns& row, const std::vector<Patterns>& earlier, const Types& types) {
  if (row.empty() || earlier.empty())
    return earlier.empty();
  const auto tests = [](const Patterns& other) { return other.back().test.has_value(); };
  std::vector<Variant> cases = casesOf(types.back());
  if (cases.empty() || (!tests(row) && llvm::none_of(earlier, tests)))
    cases = {{row.back().test.value_or("any other")}};
  return llvm::any_of(cases, [&](const Variant& chosen) {
    const std::optional<Patterns> inner = narrowed(row, chosen);
    std::vector<Patterns> innerEarlier;
    for (const Patterns& other : earlier)
      if (const std::optional<Patterns> fitting = narrowed(other, chosen))
        innerEarlier.push_back(*fitting);
    Types innerTypes(types.begin(), types.end() - 1);
    llvm::append_range(innerTypes, chosen.fields);
    return inner && isUseful(*inner, innerEarlier, innerTypes);
  });
}

} // namespace

bool Pattern::matches(const Value& value, Environment& environment) const {
  if (!name.empty())
    environment = environment.with(name, value);
  if (!test)
    return true;
  if (value.kind == Kind::List)
    return parts.empty()
               ? value.size() == 0
               : value.size() > 0 && parts[0].matches(value[0], environment) &&
                     parts[1].matches(listValue({value.items().begin() + 1, value.items().end()}), environment);
  if (test != (value.variant ? value.variant->name : literalText(value)))
    return false;
  for (size_t index = 0; index < parts.size(); ++index)
    if (!parts[index].matches(value[index], environment))
      return false;
  return true;
}

std::vector<Variant> casesOf(Type type) {
  switch (type->kind) {
  case Kind::Bool: return {{"true"}, {"false"}};
  case Kind::Unit: return {{"()"}};
  case Kind::List: return {{"[]"}, {"[x,.rest]", {type->parts[0], type}}};
  default: return variantsOf(type);
  }
}

bool isUseful(const Pattern& pattern, const Patterns& earlier, Type type) {
  std::vector<Patterns> rows;
  for (const Pattern& other : earlier)
    rows.push_back({other});
  return isUseful(Patterns{pattern}, rows, Types{type});
}

} // namespace differential
