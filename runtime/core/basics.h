// The scalar types, and the traits that every value type takes part in.
#pragma once

#include "sigil/core/compiler_check.h"

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

namespace sigil {

using Int = std::int64_t;
using Float = double;
using Bool = bool;
using Char = char32_t;

struct Unit {
  friend bool operator==(Unit, Unit) { return true; }
};

struct Never {
  friend bool operator==(Never, Never) { return true; }
};

/// A place in the user's source, as "file.sigil:3:12". Null when there is none.
using Site = const char*;

class String;

/// Whether a T can lead back to a list of Ts. Such a list is never extended while it is shared, because the new item
/// could hold the buffer that it is put in, and counting does not free cycles.
template <class T>
inline constexpr bool mayHoldItself = false;

namespace detail {

constexpr bool likely(bool condition) { return __builtin_expect(static_cast<long>(condition), 1) != 0; }
constexpr bool unlikely(bool condition) { return __builtin_expect(static_cast<long>(condition), 0) != 0; }

} // namespace detail
} // namespace sigil
