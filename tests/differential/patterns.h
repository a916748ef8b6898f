#pragma once

#include "evaluator.h"

namespace differential {

struct Pattern;
using Patterns = std::vector<Pattern>;

/// A list is either the case "[]", or the case "[x,.rest]" with two parts.
struct Pattern {
  /// The variant, list case or literal that is tested for; none for a name or `_`.
  std::optional<std::string> test = {};
  Patterns parts = {};
  std::string name = {};
  std::string text = "_";

  /// Binds the pattern's names if the value fits.
  bool matches(const Value& value, Environment& environment) const;
};

/// Every case of a type, or none if no list of patterns can name them all.
std::vector<Variant> casesOf(Type type);

/// Whether some value fits `pattern` and none of `earlier` ("Warnings for pattern matching", Maranget, 2007).
bool isUseful(const Pattern& pattern, const Patterns& earlier, Type type);

} // namespace differential
