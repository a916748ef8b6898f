#include "numbers.bridge.h"

#include "sigil/core/text.h"

#include <algorithm>
#include <charconv>

namespace bridge::numbers {

Option<Int> parseHex(const String& word) {
  const std::string_view digits = sigil::bytesOf(word);
  Int value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, 16);
  if (error != std::errc() || end != digits.end())
    return None{};
  return Some<Int>{value};
}

Range range(ListView<Int> numbers, Site site) {
  if (numbers.empty())
    sigil::fault(site, "no numbers to take the range of");
  const auto [low, high] = std::minmax_element(numbers.begin(), numbers.end());
  return Range{.high = *high, .low = *low};
}

} // namespace bridge::numbers
