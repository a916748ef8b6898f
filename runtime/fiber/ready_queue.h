#pragma once

#include "sigil/core/memory.h"

namespace sigil::sched {

struct Fiber;

/// The fibers that wait for a turn, oldest first. An array, because unlike a linked list it touches no fiber.
class ReadyQueue {
public:
  ReadyQueue() = default;
  ReadyQueue(const ReadyQueue&) = delete;
  ReadyQueue& operator=(const ReadyQueue&) = delete;
  ~ReadyQueue() { deallocate(places_, room() * sizeof(Fiber*)); }

  bool empty() const { return first_ == end_; }
  std::size_t size() const { return end_ - first_; }

  void add(Fiber& fiber) {
    *end_++ = &fiber;
    if (end_ == limit_) [[unlikely]] {
      makeRoom();
    }
  }

  Fiber& takeOldest() { return **first_++; }
  Fiber& takeNewest() { return **--end_; }

  /// Takes the fiber that is `distance` places from one end, in that many steps.
  Fiber& takeNearOldest(std::size_t distance);
  Fiber& takeNearNewest(std::size_t distance);
  /// Takes linear time.
  void makeNewestOldest();

private:
  static constexpr std::size_t firstRoom = 64;

  std::size_t room() const { return limit_ - places_; }
  void makeRoom();

  Fiber** places_ = static_cast<Fiber**>(allocate(firstRoom * sizeof(Fiber*)));
  Fiber** first_ = places_;
  Fiber** end_ = places_;
  Fiber** limit_ = places_ + firstRoom;
};

} // namespace sigil::sched
