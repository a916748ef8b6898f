// What `sigilc test --coverage` makes functions call.
#pragma once

#include "sigil/core/core.h"

namespace sigil::test {

Unit reached(Int point);

/// Passes on a sum, and reports the point of its variant.
template <class T>
T returned(Int firstVariant, T value) {
  if constexpr (__is_enum(T))
    reached(firstVariant + static_cast<Int>(value));
  else
    reached(firstVariant + static_cast<Int>(value.tag()));
  return value;
}

} // namespace sigil::test
