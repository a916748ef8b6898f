#pragma once

#include "sigil/fiber/work.h"

namespace sigil::sched {

/// Moves a value onto an empty one, leaving at `from` bytes that must not be destroyed.
/// Values are a few words, for which a call of memcpy costs more than the copying.
[[gnu::always_inline]] inline void relocate(void* to, const void* from, std::size_t size) {
  if (size == sizeof(Int)) [[likely]] {
    __builtin_memcpy(to, from, sizeof(Int));
    return;
  }
  auto* const target = static_cast<char*>(to);
  const auto* const source = static_cast<const char*>(from);
  for (; size % sizeof(Int) != 0; --size) {
    target[size - 1] = source[size - 1];
  }
  for (; size != 0; size -= sizeof(Int)) {
    __builtin_memcpy(target + size - sizeof(Int), source + size - sizeof(Int), sizeof(Int));
  }
}

/// A ring of erased values that grows as needed.
class ValueQueue {
public:
  explicit ValueQueue(const ValueType& type) : type_(type), valueSize_(type.size) {}
  ValueQueue(const ValueQueue&) = delete;
  ValueQueue& operator=(const ValueQueue&) = delete;
  ~ValueQueue() { clear(); }

  std::size_t size() const { return count_; }
  std::size_t valueSize() const { return valueSize_; }

  /// Adds a place, in which the caller must put a value.
  void* append() {
    if (count_ == room_) [[unlikely]] {
      grow();
    }
    return at(count_++);
  }

  [[gnu::always_inline]] void push(const void* value) {
    if (count_ == room_) [[unlikely]] {
      pushGrowing(value);
    } else {
      pushInRoom(value);
    }
  }
  [[gnu::always_inline]] void pushInRoom(const void* value) { relocate(at(count_++), value, valueSize_); }

  [[gnu::always_inline]] void pop(void* value) {
    const void* oldest = at(0);
    ++first_;
    --count_;
    relocate(value, oldest, valueSize_);
  }

  void clear();

private:
  char* at(std::size_t index) const { return bytes_ + ((first_ + index) & (room_ - 1)) * valueSize_; }
  std::size_t byteCount(std::size_t values) const { return values * valueSize_ + 1; }
  void grow();
  void pushGrowing(const void* value);

  const ValueType& type_;
  std::size_t valueSize_;
  char* bytes_ = nullptr;
  std::size_t room_ = 0; ///< 0 or a power of two.
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

} // namespace sigil::sched
