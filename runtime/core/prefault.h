#pragma once

#include "sigil/core/machine.h"

#include <cstddef>

namespace sigil {

/// The helper stays ahead of a slow writer. It would only keep up with a quick one, so it then starts at the far end.
enum class Writer : unsigned char { Slow, Quick };

namespace detail {
void requestPrefault(void* start, std::size_t size, Writer writer);
}

/// Says that all of a large, fresh block will soon be written. Another core then takes its page faults, which cost as
/// much as most of what a program does with the memory. It is only a hint: the block may be freed at any time.
inline void prepareToFill(void* start, std::size_t size, Writer writer) {
  if (size >= 2 * detail::hugePageSize) [[unlikely]]
    detail::requestPrefault(start, size, writer);
}

} // namespace sigil
