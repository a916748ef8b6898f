// §random
#pragma once

#include "sigil/core/core.h"

namespace sigil::random {

/// Inclusive; the bounds may come in either order.
Int intBetween(Int first, Int second, Site site);

template <class T>
Option<T> pick(ListView<T> items, Site site) {
  if (items.empty())
    return None{};
  return Some<T>{items[intBetween(0, items.size() - 1, site)]};
}

template <class T>
List<T> shuffle(List<T> items, Site site) {
  T* slots = items.own();
  for (Int index = items.size() - 1; index > 0; --index)
    std::swap(slots[index], slots[intBetween(0, index, site)]);
  return items;
}

} // namespace sigil::random
