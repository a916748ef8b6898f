#pragma once

#include <vector>

namespace sigilc {

/// The successors of each node.
using Adjacency = std::vector<std::vector<unsigned>>;

struct Component {
  std::vector<unsigned> nodes; ///< In rising order.
  bool hasCycle;
};

/// The strongly connected components of a graph, each after all that it reaches.
std::vector<Component> findComponents(const Adjacency& graph);

} // namespace sigilc
