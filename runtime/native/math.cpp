#include "sigil/native/math.h"

#include "sigil/core/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace sigil::math {

void notAnInt(Float x, Site site) { fault(site, concat(toText(x), " does not fit in an Int"_s)); }

String toFixed(Int digits, Float x) {
  if (!(abs(x) < 1e21))
    return toText(x);
  const int precision = static_cast<int>(std::clamp<Int>(digits, 0, 100));
  const auto fixed = [&](auto value) {
    char text[128];
    return validText({text, std::to_chars(text, std::end(text), value, std::chars_format::fixed, precision).ptr});
  };
  // JavaScript rounds an exact tie away from zero, and to_chars to even; the next wider number is no longer a tie.
  if (std::fmod(std::ldexp(abs(x), precision + 1), 2) == 1)
    return fixed(std::nextafter(static_cast<long double>(x), 2.0L * x));
  return fixed(x == 0 ? 0.0 : x);
}

} // namespace sigil::math
