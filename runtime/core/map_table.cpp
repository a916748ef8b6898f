#include "sigil/core/map_table.h"

#include "sigil/core/fault.h"
#include "sigil/core/memory.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace sigil::detail::table {
namespace {

constexpr std::size_t minCapacity = 4;
constexpr std::size_t maxCapacity = std::size_t{1} << 30;

std::size_t entriesOffset(std::size_t capacity) { return sizeof(MapTable) + 3 * capacity * sizeof(std::uint32_t); }

std::size_t blockSize(std::size_t capacity, const EntryType& type) {
  return entriesOffset(capacity) + capacity * type.item.size;
}

MapTable* withRoomFor(std::size_t size, const EntryType& type) {
  const std::size_t capacity = std::bit_ceil(std::max(size, minCapacity));
  if (capacity > maxCapacity)
    fatalFault(nullptr, "out of memory: a map would have more than 1,073,741,824 keys");
  char* block = static_cast<char*>(allocate(blockSize(capacity, type)));
  auto* table =
      new (block) MapTable{{1, 0, static_cast<std::uint32_t>(2 * capacity - 1)}, 0, block + entriesOffset(capacity)};
  std::fill_n(table->slots(), 2 * capacity, 0);
  return table;
}

std::uint32_t& slotOf(MapTable* table, KeyHash hash, const void* key, const EntryType& type) {
  return table->probe(hash, [&](std::uint32_t index) { return type.sameKey(entryAt(table, index, type), key); });
}

/// Points the free `slot` at a new last entry, which the caller fills in.
void* claim(MapTable* table, std::uint32_t& slot, KeyHash hash, const EntryType& type) {
  const std::uint32_t index = table->used++;
  ++table->size;
  slot = (hash & ~table->slotMask) | (index + 1);
  table->hashes()[index] = hash;
  return entryAt(table, index, type);
}

void* claimForNewKey(MapTable* table, KeyHash hash, const EntryType& type) {
  return claim(table, table->probe(hash, [](std::uint32_t) { return false; }), hash, type);
}

/// Moves the entries to a table with no gaps and with room for half as many again.
MapTable* rebuild(MapTable* old, const EntryType& type) {
  MapTable* table = withRoomFor(std::size_t{old->size} + old->size / 2, type);
  forEach(old, type, [&](KeyHash hash, const void* entry) {
    std::memcpy(claimForNewKey(table, hash, type), entry, type.item.size);
  });
  deallocate(old, blockSize(old->capacity(), type));
  return table;
}

/// Empties a slot, moving back the later ones that had to probe past it.
void vacate(MapTable* table, std::uint32_t gap) {
  const std::uint32_t mask = table->slotMask;
  std::uint32_t* slots = table->slots();
  for (std::uint32_t place = (gap + 1) & mask; slots[place] != 0; place = (place + 1) & mask) {
    const KeyHash home = table->hashes()[table->indexIn(slots[place])];
    if (((place - home) & mask) >= ((place - gap) & mask))
      slots[std::exchange(gap, place)] = slots[place];
  }
  slots[gap] = 0;
}

} // namespace

MapTable* make(std::size_t room, const EntryType& type) { return withRoomFor(room, type); }

MapTable* copy(MapTable* table, const EntryType& type) {
  MapTable* result = withRoomFor(table->size + 1, type);
  forEach(table, type, [&](KeyHash hash, const void* entry) {
    copyItemsOf(type.item, claimForNewKey(result, hash, type), entry, 1);
  });
  return result;
}

void destroy(MapTable* table, const EntryType& type) {
  if (table->size == table->used)
    destroyItemsOf(type.item, table->entries, table->used);
  else
    forEach(table, type, [&](KeyHash, void* entry) { destroyItemsOf(type.item, entry, 1); });
  deallocate(table, blockSize(table->capacity(), type));
}

void* find(MapTable* table, KeyHash hash, const void* key, const EntryType& type) {
  const std::uint32_t slot = slotOf(table, hash, key, type);
  return slot != 0 ? entryAt(table, table->indexIn(slot), type) : nullptr;
}

void replaceValue(void* stored, void* entry, const EntryType& type) {
  auto* bytes = static_cast<char*>(entry);
  std::swap_ranges(bytes + type.keySize, bytes + type.item.size, static_cast<char*>(stored) + type.keySize);
  destroyItemsOf(type.item, entry, 1);
}

MapTable* insert(MapTable* table, KeyHash hash, void* entry, const EntryType& type) {
  std::uint32_t& slot = slotOf(table, hash, entry, type);
  void* place = nullptr;
  if (slot != 0) {
    replaceValue(entryAt(table, table->indexIn(slot), type), entry, type);
    return table;
  }
  if (table->used < table->capacity()) {
    place = claim(table, slot, hash, type);
  } else {
    table = rebuild(table, type);
    place = claimForNewKey(table, hash, type);
  }
  std::memcpy(place, entry, type.item.size);
  return table;
}

MapTable* remove(MapTable* table, KeyHash hash, const void* key, const EntryType& type) {
  const std::uint32_t& slot = slotOf(table, hash, key, type);
  if (slot == 0)
    return table;
  const std::uint32_t index = table->indexIn(slot);
  vacate(table, &slot - table->slots());
  table->hashes()[index] = 0;
  --table->size;
  destroyItemsOf(type.item, entryAt(table, index, type), 1);
  // Walking a map must not cost more than its size suggests.
  return table->size < table->used / 4 ? rebuild(table, type) : table;
}

} // namespace sigil::detail::table
