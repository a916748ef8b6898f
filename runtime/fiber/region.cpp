// The rules of concurrent regions. One fiber per slot runs one child after another.
#include "sigil/fiber/region.h"

#include "sigil/core/prefault.h"
#include "sigil/fiber/rate_window.h"
#include "sigil/fiber/region_watch.h"
#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/timers.h"
#include "sigil/world/hooks.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace sigil::sched {

struct Batch : Pooled {
  /// A `spawn` is a batch of one, whose function is its closure.
  explicit Batch(Work child) : size(1), start(startSingle), function(this), single(std::move(child)) {}

  Batch(detail::RawList list, void* function, const EachType& type)
      : size(list.end - list.begin), start(type.start), function(function), itemSize(type.item.size),
        items(slotsOf(list.buffer) + list.begin * itemSize), buffer(list.buffer), each(&type) {}

  ~Batch() {
    if (buffer != nullptr && --buffer->count == 0) {
      detail::destroyList(buffer, each->item);
    }
    if (each != nullptr && each->destroy != nullptr) {
      each->destroy(function);
    }
  }

  static char* slotsOf(detail::ListBuffer* buffer) {
    return buffer != nullptr ? reinterpret_cast<char*>(buffer + 1) : nullptr;
  }

  static Frame* startSingle(const void* batch, const void* /*item*/, void* result) {
    return static_cast<const Batch*>(batch)->single->start(result);
  }

  Int size;
  Frame* (*start)(const void* function, const void* item, void* result);
  void* function;
  std::size_t itemSize = 0;
  const char* items = nullptr;
  Batch* next = nullptr;
  detail::ListBuffer* buffer = nullptr;
  const EachType* each = nullptr;
  mutable std::optional<Work> single;
};

namespace {

enum class SlotState : unsigned char { Free, Waiting, Running };

struct Slot : Fiber {
  explicit Slot(Site site) : Fiber(site, Role::Slot) {}

  Int child = 0;
  SlotState state = SlotState::Free;
};

/// Where a child's work is.
struct Cursor {
  Batch* batch;
  Int offset;
};

/// Children that never suspend follow one another in one turn, but only so many before others get theirs.
constexpr Int maxChildrenPerTurn = 1024;
constexpr Int outcomesPerStep = 256;
static_assert(maxChildrenPerTurn % outcomesPerStep == 0, "`renew` stops at each step, and leaves the limit to `ended`");

} // namespace

class RegionRun final : public Group {
public:
  RegionRun(RegionPlan& plan, void* outcomeList)
      : Group(*current), plan_(plan), children_(plan.children_), next_{plan.first_, 0},
        outcomeList_(reserveOutcomes(outcomeList)), outcomes_(Batch::slotsOf(outcomeList_.buffer)),
        outcomeSize_(plan.outcomeType_.item.size), slotCount_(std::min(plan.width_, children_)),
        slots_(static_cast<Slot*>(allocate(slotCount_ * sizeof(Slot)))),
        watch_(watchRegion(plan.name_, children_, slotCount_)), judges_(plan.ask_ != nullptr || watch_) {
    if (plan.windowMs_ > 0) {
      window_.emplace(plan.width_, plan.windowMs_);
    }
    paced_ = window_ || plan.jitterMaxMs_ > 0;
    for (Slot& slot : slots()) {
      launch(*::new (&slot) Slot(plan.site_));
    }
  }
  RegionRun(const RegionRun&) = delete;
  RegionRun& operator=(const RegionRun&) = delete;

  ~RegionRun() {
    std::destroy_n(slots_, slotCount_);
    deallocate(slots_, slotCount_ * sizeof(Slot));
  }

  /// A slot takes the next child when it gets its turn, so children start in order under every policy.
  Frame* start(Fiber& member) override { return hasMore() ? admit(static_cast<Slot&>(member)) : nullptr; }

  void ended(Fiber& member, Ending& ending) override {
    auto& slot = static_cast<Slot&>(member);
    if (slot.state == SlotState::Running && ending.normal()) [[likely]] {
      settle(slot);
    } else if (!abandon(slot, ending)) {
      return;
    }
    for (countTurn(); hasMore() && !owner().marked; countTurn()) {
      if (hasDescendants(slot)) [[unlikely]] {
        disown(owner(), slot);
      }
      if (hogsTurn()) [[unlikely]] {
        wake(slot, Step::Start);
        return;
      }
      if (Frame* frame = admit(slot)) {
        activeFrame = frame;
        return;
      }
      settle(slot);
    }
    retire(slot);
  }

