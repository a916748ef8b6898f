#include "check/flow/summary.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::check::flow {
namespace {

class ExternSummarizer {
public:
  ExternSummarizer(TypeStore& types, const ExternMember& member, bool followsDerivedData)
      : member_(member), followsDerivedData_(followsDerivedData), graph_(types, nullptr),
        signature_(graph_.makeSignature(member.type, member.range, {}, &positions_)) {}

  Summary summarize() const {
    Summary summary;
    for (auto [from, input] : llvm::enumerate(positions_)) {
      for (auto [to, output] :
           llvm::enumerate(input.isInput ? llvm::ArrayRef(positions_) : llvm::ArrayRef<Position>())) {
        if (output.isOutput && from != to && mayFlow(input, output)) {
          summary.links.push_back({static_cast<unsigned>(from), static_cast<unsigned>(to)});
        }
      }
    }
    return summary;
  }

private:
  bool mayFlow(const Position& input, const Position& output) const {
    if (input.typeParameter && output.typeParameter) {
      return input.typeParameter == output.typeParameter;
    }
    // §featureFlags stores values of any type in one opaque type.
    if (isErased(input.typeParameter ? output : input) && (input.typeParameter || output.typeParameter)) {
      return true;
    }
    // The runtime only moves the values of a type parameter, while a bridge may look into them.
    if (output.typeParameter || (input.typeParameter && member_.kind == ExternKind::Native)) {
      return false;
    }
    if (!followsDerivedData_) {
      // A fiber, task or source keeps the functions that it was given.
      return input.shape->kind == Shape::Kind::Function && output.shape != signature_ &&
             output.shape->kind != Shape::Kind::Data;
    }
    if (output.shape == getExit(signature_, Exit::Fault)) {
      return member_.faults || isFaultOfCallback(input);
    }
    if (isFaultOfCallback(input)) {
      return member_.provider == "isolate";
    }
    const EffectRow row = member_.type->row;
    return output.shape != getExit(signature_, Exit::Failure) || row.has(Effect::Fail) || row.variables != 0;
  }

  static bool isErased(const Position& position) {
    return position.shape->kind == Shape::Kind::Shared && position.shape->parts.empty();
  }

  bool isFaultOfCallback(const Position& input) const {
    return llvm::any_of(positions_, [&](const Position& other) {
      return other.shape->kind == Shape::Kind::Function && getExit(other.shape, Exit::Fault) == input.shape;
    });
  }

  const ExternMember& member_;
  bool followsDerivedData_;
  Graph graph_;
  std::vector<Position> positions_;
  Shape* signature_;
};

} // namespace

Summary summarizeExtern(TypeStore& types, const ExternMember& member, bool followsDerivedData) {
  return ExternSummarizer(types, member, followsDerivedData).summarize();
}

Shape* instantiate(const Summary& summary, const Reference& reference, Graph& graph, std::deque<Step>& steps) {
  const NodeId firstNode = graph.size();
  std::vector<Position> positions;
  Shape* signature = graph.makeSignature(reference.type, reference.range, reference.typeArguments, &positions);
  // The position of a type parameter stands for all the nodes of its argument.
  const auto getNode = [&](unsigned index, bool isRead) {
    const Position& position = positions[index];
    if (!position.typeParameter) {
      return position.shape->node;
    }
    const NodeId hub = graph.addNode();
    isRead ? graph.gather(position.shape, hub) : graph.scatter(hub, position.shape);
    return hub;
  };
  const Passage* plain = graph.addPassage({reference.range, reference.declaration, {}});
  for (const Summary::Link& link : summary.links) {
    const Passage* passage =
        link.transforms.empty() ? plain : graph.addPassage({reference.range, reference.declaration, link.transforms});
    if (const Position& from = positions[link.from];
        from.typeParameter && from.typeParameter == positions[link.to].typeParameter) {
      graph.connect(from.shape, positions[link.to].shape, passage);
    } else {
      const NodeId source = getNode(link.from, true);
      graph.addEdge(source, getNode(link.to, false), passage);
    }
  }
  for (Source source : summary.sources) {
    source.node = getNode(source.node, false);
    source.trace =
        &steps.emplace_back(std::exchange(source.range, reference.range), reference.declaration, source.trace);
    source.firstInnerNode = firstNode;
    graph.sources.push_back(std::move(source));
  }
  for (Sink sink : summary.sinks) {
    sink.node = getNode(sink.node, true);
    sink.trace = &steps.emplace_back(reference.range, reference.declaration, sink.trace);
    graph.sinks.push_back(std::move(sink));
  }
  return signature;
}

} // namespace sigilc::check::flow
