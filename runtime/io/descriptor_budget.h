#pragma once

// Requests and child processes queue for descriptors, so that a region wider than `ulimit -n` still succeeds
// and leaves some for files.

#include "sigil/io/wait.h"

namespace sigil::io {

/// How many descriptors leases may hold together. The first call raises the soft limit towards the hard one.
int descriptorBudget();

class DescriptorLease : Pinned {
public:
  explicit DescriptorLease(int count) : count_(count) {}
  ~DescriptorLease();

  /// Waits for this lease's turn.
  Task<Unit> acquire();

private:
  static void grantQueued();

  int count_;
  bool held_ = false;
  bool queued_ = false;
  std::list<DescriptorLease*>::iterator place_;
  Waiters granted_;
};

} // namespace sigil::io