  bool renew(Fiber& member) override {
    auto& slot = static_cast<Slot&>(member);
    if (claimed_ >= routineUntil_ || slot.extra || owner().marked || turnsUntilPoll == 1 || hasTicked()) [[unlikely]] {
      return false;
    }
    --turnsUntilPoll;
    ++admitted_;
    activeFrame = callChild(slot, takeChild(slot));
    return true;
  }

  std::optional<RegionChild> regionChild(const Fiber& member) const override {
    return RegionChild{plan_.name_, static_cast<const Slot&>(member).child};
  }

  RateWindow* getRateWindow() override { return window_ ? &*window_ : nullptr; }

  /// Outcomes start as Aborted. They are added a few at a time, so that each is still cached when it is overwritten.
  [[gnu::noinline]] void addOutcomes(Int most) {
    const Int count = std::min(most, children_ - outcomeCount_);
    plan_.outcomeType_.constructAborted(outcomes_ + outcomeCount_ * outcomeSize_, count);
    outcomeCount_ += count;
    outcomeList_.buffer->end = outcomeList_.end = static_cast<std::uint32_t>(outcomeCount_);
  }

private:
  /// Makes room for every outcome in the empty List at `place`, so that none ever moves.
  detail::RawList& reserveOutcomes(void* place) const {
    auto& list = *static_cast<detail::RawList*>(place);
    list = detail::makeRoomAtBack(list, children_, plan_.outcomeType_.item, false);
    // Replaces the list's own request, which expects a quick writer.
    prepareToFill(list.buffer, children_ * plan_.outcomeType_.item.size, Writer::Slow);
    return list;
  }

  std::span<Slot> slots() const { return {slots_, static_cast<std::size_t>(slotCount_)}; }
  Int indexOf(const Slot& slot) const { return &slot - slots_; }
  void* outcomeOf(const Slot& slot) const { return outcomes_ + slot.child * outcomeSize_; }

  bool hasMore() const { return !stopped_ && admitted_ < children_; }

  /// Gives the first frame of the slot's next child, or null if that has returned already.
  [[gnu::always_inline]] Frame* admit(Slot& slot) {
    ++admitted_;
    if (paced_) [[unlikely]] {
      return startPaced(slot);
    }
    return startChild(slot, claimChild(slot));
  }

  /// For a slot that has no result. Returns whether it may go on.
  [[gnu::noinline]] bool abandon(Slot& slot, Ending& ending) {
    if (std::exchange(slot.state, SlotState::Free) == SlotState::Running) {
      // It may have stored a result before a cleanup went wrong.
      detail::destroyItemsOf(plan_.outcomeType_.item, outcomeOf(slot), 1);
      plan_.outcomeType_.constructAborted(outcomeOf(slot), 1);
    }
    slot.marked = false;
    if (watch_) {
      watch_->end(indexOf(slot), ending.failed ? ChildEnd::Raised : ChildEnd::Aborted);
    }
    if (ending.failed) {
      stopped_ = true;
      routineUntil_ = 0;
      retire(slot);
      fail(ending);
    }
    return !ending.failed;
  }

  bool hogsTurn() {
    return admitted_ % maxChildrenPerTurn == 0 && std::exchange(lastCheckedTurn_, run().turns()) == run().turns();
  }

  Cursor claimChild(Slot& slot) {
    while (next_.offset == next_.batch->size) {
      next_ = {next_.batch->next, 0};
    }
    if (claimed_ == outcomeCount_) {
      addOutcomes(outcomesPerStep);
    }
    if (!paced_ && !judges_) {
      routineUntil_ = std::min(outcomeCount_, claimed_ + next_.batch->size - next_.offset);
    }
    return takeChild(slot);
  }

  Cursor takeChild(Slot& slot) {
    const Cursor work{next_.batch, next_.offset++};
    slot.child = claimed_++;
    slot.order = nextOrder();
    return work;
  }

  Frame* startChild(Slot& slot, Cursor work) {
    slot.state = SlotState::Running;
    if (watch_) [[unlikely]] {
      watch_->start(indexOf(slot), slot.child);
    }
    return callChild(slot, work);
  }

  Frame* callChild(const Slot& slot, Cursor work) {
    const Batch& batch = *work.batch;
    return batch.start(batch.function, batch.items + work.offset * batch.itemSize, outcomeOf(slot));
  }

