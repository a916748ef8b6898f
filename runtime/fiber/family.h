// Who descends from whom, and cancellation, which follows that.
#pragma once

#include "sigil/fiber/fiber.h"

namespace sigil::sched {

Extra& addExtra(Fiber& fiber);
inline Extra& extraOf(Fiber& fiber) { return fiber.extra ? *fiber.extra : addExtra(fiber); }

/// A number that is larger than that of any fiber so far.
inline std::uint64_t nextOrder() {
  static std::uint64_t last = 0;
  return ++last;
}

void inherit(const Extra& parent, Fiber& child);

/// Makes `child` the youngest descendant of `parent`, with its mark, clock and shield.
inline void adopt(Fiber& parent, Fiber& child) {
  const Extra& extra = extraOf(parent);
  child.family().insertAfter(parent.family());
  child.order = nextOrder();
  child.marked = parent.marked;
  if (extra.clock || extra.shield) {
    inherit(extra, child);
  }
}

inline bool hasDescendants(Fiber& fiber) { return fiber.extra && fiber.family().next != &fiber.extra->end.family(); }

/// Takes `fiber` out; its descendants stay with its ancestors.
inline void leaveFamily(Fiber& fiber) {
  fiber.family().unlink();
  if (fiber.extra) {
    fiber.extra->end.family().unlink();
  }
}

/// Moves `fiber` out from above its descendants, to be used again as a child of `parent`.
void disown(Fiber& parent, Fiber& fiber);

/// Calls `visit` on each fiber between `first` and `end`. It returns whether to go on into that fiber's descendants.
template <class Visit>
void forEachFiber(Node& first, Node& end, Visit visit) {
  for (FamilyLink* link = first.family().next; link != &end.family(); link = link->next) {
    auto& node = static_cast<Node&>(*link);
    if (node.role == Role::Marker) {
      continue;
    }
    auto& fiber = static_cast<Fiber&>(node);
    if (!visit(fiber) && fiber.extra) {
      link = &fiber.extra->end.family();
    }
  }
}

/// Marks fibers with their descendants, and when it goes out of scope wakes the parked ones in fork order.
class Cancellation {
public:
  Cancellation();
  Cancellation(const Cancellation&) = delete;
  Cancellation& operator=(const Cancellation&) = delete;
  ~Cancellation();

  void add(Fiber& fiber);

private:
  std::size_t firstParked_;
};

inline void cancelTree(Fiber& fiber) { Cancellation().add(fiber); }

/// Whether a running cleanup protects `target` from being cancelled by `canceller`.
bool shields(const Fiber& target, const Fiber& canceller);

void raiseShield(Fiber& cleanup);
/// Passes on the cancellations that the fibers started by `cleanup` were spared.
void dropShield(Fiber& cleanup, bool ownerMarked);

} // namespace sigil::sched
