// What the out-of-line parts of lists and maps need to know of an item type. Moving an item is always a memcpy.
#pragma once

#include "sigil/core/basics.h"

namespace sigil::detail {

struct ItemType {
  std::size_t size;
  void (*copy)(void* to, const void* from, std::size_t count); ///< Null if memcpy will do.
  void (*destroy)(void* items, std::size_t count);             ///< Null if there is nothing to do.
};

template <class T>
void copyItems(void* to, const void* from, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index)
    new (static_cast<T*>(to) + index) T(static_cast<const T*>(from)[index]);
}

template <class T>
void destroyItems(void* items, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index)
    static_cast<T*>(items)[index].~T();
}

template <class T>
constexpr ItemType describeItems() {
  static_assert(alignof(T) <= 8);
  if constexpr (__is_trivially_copyable(T))
    return {sizeof(T), nullptr, nullptr};
  else
    return {sizeof(T), copyItems<T>, destroyItems<T>};
}

template <class T>
inline constexpr ItemType itemType = describeItems<T>();

inline void copyItemsOf(const ItemType& type, void* to, const void* from, std::size_t count) {
  if (type.copy != nullptr)
    type.copy(to, from, count);
  else
    __builtin_memcpy(to, from, count * type.size);
}

inline void destroyItemsOf(const ItemType& type, void* items, std::size_t count) {
  if (type.destroy != nullptr)
    type.destroy(items, count);
}

} // namespace sigil::detail
