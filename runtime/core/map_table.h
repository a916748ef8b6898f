// The flat form of a map.
#pragma once

#include "sigil/core/map.h"

namespace sigil::detail::table {

MapTable* make(std::size_t room, const EntryType& type);
MapTable* copy(MapTable* table, const EntryType& type);
void destroy(MapTable* table, const EntryType& type);
void* find(MapTable* table, KeyHash hash, const void* key, const EntryType& type);

// These change a table that is held once, and may move it. `insert` takes over the entry.
MapTable* insert(MapTable* table, KeyHash hash, void* entry, const EntryType& type);
/// Moves the value of `entry` into `stored`, which keeps its key, and destroys the rest.
void replaceValue(void* stored, void* entry, const EntryType& type);
MapTable* remove(MapTable* table, KeyHash hash, const void* key, const EntryType& type);

inline char* entryAt(const MapTable* table, std::size_t index, const EntryType& type) {
  return table->entries + index * type.item.size;
}

/// Calls `visit(hash, entry)` in insertion order.
template <class Visit>
void forEach(MapTable* table, const EntryType& type, Visit visit) {
  for (std::uint32_t index = 0; index < table->used; ++index)
    if (const KeyHash hash = table->hashes()[index]; hash != 0)
      visit(hash, entryAt(table, index, type));
}

} // namespace sigil::detail::table
