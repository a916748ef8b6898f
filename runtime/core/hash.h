// Hashes of map keys. Maps keep insertion order, so no program can see them.
#pragma once

#include "sigil/core/basics.h"

namespace sigil {

using Hash = std::uint64_t;

namespace detail {

/// Multiplies, and folds the high half of the product into the low one.
inline Hash foldedProduct(std::uint64_t left, std::uint64_t right) {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<Hash>(product) ^ static_cast<Hash>(product >> 64);
}

inline Hash mix(std::uint64_t bits) { return foldedProduct(bits ^ 0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15); }

} // namespace detail

// A scalar is its own hash: whoever combines or uses hashes mixes them.
inline Hash hashOf(Int value) { return static_cast<Hash>(value); }
inline Hash hashOf(Bool value) { return static_cast<Hash>(value); }
inline Hash hashOf(Char value) { return value; }
inline Hash hashOf(Float value) { return value == 0 ? 0 : __builtin_bit_cast(Hash, value); }
inline Hash hashOf(Unit) { return 0; }
inline Hash hashOf(Never) { return 0; }

template <class... Hashes>
Hash combineHashes(Hashes... hashes) {
  const Hash all[] = {0, static_cast<Hash>(hashes)...};
  Hash combined = 0;
  for (std::size_t index = 1; index <= sizeof...(Hashes); ++index)
    combined = detail::mix(combined) + all[index];
  return combined;
}

} // namespace sigil
