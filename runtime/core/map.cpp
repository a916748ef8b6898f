// Versions of a map: changes kept on top of a table that others still hold.
#include "sigil/core/map_table.h"
#include "sigil/core/memory.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace sigil::detail {
namespace {

/// Up to this size, copying a shared table is cheaper than a tree on top of it.
constexpr std::uint32_t largestCopied = 8;

constexpr unsigned branchBits = 2;
constexpr unsigned branchCount = 1U << branchBits;

/// A node of a persistent digital search tree, which branches on the bits of the hash and so needs no balancing.
/// Its entry follows it.
struct Change {
  enum class Kind : std::uint8_t { Replaced, Removed, Appended };

  std::uint32_t count;
  KeyHash hash;
  std::uint64_t order : 48; ///< Among the appended.
  Kind kind : 8;
  bool inTable : 1;
  Change* branches[branchCount];

  void* entry() { return this + 1; }
};

struct Overlay : MapHeader {
  std::uint32_t editsAlone; ///< Since this version was last copied from a shared one.
  MapTable* table;
  Change* changes;
  std::uint64_t nextOrder;
};

unsigned branchAt(KeyHash hash, unsigned depth) { return hash >> (depth * branchBits % 32) & (branchCount - 1); }

/// The operations on one map's versions; it is only here to carry the entry type.
class Versions {
public:
  explicit Versions(const EntryType& type) : type_(type) {}

  const void* find(Overlay* overlay, KeyHash hash, const void* key) const {
    Change* change = overlay->changes;
    for (unsigned depth = 0; change != nullptr && !matches(change, hash, key); ++depth)
      change = change->branches[branchAt(hash, depth)];
    if (change == nullptr)
      return table::find(overlay->table, hash, key, type_);
    return change->kind == Change::Kind::Removed ? nullptr : change->entry();
  }

  /// The same map, in a table or an overlay that is held once.
  MapHeader* forEditing(MapHeader* map) const {
    if (map->slotMask != 0)
      return tableForEditing(static_cast<MapTable*>(map));
    auto* overlay = static_cast<Overlay*>(map);
    if (overlay->count > 1) {
      // No other version builds on the table, so it can take the changes without anyone seeing a difference.
      if (overlay->table->count == 1)
        overlay->table = apply(std::exchange(overlay->changes, nullptr), overlay->table);
      --overlay->count;
      ++overlay->table->count;
      return create<Overlay>(MapHeader{1, overlay->size, 0}, 0U, overlay->table, retain(overlay->changes),
                             overlay->nextOrder);
    }
    // Enough edits in a row pay for a table of their own.
    if (overlay->table->count > 1 && ++overlay->editsAlone < std::max(overlay->size, overlay->table->size) / 8)
      return overlay;
    MapTable* flat = apply(overlay->changes, unshare(overlay->table));
    sigil::destroy(overlay);
    return flat;
  }

  void insert(Overlay* overlay, KeyHash hash, void* entry) const {
    Change*& change = ownPathTo(overlay, hash, entry);
    if (change == nullptr) {
      const void* stored = table::find(overlay->table, hash, entry, type_);
      const bool inTable = stored != nullptr;
      change = newChange({1, hash, 0, inTable ? Change::Kind::Replaced : Change::Kind::Removed, inTable, {}});
      if (inTable)
        copyItemsOf(type_.item, change->entry(), stored, 1);
    } else if (change->kind == Change::Kind::Removed) {
      destroyItemsOf(type_.item, change->entry(), 1);
    }
    if (change->kind != Change::Kind::Removed) {
      table::replaceValue(change->entry(), entry, type_);
      return;
    }
    std::memcpy(change->entry(), entry, type_.item.size);
    change->kind = Change::Kind::Appended;
    change->order = ++overlay->nextOrder;
    ++overlay->size;
  }

  /// The key is in the map.
  void remove(Overlay* overlay, KeyHash hash, const void* key) const {
    --overlay->size;
    Change*& change = ownPathTo(overlay, hash, key);
    if (change == nullptr) {
      change = newChange({1, hash, 0, Change::Kind::Removed, true, {}});
      copyItemsOf(type_.item, change->entry(), table::find(overlay->table, hash, key, type_), 1);
    } else if (change->inTable) {
      change->kind = Change::Kind::Removed;
    } else {
      unlink(change);
    }
  }

  /// A table with the same entries, which the caller then holds.
  MapTable* flattened(MapHeader* map) const {
    auto* overlay = map->slotMask == 0 ? static_cast<Overlay*>(map) : nullptr;
    MapTable* flat = overlay != nullptr ? overlay->table : static_cast<MapTable*>(map);
    ++flat->count;
    return overlay != nullptr && overlay->changes != nullptr ? apply(retain(overlay->changes), unshare(flat)) : flat;
  }

  void release(MapTable* flat) const {
    if (--flat->count == 0)
      table::destroy(flat, type_);
  }

  void release(Change* change) const {
    if (change == nullptr || --change->count != 0)
      return;
    for (Change* branch : change->branches)
      release(branch);
    destroyItemsOf(type_.item, change->entry(), 1);
    deallocate(change, sizeof(Change) + type_.item.size);
  }

private:
  static Change* retain(Change* change) {
    if (change != nullptr)
      ++change->count;
    return change;
  }

