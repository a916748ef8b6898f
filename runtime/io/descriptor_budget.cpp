#include "sigil/io/descriptor_budget.h"

#include <sys/resource.h>

#include <algorithm>

namespace sigil::io {
namespace {

/// Children inherit the limit, and some programs close every possible descriptor when they start.
constexpr rlim_t highestLimitWanted = 65536;

int leased = 0;

std::list<DescriptorLease*>& queue() {
  static auto* const leases = new std::list<DescriptorLease*>;
  return *leases;
}

bool fits(int count) { return leased == 0 || leased + count <= descriptorBudget(); }

} // namespace

int descriptorBudget() {
  static const int budget = [] {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{std::min(limit.rlim_max, highestLimitWanted), limit.rlim_max};
    if (raised.rlim_cur > limit.rlim_cur && ::setrlimit(RLIMIT_NOFILE, &raised) == 0) {
      limit = raised;
    }
    // The rest is for the loop, files, servers and idle connections.
    const auto usable = static_cast<int>(std::min<rlim_t>(limit.rlim_cur, 1 << 20));
    return std::max(2, (usable - 32) * 2 / 3);
  }();
  return budget;
}

Task<Unit> DescriptorLease::acquire() {
  co_await Checkpoint();
  if (queue().empty() && fits(count_)) {
    held_ = true;
    leased += count_;
  } else {
    queued_ = true;
    place_ = queue().insert(queue().end(), this);
    co_await granted_.wait();
  }
  co_return Unit{};
}

DescriptorLease::~DescriptorLease() {
  if (queued_) {
    queue().erase(place_);
  }
  leased -= held_ ? count_ : 0;
  grantQueued();
}

void DescriptorLease::grantQueued() {
  while (!queue().empty() && fits(queue().front()->count_)) {
    DescriptorLease& next = *queue().front();
    queue().pop_front();
    next.queued_ = false;
    next.held_ = true;
    leased += next.count_;
    next.granted_.wakeAll();
  }
}

} // namespace sigil::io
