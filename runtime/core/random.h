// Repeatable pseudo-random numbers (SplitMix64). Not for secrets.
#pragma once

#include "sigil/core/basics.h"

namespace sigil {

class Random {
public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  /// Uniform from `low` to `high` inclusive, with low <= high.
  Int between(Int low, Int high);

private:
  std::uint64_t state_;
};

/// The generator behind §random, seeded from the settings.
Random& programRandom();

} // namespace sigil
