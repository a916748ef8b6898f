#include "sigil/native/list.h"

#include <algorithm>

namespace sigil::list {

List<Int> sort(List<Int> numbers) {
  Int* slots = numbers.own();
  if (!numbers.empty())
    std::sort(slots, slots + numbers.size());
  return numbers;
}

} // namespace sigil::list
