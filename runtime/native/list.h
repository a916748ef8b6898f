// §list
#pragma once

#include "sigil/core/core.h"

namespace sigil::list {

inline Int clampCount(Int count, Int size) { return count < 0 ? 0 : count > size ? size : count; }

template <class T>
List<T> take(Int count, List<T> items) {
  const Int taken = clampCount(count, items.size());
  return std::move(items).first(taken);
}

template <class T>
List<T> drop(Int count, List<T> items) {
  const Int dropped = clampCount(count, items.size());
  return std::move(items).rest(dropped);
}

template <class T>
List<T> reverse(List<T> items) {
  T* slots = items.own();
  for (Int low = 0, high = items.size() - 1; low < high; ++low, --high)
    std::swap(slots[low], slots[high]);
  return items;
}

template <class T>
List<T> set(Int index, T item, List<T> items, Site site) {
  items.at(index, site);
  items.own()[index] = std::move(item);
  return items;
}

template <class T>
List<T> repeat(Int count, const T& item) {
  List<T> items;
  items.pushRepeated(count, item);
  return items;
}

template <class T>
List<T> withRoom(Int count) {
  List<T> items;
  items.reserve(count);
  return items;
}

List<Int> sort(List<Int> numbers);

} // namespace sigil::list
