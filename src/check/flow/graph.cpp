#include "check/flow/graph.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::check::flow {
namespace {

/// Visits each part with whether data flows with the whole, and again if it also flows against it.
void forEachDirection(const Shape& whole, llvm::function_ref<void(size_t index, bool isForward)> visit) {
  const size_t parameterCount = whole.kind == Shape::Kind::Function ? whole.parts.size() - exitCount : 0;
  for (size_t index = 0; index < whole.parts.size(); ++index) {
    visit(index, index >= parameterCount);
    if (whole.kind == Shape::Kind::Shared) {
      visit(index, false);
    }
  }
}

bool isScalar(const Shape& shape) { return shape.kind == Shape::Kind::Data && shape.parts.empty(); }

} // namespace

NodeId Graph::addNode(bool isShared) {
  nodes_.push_back({{}, isShared});
  return nodes_.size() - 1;
}

void Graph::addEdge(NodeId from, NodeId to, const Passage* passage) { nodes_[from].edges.push_back({to, passage}); }

void Graph::connect(Shape* from, Shape* to, const Passage* passage) {
  if (!from || !to) {
    return;
  }
  if (isScalar(*from) && isScalar(*to)) {
    return addEdge(from->node, to->node, passage);
  }
  llvm::SmallDenseSet<std::pair<Shape*, Shape*>, 8> visited;
  for (llvm::SmallVector<std::tuple<Shape*, Shape*, const Passage*>> pending{{from, to, passage}}; !pending.empty();) {
    const auto [source, target, via] = pending.pop_back_val();
    if (!source || !target || source == target || !visited.insert({source, target}).second) {
      continue;
    }
    if (source->kind != target->kind || source->parts.size() != target->parts.size() ||
        source->kind == Shape::Kind::Collapsed) {
      const NodeId hub = addNode();
      connectToHub(source, hub, true);
      connectToHub(target, hub, false);
      continue;
    }
    addEdge(source->node, target->node, via);
    if (source->kind == Shape::Kind::Parameter) {
      parameterEdges_.emplace_back(source->node, target->node);
    }
    forEachDirection(*source, [&](size_t index, bool isForward) {
      pending.push_back(isForward ? std::tuple(source->parts[index], target->parts[index], via)
                                  : std::tuple(target->parts[index], source->parts[index], nullptr));
    });
  }
}

void Graph::connectToHub(Shape* root, NodeId hub, bool flowsIntoHub) {
  llvm::SmallDenseSet<std::pair<Shape*, unsigned>, 8> visited;
  for (llvm::SmallVector<std::pair<Shape*, bool>> pending{{root, flowsIntoHub}}; !pending.empty();) {
    const auto [shape, isInward] = pending.pop_back_val();
    if (!shape || !visited.insert({shape, isInward}).second) {
      continue;
    }
    isInward ? addEdge(shape->node, hub) : addEdge(hub, shape->node);
    if (shape->kind == Shape::Kind::Collapsed || shape->kind == Shape::Kind::Parameter) {
      hasStructuredParameter_ |= shape->kind == Shape::Kind::Parameter;
      pending.emplace_back(shape, !isInward);
    }
    forEachDirection(*shape, [&](size_t index, bool isForward) {
      pending.emplace_back(shape->parts[index], isForward == isInward);
    });
  }
}

void Graph::forEachDataNode(Shape* shape, llvm::function_ref<void(NodeId)> visit) {
  if (shape && shape->parts.empty()) {
    return visit(shape->node);
  }
  llvm::SmallDenseSet<Shape*, 8> visited;
  for (llvm::SmallVector<Shape*> pending{shape}; !pending.empty();) {
    if (Shape* next = pending.pop_back_val(); next && visited.insert(next).second) {
      visit(next->node);
      if (next->kind != Shape::Kind::Function) {
        llvm::append_range(pending, next->parts);
      }
    }
  }
}

void Graph::gather(Shape* from, NodeId to) {
  forEachDataNode(from, [&](NodeId node) { addEdge(node, to); });
}

void Graph::scatter(NodeId from, Shape* to, const Passage* passage) {
  forEachDataNode(to, [&](NodeId node) { addEdge(from, node, passage); });
}

void Graph::finish() {
  if (hasStructuredParameter_) {
    for (auto [from, to] : parameterEdges_) {
      addEdge(to, from);
    }
  }
}

} // namespace sigilc::check::flow
