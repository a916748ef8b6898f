// A graph of where data goes. A value has one node for each position in its type, so fields, items, and a function's
// parameters and result stay apart.
#pragma once

#include "check/flow/label_table.h"

#include <llvm/Support/Allocator.h>

namespace sigilc::check::flow {

using NodeId = unsigned;
/// What is followed: an interned set of labels, or the number of a `using`. 0 is nothing.
using Token = unsigned;
/// By the functions' indices.
using TransformSet = llvm::SparseBitVector<>;

/// The nodes of one value. It is cyclic for a recursive type, and null for Unit and Never.
struct Shape {
  enum class Kind : uint8_t {
    Data,      // parts: the fields, the items, or the payloads of all variants
    Shared,    // a channel or the like, whose parts are both read and written
    Function,  // parts: the parameters, the result, the message of a failure, the message of a fault
    Parameter, // a type parameter's value
    Collapsed, // a value of a very large type, in one node
  };

  Kind kind;
  NodeId node;
  llvm::MutableArrayRef<Shape*> parts;
};

Shape* getPart(Shape* whole, size_t index);
Shape* getPayload(Shape* sum, const Variant& variant, size_t index);

enum class Exit : uint8_t { Result, Failure, Fault };
inline constexpr size_t exitCount = 3;
Shape* getExit(Shape* function, Exit exit);

/// A position in a function's declared type. The same type always gives the same sequence of them.
struct Position {
  Shape* shape;
  std::optional<unsigned> typeParameter;
  Token token;
  bool isInput;
  bool isOutput;
};

/// A call on the way of some data, for error messages.
struct Step {
  Range range;
  /// Null at a crossing.
  const Declaration* callee;
  const Step* next;
};

/// Where data must not arrive unchecked: a boundary, or the value of a `using`.
struct Target {
  const Constant* boundary = nullptr; // null if the handle is not named directly
  Range handleRange{};
  Token resource = 0;
};

struct Source {
  NodeId node;
  Token token;
  Range range;
  TransformSet transforms{};
  /// The calls that returned the data, outermost first.
  const Step* trace = nullptr;
  /// The nodes below this number existed before the resource did.
  NodeId firstInnerNode = 0;
};

struct Sink {
  NodeId node;
  Target target;
  /// The calls that lead to the target, outermost first.
  const Step* trace;
  TransformSet transforms{};
  /// Its flows have been checked in a callee.
  Token checkedToken = 0;
};

/// What happens to data on an edge that stands for a call.
struct Passage {
  Range range;
  const Declaration* callee;
  TransformSet transforms;
};

struct Edge {
  NodeId to;
  const Passage* passage;
};

class Graph {
public:
  /// With `labels`, each position of a labelled type becomes a source.
  Graph(TypeStore& types, LabelTable* labels) : types_(types), labels_(labels) {}

  NodeId addNode(bool isShared = false);
  void addEdge(NodeId from, NodeId to, const Passage* passage = nullptr);
  const Passage* addPassage(Passage passage) { return &passages_.emplace_back(std::move(passage)); }

  Shape* makeShape(const Type* type, Range range);
  /// For a Function type, with `arguments` in place of its type parameters unless they are empty.
  Shape* makeSignature(const Type* type, Range range, llvm::ArrayRef<const Type*> arguments = {},
                       std::vector<Position>* positions = nullptr);

  /// The value `from` becomes the value `to`.
  void connect(Shape* from, Shape* to, const Passage* passage = nullptr);
  /// All the data in `from` goes to one node, or from one node to all the data in `to`.
  void gather(Shape* from, NodeId to);
  void scatter(NodeId from, Shape* to, const Passage* passage = nullptr);
  /// Visits the nodes of a value, but not those of the parameters and results of functions in it.
  static void forEachDataNode(Shape* shape, llvm::function_ref<void(NodeId)> visit);
  /// Call it after the last `connect`.
  void finish();

  size_t size() const { return nodes_.size(); }
  llvm::ArrayRef<Edge> getEdges(NodeId node) const { return nodes_[node].edges; }
  /// Whether the node is part of the content of a channel or the like.
  bool isShared(NodeId node) const { return nodes_[node].isShared; }

  std::vector<Source> sources;
  std::vector<Sink> sinks;

private:
  class ShapeBuilder;

  struct Node {
    llvm::SmallVector<Edge, 1> edges;
    bool isShared;
  };

  void connectToHub(Shape* root, NodeId hub, bool flowsIntoHub);

  TypeStore& types_;
  LabelTable* labels_;
  llvm::BumpPtrAllocator shapes_;
  std::vector<Node> nodes_;
  std::deque<Passage> passages_;
  std::vector<std::pair<NodeId, NodeId>> parameterEdges_;
  /// Recursion has passed a structured value for a type parameter, so data may also flow against those edges.
  bool hasStructuredParameter_ = false;
};

} // namespace sigilc::check::flow