  /// Jitter comes on top of the wait for the window.
  [[gnu::noinline]] Frame* startPaced(Slot& slot) {
    const Moment arrival = now();
    const Moment due = later(window_ ? std::max(arrival, window_->estimateNextStart()) : arrival, drawJitter());
    // Jitter may change the order. Without it, the child is chosen when the wait is over.
    const std::optional<Cursor> work = jitterVaries() ? std::optional(claimChild(slot)) : std::nullopt;
    return due <= arrival && (!window_ || window_->tryStart()) ? startNow(slot, work) : startAt(slot, due, work).frame;
  }

  bool jitterVaries() const { return plan_.jitterMinMs_ < plan_.jitterMaxMs_; }

  Int drawJitter() const {
    if (!jitterVaries()) {
      return plan_.jitterMinMs_;
    }
    return world::hooks.draw != nullptr ? world::hooks.draw(plan_.jitterMinMs_, plan_.jitterMaxMs_, plan_.site_)
                                        : drawBetween(plan_.jitterMinMs_, plan_.jitterMaxMs_);
  }

  Routine startAt(Slot& slot, Moment due, std::optional<Cursor> work) {
    slot.state = SlotState::Waiting;
    if (watch_) {
      watch_->wait(indexOf(slot));
    }
    if (window_) {
      co_await Enter{window_->waitForStart(due).frame};
    } else {
      co_await sleepUntil(due);
    }
    co_await Enter{startNow(slot, work)};
  }

  Frame* startNow(Slot& slot, std::optional<Cursor> work) { return startChild(slot, work ? *work : claimChild(slot)); }

  /// For a child that has returned, and so has written its outcome.
  void settle(Slot& slot) {
    slot.state = SlotState::Free;
    if (judges_) {
      judge(slot);
    }
  }

  [[gnu::noinline]] void judge(const Slot& slot) {
    const void* error = plan_.outcomeType_.errorOf(outcomeOf(slot));
    if (watch_) {
      watch_->end(indexOf(slot), error == nullptr ? ChildEnd::Success : ChildEnd::Failure);
    }
    if (error != nullptr && !stopped_ && plan_.ask_ != nullptr && plan_.ask_(&plan_.stopOn_, error)) {
      stop();
    }
  }

  void stop() {
    stopped_ = true;
    Cancellation cancellation;
    for (Slot& slot : slots()) {
      if (slot.state == SlotState::Waiting) {
        cancellation.add(slot);
      }
    }
  }

  RegionPlan& plan_;
  Int children_;
  Cursor next_;
  Int admitted_ = 0; ///< Children that have been given a slot, and so may be waiting.
  Int claimed_ = 0;
  Int routineUntil_ = 0; ///< The children before this one need no pacing, judging, new batch or new outcomes.
  detail::RawList& outcomeList_;
  char* outcomes_;
  std::size_t outcomeSize_;
  Int outcomeCount_ = 0;
  Int slotCount_;
  Slot* slots_;
  std::uint64_t lastCheckedTurn_ = 0;
  std::optional<RateWindow> window_;
  std::unique_ptr<RegionWatch> watch_;
  bool judges_;
  bool paced_ = false;
  bool stopped_ = false;
};

RegionPlan::RegionPlan(const char* name, Int width, Site site, const OutcomeType& outcomeType)
    : name_(name), site_(site), outcomeType_(outcomeType), width_(std::max<Int>(width, 1)) {}

RegionPlan::~RegionPlan() {
  while (first_ != nullptr) {
    delete std::exchange(first_, first_->next);
  }
}

void RegionPlan::windowMs(const Option<Int>& span) {
  windowMs_ = span.is<Some<Int>>() ? std::max<Int>(span.as<Some<Int>>()._0, 0) : 0;
}

void RegionPlan::setJitter(Int min, Int max) {
  jitterMinMs_ = std::max<Int>(min, 0);
  jitterMaxMs_ = std::max(max, jitterMinMs_);
}

void RegionPlan::add(Batch* batch) {
  (last_ != nullptr ? last_->next : first_) = batch;
  last_ = batch;
  children_ += batch->size;
}

void RegionPlan::add(Work child) { add(new Batch(std::move(child))); }

void RegionPlan::add(const void* items, void* function, const EachType& type) {
  detail::RawList list{};
  std::memcpy(&list, items, sizeof list);
  add(new Batch(list, function, type));
}

void RegionPlan::setStopOn(void* function, Ask ask) {
  stopOn_ = std::move(*static_cast<Fn<Unit()>*>(function));
  ask_ = ask;
}

Routine RegionPlan::execute() {
  if (children_ == 0) {
    co_return;
  }
  RegionRun region(*this, activeFrame->result);
  co_await region.join(site_);
  co_await region.conclude();
  region.addOutcomes(children_);
}

} // namespace sigil::sched
