#include "check/reference_graph.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::check {

ReferenceGraph::ReferenceGraph(const Program& program)
    : program_(program), references_(program.functions.size() + program.constants.size()), componentIndices_(size()) {
  for (unsigned node = 0; node < size(); ++node) {
    forEachExpr(getBody(node), [&](const Expr& expr) {
      if (const std::optional<unsigned> named = findNode(expr)) {
        references_[node].push_back(*named);
      } else if (const auto* name = llvm::dyn_cast<ExternExpr>(&expr)) {
        externCalls_.emplace_back(node, name->member);
      }
    });
  }
  components_ = findComponents(references_);
  for (auto [index, component] : llvm::enumerate(components_)) {
    for (unsigned node : component.nodes) {
      componentIndices_[node] = index;
    }
  }
}

std::optional<unsigned> ReferenceGraph::findNode(const Expr& expr) const {
  if (const auto* name = llvm::dyn_cast<FunctionExpr>(&expr)) {
    return getNode(*name->function);
  }
  const auto* name = llvm::dyn_cast<ConstantExpr>(&expr);
  return name ? std::optional(getNode(*name->constant)) : std::nullopt;
}

const Function* ReferenceGraph::getFunction(unsigned node) const {
  return node < program_.functions.size() ? program_.functions[node] : nullptr;
}

const Constant* ReferenceGraph::getConstant(unsigned node) const {
  return node < program_.functions.size() ? nullptr : program_.constants[node - program_.functions.size()];
}

const Declaration& ReferenceGraph::getDeclaration(unsigned node) const {
  if (const Function* function = getFunction(node)) {
    return *function;
  }
  return *getConstant(node);
}

const Type* ReferenceGraph::getSignatureType(unsigned node) const {
  const Function* function = getFunction(node);
  return function ? function->type : program_.types.function({}, {}, getConstant(node)->type);
}

std::vector<unsigned> ReferenceGraph::listReferences(const Test& test) const {
  std::vector<unsigned> nodes;
  const auto addNode = [&](const Expr& expr) { llvm::append_range(nodes, findNode(expr)); };
  for (const Binding& entry : test.world) {
    forEachExpr(*entry.value, addNode);
  }
  forEachExpr(*test.body, addNode);
  return nodes;
}

const Expr& ReferenceGraph::getBody(unsigned node) const {
  const Function* function = getFunction(node);
  return function ? *function->body : *getConstant(node)->value;
}

std::vector<bool> ReferenceGraph::markReferrers(llvm::function_ref<bool(unsigned)> isMarked) const {
  std::vector<bool> marks(size());
  for (const Component& component : components_) {
    const bool mark = llvm::any_of(component.nodes, [&](unsigned node) {
      return isMarked(node) || llvm::any_of(references_[node], [&](unsigned named) { return marks[named]; });
    });
    for (unsigned node : component.nodes) {
      marks[node] = mark;
    }
  }
  return marks;
}

std::vector<bool> ReferenceGraph::markExternCallers(llvm::function_ref<bool(const ExternMember&)> isMarked) const {
  std::vector<bool> isCaller(size());
  for (auto [node, member] : externCalls_) {
    isCaller[node] = isCaller[node] || isMarked(*member);
  }
  return markReferrers([&](unsigned node) { return isCaller[node]; });
}

} // namespace sigilc::check
