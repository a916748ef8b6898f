#pragma once

#include "base/components.h"
#include "check/program.h"

namespace sigilc::check {

/// Which functions and constants name which. The nodes are the functions by index, and then the constants.
class ReferenceGraph {
public:
  explicit ReferenceGraph(const Program& program);

  size_t size() const { return references_.size(); }
  static unsigned getNode(const Function& function) { return function.index; }
  unsigned getNode(const Constant& constant) const { return program_.functions.size() + constant.index; }
  /// The node that `expr` names, if it is a function's or a constant's name.
  std::optional<unsigned> findNode(const Expr& expr) const;

  /// Null for a constant's node.
  const Function* getFunction(unsigned node) const;
  /// Null for a function's node.
  const Constant* getConstant(unsigned node) const;
  const Declaration& getDeclaration(unsigned node) const;
  /// A Function type; for a constant, without parameters.
  const Type* getSignatureType(unsigned node) const;
  const Expr& getBody(unsigned node) const;

  llvm::ArrayRef<unsigned> getReferences(unsigned node) const { return references_[node]; }
  std::vector<unsigned> listReferences(const Test& test) const;
  /// Each comes after all that it names.
  llvm::ArrayRef<Component> getComponents() const { return components_; }
  unsigned getComponentIndex(unsigned node) const { return componentIndices_[node]; }
  const Component& getComponent(unsigned node) const { return components_[componentIndices_[node]]; }

  /// By node: whether `isMarked` holds for it, or for a node that it names, directly or not.
  std::vector<bool> markReferrers(llvm::function_ref<bool(unsigned node)> isMarked) const;
  /// Likewise for the nodes whose body calls an extern for which `isMarked` holds.
  std::vector<bool> markExternCallers(llvm::function_ref<bool(const ExternMember&)> isMarked) const;

private:
  const Program& program_;
  Adjacency references_;
  std::vector<std::pair<unsigned, const ExternMember*>> externCalls_;
  std::vector<Component> components_;
  std::vector<unsigned> componentIndices_;
};

} // namespace sigilc::check
