#pragma once

#include "evaluator.h"

namespace differential {

/// An operator or a function, of the library or of the generated program.
struct Operation {
  /// Its source, with `$0`, `$1`, … for the arguments.
  std::string form;
  Types parameters;
  Type result;
  std::function<Value(const Values&)> apply;
  /// How often it is chosen.
  unsigned weight = 10;
  Row row = 0;
};

/// `§fiber.attempt`.
Value attempt(const Values& arguments);

/// Runs a loop that builds a list. The loop that reads the list may be fused with it, and fault first.
std::function<Value(const Values&)> fusable(std::function<Value(const Values&)> loop);

const std::vector<Operation>& libraryOperations();

} // namespace differential
