#pragma once

#include "check/program.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SparseBitVector.h>

#include <map>

namespace sigilc::check {

/// By the labels' indices.
using LabelSet = llvm::SparseBitVector<>;

/// The labels that types carry, with those that they imply.
class LabelTable {
public:
  explicit LabelTable(const Program& program);

  /// Those of all the data in a value.
  LabelSet getHeldLabels(const Type* type);
  /// Adds labels to a set that has all that its own imply. A label that combines others applies wherever one does.
  void addWithImplied(llvm::ArrayRef<const Label*> labels, LabelSet& set) const;
  std::string spell(const LabelSet& set) const;

  /// A number for each distinct set. The empty set has 0.
  unsigned intern(const LabelSet& set);
  const LabelSet& getSet(unsigned id) const { return sets_[id]; }

private:
  llvm::ArrayRef<const Label*> labels_;
  std::vector<std::vector<const Label*>> combinedBy_;
  std::vector<LabelSet> byDeclaration_;
  llvm::DenseMap<const Type*, LabelSet> byType_;
  std::deque<LabelSet> sets_;
  std::map<std::vector<unsigned>, unsigned> ids_;
};

} // namespace sigilc::check
