#include "sigil/fiber/ready_queue.h"

#include <algorithm>

namespace sigil::sched {

/// Slides the fibers to the front. At least as many places are then free, which pays for the next slide.
void ReadyQueue::makeRoom() {
  const std::size_t count = size();
  if (first_ != places_) {
    std::copy(first_, end_, places_);
  }
  if (const std::size_t old = room(); 2 * count > old) {
    places_ = static_cast<Fiber**>(reallocate(places_, old * sizeof(Fiber*), 2 * old * sizeof(Fiber*)));
    limit_ = places_ + 2 * old;
  }
  first_ = places_;
  end_ = places_ + count;
}

Fiber& ReadyQueue::takeNearOldest(std::size_t distance) {
  std::rotate(first_, first_ + distance, first_ + distance + 1);
  return takeOldest();
}

void ReadyQueue::makeNewestOldest() { std::rotate(first_, end_ - 1, end_); }

Fiber& ReadyQueue::takeNearNewest(std::size_t distance) {
  std::rotate(end_ - distance - 1, end_ - distance, end_);
  return takeNewest();
}

} // namespace sigil::sched
