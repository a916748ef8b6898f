#pragma once

#include "sigil/core/core.h"

namespace sigil::sched {

struct Shared {
  std::uint32_t references = 1;
};

/// A counted reference to an object of the scheduler. Equality is identity.
template <void (*Destroy)(Shared*)>
class Handle {
public:
  Handle() = default;
  /// Takes over one reference.
  explicit Handle(Shared* object) : object_(object) {}
  Handle(const Handle& other) : object_(other.object_) {
    if (object_ != nullptr) {
      ++object_->references;
    }
  }
  Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() {
    if (object_ != nullptr && --object_->references == 0) {
      Destroy(object_);
    }
  }

  Shared* get() const { return object_; }

  friend bool operator==(const Handle& left, const Handle& right) { return left.object_ == right.object_; }
  friend Hash hashOf(const Handle& handle) { return sigil::hashOf(reinterpret_cast<Int>(handle.object_)); }

private:
  Shared* object_ = nullptr;
};

} // namespace sigil::sched
