// What the scheduler knows of a fiber. Generated code does not include this.
#pragma once

#include "sigil/fiber/faults.h"
#include "sigil/fiber/handle.h"
#include "sigil/fiber/link.h"
#include "sigil/fiber/work.h"

#include <memory>

namespace sigil::sched {

class Group;
struct Catcher;

/// All fibers form one list in which each is followed by its descendants and then, if it ever had any, by a marker.
/// So a subtree is a range, and a fiber can leave in O(1) without its descendants being moved.
using FamilyLink = Link<struct FamilyTag>;
/// A fiber is in at most one queue: a channel's, another fiber's, or its run's list of finished ones.
using Queue = Link<struct QueueTag>;

enum class Role : unsigned char {
  Marker,  ///< Ends a range of the family.
  Proxy,   ///< Stands in one channel's queue for a fiber that selects.
  Forked,  ///< Counted, with its result stored behind it.
  Member,  ///< Belongs to its group.
  Slot,    ///< A member that runs one child of a region after another.
  Cleanup, ///< Runs a cleanup for its group's owner; cancellation from above stops here.
};

/// What happens when the fiber next gets a turn.
enum class Step : unsigned char {
  Proceed,     ///< It resumes, marked or not.
  Event,       ///< As Point; a timer or I/O has ended its wait.
  Point,       ///< It resumes, or unwinds if it is marked.
  Start,       ///< It starts, or ends if it is marked.
  Unwind,      ///< It unwinds with the pending ending.
  FollowOther, ///< The fiber that it awaited did not complete.
  FailClosed,  ///< Its channel was closed.
  Running,
  Completed,
  Abandoned, ///< It ended cancelled or failed.
};

/// Where the fiber is parked, which says how to wake it for a cancellation.
enum class Parked : unsigned char {
  No,
  InQueue, ///< On a channel or fiber.
  Outside, ///< `Fiber::slot` is the OutsideWait.
  Joining, ///< On its group, whose members wake it by ending.
};

struct NodeHeader : Shared {
  Role role = Role::Marker;
  Step step = Step::Start;
  Parked parked = Parked::No;
  bool marked : 1 = false;
  bool markDeferred : 1 = false;  ///< Cancelled from outside the cleanup that shields it.
  bool followsTarget : 1 = false; ///< Parked in `await`, not `tryAwait`.
};

struct Node : NodeHeader, FamilyLink, Queue {
  FamilyLink& family() { return *this; }
  Queue& queued() { return *this; }
};

/// Up while a cleanup runs. The fibers that the cleanup starts inherit it.
struct Shield {
  std::shared_ptr<Shield> outer;
  bool up = true;
};

/// The state that a fiber needs only once it has descendants, awaiters, handlers or a clock.
struct Extra : Pooled {
  Node end;
  Queue awaiters;
  Catcher* catcher = nullptr;
  std::shared_ptr<Int> clock;
  std::shared_ptr<Shield> shield;
};

/// A Site in half the room, since there may be millions of fibers. Sites are literals, so all lie near one another.
class ShortSite {
public:
  ShortSite(Site site = nullptr) : offset_(site != nullptr ? static_cast<std::int32_t>(address(site) - base()) : 0) {}
  operator Site() const { return offset_ != 0 ? __builtin_bit_cast(Site, base() + offset_) : nullptr; }

private:
  static std::intptr_t address(const void* place) { return reinterpret_cast<std::intptr_t>(place); }
  static std::intptr_t base() { return address(&activeFrame); }

  std::int32_t offset_;
};

struct Fiber : Node {
  explicit Fiber(Site forkSite, Role kind = Role::Member) : forkSite(forkSite) { role = kind; }

  /// Makes `work` what the fiber runs, with its result going to `result`.
  void assign(Work& work, void* result) {
    type = &work.type();
    closure = work.release();
    slot = result;
  }
  bool finished() const { return step >= Step::Completed; }

  union {
    Frame* top = nullptr; ///< The innermost frame, while it is not running.
    void* closure;        ///< Before it starts.
  };
  union {
    Group* group = nullptr;
    std::uint64_t runId; ///< Once a forked fiber has finished.
  };
  /// Before it starts, where its result goes; later, what it is parked with.
  void* slot = nullptr;
  ShortSite waitSite;
  ShortSite forkSite;
  const WorkType* type = nullptr;
  std::uint64_t order = 0;
  std::unique_ptr<Extra> extra;
};

inline Node& nodeOf(Queue* link) { return static_cast<Node&>(*link); }
inline Fiber& fiberOf(Queue* link) { return static_cast<Fiber&>(nodeOf(link)); }

/// Why frames are being left. Both flags are set when a cleanup failed during a cancellation: nothing catches that.
struct Ending {
  static Ending cancellation() { return {true, false, String(), nullptr}; }
  static Ending failure(String message) { return {false, true, std::move(message), nullptr}; }
  static Ending faulted(std::unique_ptr<Fault> fault) { return {false, true, String(), std::move(fault)}; }

  bool normal() const { return !cancelled && !failed; }

  /// Takes the failure of `other`, if it has one. The first failure wins, but a fault wins over any other failure.
  void mergeFailure(Ending& other) {
    if (other.failed && (!failed || (other.fault && !fault))) {
      failed = true;
      message = std::move(other.message);
      fault = std::move(other.fault);
    }
    other.fault.reset();
  }

  bool cancelled = false;
  bool failed = false;
  String message;
  std::unique_ptr<Fault> fault; ///< Set if the failure is a fault, which only `isolate` catches.
};

} // namespace sigil::sched
