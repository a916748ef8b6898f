// How much memory there is.
#pragma once

#include <cstddef>

namespace sigil::detail {

inline constexpr std::size_t hugePageSize = std::size_t{2} << 20;

/// Memory and swap, or the container's limit if that is less.
std::size_t machineMemory();
std::size_t residentMemory();

/// The least memory limit, v1 or v2, on the cgroups that the file at `membershipPath` lists; SIZE_MAX if there is none.
std::size_t readCgroupMemoryLimit(const char* membershipPath, const char* mountPoint);

} // namespace sigil::detail
