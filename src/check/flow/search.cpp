#include "check/flow/search.h"

#include <algorithm>

namespace sigilc::check::flow {

llvm::ArrayRef<NodeId> Search::run(llvm::ArrayRef<const Source*> sources) {
  for (NodeId node : std::exchange(reached_, {})) {
    visits_[node] = {};
  }
  for (const Source* source : sources) {
    reach(source->node, {source, source->transforms, source->node});
  }
  for (; !pending_.empty(); pending_.pop_front()) {
    const NodeId node = pending_.front();
    for (const Edge& edge : graph_.getEdges(node)) {
      const Visit& visit = visits_[node];
      reach(edge.to, {visit.source, edge.passage ? visit.transforms | edge.passage->transforms : visit.transforms, node,
                      edge.passage});
    }
  }
  return reached_;
}

void Search::reach(NodeId node, Visit visit) {
  Visit& known = visits_[node];
  if (!known.source) {
    reached_.push_back(node);
  } else if (visit.transforms.contains(known.transforms)) {
    return;
  } else {
    visit.transforms &= known.transforms;
  }
  known = std::move(visit);
  pending_.push_back(node);
}

std::vector<const Passage*> Search::listPassages(NodeId node) const {
  std::vector<const Passage*> passages;
  // The count bounds the walk, since replacing a visit may have closed a cycle.
  for (size_t count = 0; visits_[node].previous != node && count < reached_.size(); ++count) {
    if (const Passage* passage = visits_[node].passage; passage && (passages.empty() || passages.back() != passage)) {
      passages.push_back(passage);
    }
    node = visits_[node].previous;
  }
  std::ranges::reverse(passages);
  return passages;
}

} // namespace sigilc::check::flow