  bool matches(Change* change, KeyHash hash, const void* key) const {
    return change->hash == hash && type_.sameKey(change->entry(), key);
  }

  Change* newChange(const Change& header) const {
    return new (allocate(sizeof(Change) + type_.item.size)) Change(header);
  }

  MapTable* unshare(MapTable* flat) const {
    if (flat->count == 1)
      return flat;
    --flat->count;
    return table::copy(flat, type_);
  }

  void unshare(Change*& change) const {
    if (change->count == 1)
      return;
    --change->count;
    Change* copy = newChange(*change);
    copy->count = 1;
    for (Change* branch : copy->branches)
      retain(branch);
    copyItemsOf(type_.item, copy->entry(), change->entry(), 1);
    change = copy;
  }

  MapHeader* tableForEditing(MapTable* flat) const {
    if (flat->count == 1 || flat->size <= largestCopied)
      return unshare(flat);
    return create<Overlay>(MapHeader{1, flat->size, 0}, 0U, flat, nullptr, 0U);
  }

  /// The link to the key's change, or the empty link where it would go. No node on the way is shared afterwards.
  Change*& ownPathTo(Overlay* overlay, KeyHash hash, const void* key) const {
    Change** link = &overlay->changes;
    for (unsigned depth = 0; *link != nullptr; ++depth) {
      unshare(*link);
      if (matches(*link, hash, key))
        break;
      link = &(*link)->branches[branchAt(hash, depth)];
    }
    return *link;
  }

  /// Any leaf below a node has the right bits to take its place.
  void unlink(Change*& change) const {
    Change** leafLink = &change;
    while (true) {
      auto& branches = (*leafLink)->branches;
      Change** next = std::ranges::find_if(branches, [](const Change* branch) { return branch != nullptr; });
      if (next == std::end(branches))
        break;
      leafLink = next;
      unshare(*leafLink);
    }
    Change* gone = change;
    Change* leaf = std::exchange(*leafLink, nullptr);
    if (leaf != gone) {
      std::swap(leaf->branches, gone->branches);
      change = leaf;
    }
    release(gone);
  }

  /// Consumes `changes`, making them to a table that is held once.
  MapTable* apply(Change* changes, MapTable* flat) const {
    std::vector<Change*> appended;
    applyInPlace(changes, flat, appended);
    std::ranges::sort(appended, {}, [](const Change* change) { return change->order; });
    for (Change* change : appended)
      flat = insertCopy(flat, change);
    release(changes);
    return flat;
  }

  void applyInPlace(Change* change, MapTable*& flat, std::vector<Change*>& appended) const {
    if (change == nullptr)
      return;
    if (change->kind == Change::Kind::Replaced)
      flat = insertCopy(flat, change);
    else if (change->inTable)
      flat = table::remove(flat, change->hash, change->entry(), type_);
    if (change->kind == Change::Kind::Appended)
      appended.push_back(change);
    for (Change* branch : change->branches)
      applyInPlace(branch, flat, appended);
  }

  MapTable* insertCopy(MapTable* flat, Change* change) const {
    void* entry = allocate(type_.item.size);
    copyItemsOf(type_.item, entry, change->entry(), 1);
    flat = table::insert(flat, change->hash, entry, type_);
    deallocate(entry, type_.item.size);
    return flat;
  }

  const EntryType& type_;
};

} // namespace

MapHeader* emptyMap(std::size_t room, const EntryType& type) { return room != 0 ? table::make(room, type) : nullptr; }

const void* findEntry(MapHeader* map, KeyHash hash, const void* key, const EntryType& type) {
  if (map == nullptr)
    return nullptr;
  if (map->slotMask != 0)
    return table::find(static_cast<MapTable*>(map), hash, key, type);
  return Versions(type).find(static_cast<Overlay*>(map), hash, key);
}

MapHeader* insertEntry(MapHeader* map, KeyHash hash, void* entry, const EntryType& type) {
  map = map != nullptr ? Versions(type).forEditing(map) : table::make(1, type);
  if (map->slotMask != 0)
    return table::insert(static_cast<MapTable*>(map), hash, entry, type);
  Versions(type).insert(static_cast<Overlay*>(map), hash, entry);
  return map;
}

MapHeader* removeEntry(MapHeader* map, KeyHash hash, const void* key, const EntryType& type) {
  if (findEntry(map, hash, key, type) == nullptr)
    return map;
  map = Versions(type).forEditing(map);
  if (map->slotMask != 0)
    return table::remove(static_cast<MapTable*>(map), hash, key, type);
  Versions(type).remove(static_cast<Overlay*>(map), hash, key);
  return map;
}

void forEachEntry(MapHeader* map, const EntryType& type, void (*visit)(const void*, void*), void* context) {
  if (map == nullptr)
    return;
  MapTable* flat = Versions(type).flattened(map);
  table::forEach(flat, type, [&](KeyHash, const void* entry) { visit(entry, context); });
  Versions(type).release(flat);
}

void destroyMap(MapHeader* map, const ItemType& item) {
  const EntryType type{item, 0, nullptr};
  if (map->slotMask != 0) {
    table::destroy(static_cast<MapTable*>(map), type);
    return;
  }
  auto* overlay = static_cast<Overlay*>(map);
  Versions(type).release(overlay->changes);
  Versions(type).release(overlay->table);
  destroy(overlay);
}

} // namespace sigil::detail
