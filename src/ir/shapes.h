// What is known of a value that holds functions. A shape is a Closure, or the Construct of a record, tuple or wrapper
// with such a Closure among its fields. Its other operands are atoms; those that are not literals are its leaves.
#pragma once

#include "ir/ir.h"

#include <llvm/ADT/FoldingSet.h>

namespace sigilc::ir {

bool isShape(const Expr& expr);
/// Whether a value of the type may have a shape.
bool holdsFunction(const Type& type);
void collectLeaves(const Expr& shape, std::vector<Expr>& leaves);
/// Describes all of a shape but its leaves.
void describeShape(const Expr& part, llvm::FoldingSetNodeID& id);
const Function& firstCodeIn(const Expr& shape);
/// Replaces a parameter with a variable that holds the shape, whose leaves become the last parameters.
void bindToShape(Function& copy, std::size_t index, const Expr& shape);

} // namespace sigilc::ir
