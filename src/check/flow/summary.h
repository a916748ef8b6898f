#pragma once

#include "check/flow/graph.h"

namespace sigilc::check::flow {

/// Where data goes in one function. Its nodes are indices into the positions of the function's type.
struct Summary {
  struct Link {
    unsigned from;
    unsigned to;
    TransformSet transforms{};
  };

  std::vector<Link> links;
  /// Data from within the function that reaches its caller.
  std::vector<Source> sources;
  /// Data from the caller that reaches a target.
  std::vector<Sink> sinks;
};

/// What an extern may do, judging by its type. With `followsDerivedData`, what it computes from data counts as that
/// data.
Summary summarizeExtern(TypeStore& types, const ExternMember& member, bool followsDerivedData);

/// One use of a declaration.
struct Reference {
  Range range;
  const Declaration* declaration;
  /// A Function type; for a constant, without parameters.
  const Type* type;
  llvm::ArrayRef<const Type*> typeArguments;
};

/// Adds a copy of the summary to `graph`, and gives the function's shape. `steps` owns the traces.
Shape* instantiate(const Summary& summary, const Reference& reference, Graph& graph, std::deque<Step>& steps);

} // namespace sigilc::check::flow
