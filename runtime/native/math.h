// §float, with JavaScript's answers at the edges.
#pragma once

#include "sigil/core/core.h"

namespace sigil::math {

inline Float abs(Float x) { return __builtin_fabs(x); }
inline Float cos(Float x) { return __builtin_cos(x); }
inline Float exp(Float x) { return __builtin_exp(x); }
inline Float log(Float x) { return __builtin_log(x); }
inline Float sin(Float x) { return __builtin_sin(x); }
inline Float sqrt(Float x) { return __builtin_sqrt(x); }
inline Float tan(Float x) { return __builtin_tan(x); }
inline Bool isFinite(Float x) { return __builtin_isfinite(x) != 0; }
inline Bool isNaN(Float x) { return __builtin_isnan(x) != 0; }
inline Float toFloat(Int x) { return static_cast<Float>(x); }

inline Float max(Float a, Float b) { return a > b || isNaN(a) || (a == b && __builtin_signbit(b) != 0) ? a : b; }
inline Float min(Float a, Float b) { return -max(-a, -b); }

inline Int compare(Float a, Float b) {
  return a < b ? -1 : a > b ? 1 : static_cast<Int>(isNaN(a)) - static_cast<Int>(isNaN(b));
}

inline Float pow(Float base, Float exponent) {
  return abs(base) == 1 && !isFinite(exponent) ? __builtin_nan("") : __builtin_pow(base, exponent);
}

[[noreturn, gnu::cold]] void notAnInt(Float x, Site site);

inline Int toInt(Float x, Site site) {
  if (x >= -0x1p63 && x < 0x1p63)
    return static_cast<Int>(x);
  notAnInt(x, site);
}

inline Int floor(Float x, Site site) {
  const Int truncated = toInt(x, site);
  return toFloat(truncated) > x ? truncated - 1 : truncated;
}

inline Int ceil(Float x, Site site) {
  const Int truncated = toInt(x, site);
  return toFloat(truncated) < x ? truncated + 1 : truncated;
}

inline Int round(Float x, Site site) {
  const Int below = floor(x, site);
  return x - toFloat(below) >= 0.5 ? below + 1 : below;
}

String toFixed(Int digits, Float x);

} // namespace sigil::math
