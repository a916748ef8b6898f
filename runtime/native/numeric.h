// The parts of §numeric that can fault, so that the fault names the caller's line.
#pragma once

#include "sigil/core/core.h"

namespace sigil::numeric {

inline Int abs(Int value, Site site) { return value < 0 ? negate(value, site) : value; }
inline Bool divisible(Int divisor, Int value, Site site) { return remainder(value, divisor, site) == 0; }

inline Int mod(Int dividend, Int divisor, Site site) {
  const Int rest = remainder(dividend, divisor, site);
  return rest >= 0 ? rest : divisor > 0 ? rest + divisor : rest - divisor;
}

/// The quotient that goes with `mod`.
inline Int quotient(Int dividend, Int divisor, Site site) {
  const Int truncated = divide(dividend, divisor, site);
  return remainder(dividend, divisor, site) >= 0 ? truncated : divisor > 0 ? truncated - 1 : truncated + 1;
}

Int gcd(Int left, Int right);
Int lcm(Int left, Int right, Site site);
Int pow(Int base, Int exponent, Site site);
Bool isPrime(Int value);
List<Int> range(Int start, Int stop, Site site);

} // namespace sigil::numeric
