#include "sigil/native/numeric.h"

namespace sigil::numeric {

// Euclid's, with the signs that the truncating remainder gives.
Int gcd(Int left, Int right) {
  while (right != 0)
    left = std::exchange(right, remainder(left, right, nullptr));
  return left;
}

Int lcm(Int left, Int right, Site site) {
  if (left == 0 || right == 0)
    return 0;
  return abs(multiply(divide(left, gcd(left, right), site), right, site), site);
}

Int pow(Int base, Int exponent, Site site) {
  if (exponent < 0)
    fault(site, "§numeric.pow needs an exponent of 0 or more");
  Int result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0)
      result = multiply(result, base, site);
    if (exponent > 1)
      base = multiply(base, base, site);
  }
  return result;
}

Bool isPrime(Int value) {
  if (value < 4)
    return value >= 2;
  if (value % 2 == 0 || value % 3 == 0)
    return false;
  const auto limit = static_cast<Int>(__builtin_sqrt(static_cast<Float>(value))) + 1;
  for (Int divisor = 5; divisor <= limit; divisor += 6)
    if (value % divisor == 0 || value % (divisor + 2) == 0)
      return false;
  return true;
}

List<Int> range(Int start, Int stop, Site site) {
  List<Int> numbers;
  if (start > stop)
    return numbers;
  const Int count = add(subtract(stop, start, site), 1, site);
  numbers.reserve(count);
  for (Int offset = 0; offset < count; ++offset)
    numbers.pushReserved(start + offset);
  return numbers;
}

} // namespace sigil::numeric
