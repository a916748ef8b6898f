// What the proofs of all declarations share.
#pragma once

#include "check/context.h"
#include "check/resources/affinity.h"
#include "check/type_search.h"

#include <set>

namespace sigilc::check {

/// All the handles in a parameter or constant, or in one of its fields.
struct HandlePath {
  /// The parameter's index, or the constant's.
  unsigned index;
  bool isConstant;
  std::vector<unsigned> fields;

  auto operator<=>(const HandlePath&) const = default;
};

/// What a function or constant does with protocol handles, beyond what its contract says. It is inferred.
struct HandleSummary {
  /// These must be in the initial state.
  std::set<HandlePath> required;
  /// Their states may change. They must not occur twice among the arguments.
  std::set<HandlePath> changed;
  /// Background work relies on their states, which must never change again.
  std::set<HandlePath> frozen;
  /// The result may hold these handles, or functions that rely on their states.
  std::set<HandlePath> returned;
  std::set<HandlePath> resultDependencies;
  bool returnsNewHandles = false;
  bool areNewHandlesInitial = true;
  bool isResultDistinct = true;

  bool operator==(const HandleSummary&) const = default;
};

/// `clause` may be null.
bool testsState(const Expr* clause);

class ProgramFacts {
public:
  ProgramFacts(Context& context, const Multiplicities& multiplicities);

  /// Whether each may lead to the other.
  bool shareCycle(const Function& left, const Function& right) const {
    return references_.getComponentIndex(left.index) == references_.getComponentIndex(right.index);
  }
  /// Whether equal arguments give equal results.
  bool isRepeatable(const FunctionExpr& name);
  /// Whether it may keep a function that it is given, and call it after it has returned.
  bool retainsCallbacks(const Function& function) const { return retainsCallbacks_[function.index]; }

  bool hasProtocols() const { return !handleTypes_.empty(); }
  /// Types are structural, so this also holds for a type that only has the same shape as one with a protocol.
  bool isHandle(const Type* type) const;
  bool mayHoldHandle(const Type* type) { return hasProtocols() && handleSearch_.holdsTarget(type); }
  /// Likewise, but the value itself does not count.
  bool mayContainHandle(const Type* type);

  /// Whether it names a declaration that leads to a contract about states.
  bool usesStates(const Expr& expr) const;
  /// By node: those that use states, and those whose results they may take handles from.
  std::vector<bool> markSummaryUsers();

  HandleSummary& getSummary(const Function& function) { return summaries_[references_.getNode(function)]; }
  HandleSummary& getSummary(const Constant& constant) { return summaries_[references_.getNode(constant)]; }

  const Multiplicities& multiplicities;

private:
  void findUnrepeatableValues(const Expr& root, bool isInValue);

  const Program& program_;
  TypeStore& types_;
  const ReferenceGraph& references_;
  std::vector<bool> dependsOnScheduler_;
  /// Some function value depends on the scheduler, so any that a call is given may.
  bool hasUnrepeatableValues_ = false;
  std::vector<bool> retainsCallbacks_;
  std::vector<bool> usesStates_;
  llvm::DenseSet<const Type*> handleTypes_;
  TypeSearch functionSearch_;
  TypeSearch handleSearch_;
  std::vector<HandleSummary> summaries_;
};

} // namespace sigilc::check
