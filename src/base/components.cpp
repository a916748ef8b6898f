#include "base/components.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/STLExtras.h>

namespace {

struct Node {
  std::vector<const Node*> successors;
};

} // namespace

template <>
struct llvm::GraphTraits<const Node*> {
  using NodeRef = const Node*;
  using ChildIteratorType = std::vector<const Node*>::const_iterator;

  static NodeRef getEntryNode(NodeRef root) { return root; }
  static ChildIteratorType child_begin(NodeRef node) { return node->successors.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->successors.end(); }
};

namespace sigilc {

std::vector<Component> findComponents(const Adjacency& graph) {
  std::vector<Node> nodes(graph.size());
  Node root;
  for (size_t index = 0; index < graph.size(); ++index) {
    root.successors.push_back(&nodes[index]);
    for (unsigned successor : graph[index]) {
      nodes[index].successors.push_back(&nodes[successor]);
    }
  }
  std::vector<Component> components;
  for (auto found = llvm::scc_begin<const Node*>(&root); found->front() != &root; ++found) {
    Component& component = components.emplace_back(Component{{}, found.hasCycle()});
    for (const Node* node : *found) {
      component.nodes.push_back(node - nodes.data());
    }
    llvm::sort(component.nodes);
  }
  return components;
}

} // namespace sigilc
