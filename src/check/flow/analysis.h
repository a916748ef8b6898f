// Follows data through the whole program. Each function gets a summary, callees first, and each use copies it.
#pragma once

#include "check/context.h"
#include "check/flow/graph.h"

namespace sigilc::check::flow {

/// Data that reaches a target.
struct Arrival {
  /// Where the data enters the function in which both ends are known.
  Range range;
  Token token;
  /// Those that lie on every path.
  TransformSet transforms;
  Target target;
  /// If a resource is followed.
  const UsingExpr* scope;
};

/// Gives the error that it has reported, if any. The path is then added to it.
using ArrivalHandler = llvm::function_ref<Diagnostic*(const Arrival&)>;

/// Finds the labelled data that reaches a boundary.
void followLabels(Context& context, LabelTable& labels, ArrivalHandler handler);
/// Finds the resources that reach the value of their `using`, or a channel from outside it.
void followResources(Context& context, ArrivalHandler handler);

} // namespace sigilc::check::flow
