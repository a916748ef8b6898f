#include "sigil/core/random.h"

#include "sigil/core/settings.h"

namespace sigil {

// Lemire, "Fast Random Integer Generation in an Interval". The standard distributions differ between libraries, and a
// seed should give the same run everywhere.
Int Random::between(Int low, Int high) {
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  if (span == 0)
    return static_cast<Int>(next());
  __uint128_t scaled = 0;
  do
    scaled = static_cast<__uint128_t>(next()) * span;
  while (static_cast<std::uint64_t>(scaled) < span && static_cast<std::uint64_t>(scaled) < -span % span);
  return static_cast<Int>(static_cast<std::uint64_t>(low) + static_cast<std::uint64_t>(scaled >> 64));
}

Random& programRandom() {
  static Random generator(settings().seed);
  return generator;
}

} // namespace sigil
