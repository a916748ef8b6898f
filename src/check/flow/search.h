#pragma once

#include "check/flow/graph.h"

namespace sigilc::check::flow {

/// Finds the nodes that data reaches, each by a shortest path.
class Search {
public:
  struct Visit {
    const Source* source = nullptr;
    /// Those that lie on every path to the node.
    TransformSet transforms;
    NodeId previous = 0;
    const Passage* passage = nullptr;
  };

  explicit Search(const Graph& graph) : graph_(graph), visits_(graph.size()) {}

  /// Forgets the last search, and gives the nodes that are reached from `sources`.
  llvm::ArrayRef<NodeId> run(llvm::ArrayRef<const Source*> sources);
  const Visit& getVisit(NodeId node) const { return visits_[node]; }
  /// The calls on the path to a node, in order.
  std::vector<const Passage*> listPassages(NodeId node) const;

private:
  void reach(NodeId node, Visit visit);

  const Graph& graph_;
  std::vector<Visit> visits_;
  std::vector<NodeId> reached_;
  std::deque<NodeId> pending_;
};

} // namespace sigilc::check::flow
