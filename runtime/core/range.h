// The numbers of `§numeric.range`, for a loop that needs no list of them.
#pragma once

#include "sigil/core/basics.h"

namespace sigil {

/// From `first` to `last`, both included. It is its own iterator.
class Range {
public:
  Range(Int first, Int last) : next_(first), end_(next_) {
    // No loop lasts for more numbers than an Int can count.
    const std::uint64_t span = static_cast<std::uint64_t>(last) - next_;
    if (first <= last)
      end_ += span < INT64_MAX ? span + 1 : INT64_MAX;
  }

  Int size() const { return static_cast<Int>(end_ - next_); }
  Range begin() const { return *this; }
  Range end() const { return *this; }
  Int operator*() const { return static_cast<Int>(next_); }
  void operator++() { ++next_; }
  bool operator!=(const Range& whole) const { return next_ != whole.end_; }

private:
  std::uint64_t next_;
  std::uint64_t end_;
};

} // namespace sigil
