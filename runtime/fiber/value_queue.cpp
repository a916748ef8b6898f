#include "sigil/fiber/value_queue.h"

#include <algorithm>

namespace sigil::sched {

void ValueQueue::grow() {
  const std::size_t room = std::max<std::size_t>(2 * room_, 2);
  void* bytes = bytes_ != nullptr ? reallocate(bytes_, byteCount(room_), byteCount(room)) : allocate(byteCount(room));
  bytes_ = static_cast<char*>(bytes);
  // The values that had wrapped round now follow the others.
  first_ = room_ > 0 ? first_ & (room_ - 1) : 0;
  std::copy_n(bytes_, first_ * valueSize_, bytes_ + room_ * valueSize_);
  room_ = room;
}

void ValueQueue::pushGrowing(const void* value) { relocate(append(), value, valueSize_); }

void ValueQueue::clear() {
  if (bytes_ == nullptr) {
    return;
  }
  for (std::size_t index = 0; index < count_; ++index) {
    type_.destroy(at(index));
  }
  deallocate(std::exchange(bytes_, nullptr), byteCount(room_));
  room_ = 0;
  count_ = 0;
}

} // namespace sigil::sched
