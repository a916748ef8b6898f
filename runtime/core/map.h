// Maps that keep insertion order.
//
// A map that is held once is a flat hash table, updated in place. Changing a shared one leaves the table alone and
// records the change in a persistent tree on top of it; the tree is folded back in when the table is free again.
#pragma once

#include "sigil/core/items.h"
#include "sigil/core/tuple.h"

namespace sigil {
namespace detail {

/// Never 0, which marks a removed entry.
using KeyHash = std::uint32_t;

inline KeyHash keyHash(Hash hash) { return static_cast<KeyHash>(mix(hash)) | KeyHash{1} << 31; }

/// An entry starts with its key.
struct EntryType {
  ItemType item;
  std::size_t keySize;
  bool (*sameKey)(const void* left, const void* right);
};

struct MapHeader {
  std::uint32_t count;
  std::uint32_t size;
  std::uint32_t slotMask; ///< 0 unless this is a MapTable.
};

/// Followed by twice as many slots as `capacity`, then a hash for each entry, then the entries in insertion order.
/// A slot is 0, or holds an entry's index plus 1 under `slotMask` and the rest of its hash above that.
struct MapTable : MapHeader {
  std::uint32_t used; ///< Entries, removed ones included.
  char* entries;

  std::uint32_t capacity() const { return slotMask / 2 + 1; }
  std::uint32_t* slots() { return reinterpret_cast<std::uint32_t*>(this + 1); }
  KeyHash* hashes() { return slots() + slotMask + 1; }

  /// The slot of the entry whose index `matches`, or else the free slot where it would go.
  template <class Matches>
  [[gnu::always_inline]] std::uint32_t& probe(KeyHash hash, Matches matches) {
    for (std::uint32_t place = hash;; ++place) {
      std::uint32_t& slot = slots()[place & slotMask];
      if (slot == 0 || ((slot ^ hash) <= slotMask && matches(indexIn(slot))))
        return slot;
    }
  }
  std::uint32_t indexIn(std::uint32_t slot) const { return (slot & slotMask) - 1; }
};

// `map` is null when empty. Those that return a map consume the one that they are given.
MapHeader* emptyMap(std::size_t room, const EntryType& type);
const void* findEntry(MapHeader* map, KeyHash hash, const void* key, const EntryType& type);
/// Takes over `entry`, which the caller must not destroy.
MapHeader* insertEntry(MapHeader* map, KeyHash hash, void* entry, const EntryType& type);
MapHeader* removeEntry(MapHeader* map, KeyHash hash, const void* key, const EntryType& type);
void forEachEntry(MapHeader* map, const EntryType& type, void (*visit)(const void* entry, void* context),
                  void* context);
/// Needs no equality of keys, so a map that is only passed around does not ask for one.
void destroyMap(MapHeader* map, const ItemType& item);

template <class K>
bool sameKey(const void* left, const void* right) {
  return *static_cast<const K*>(left) == *static_cast<const K*>(right);
}

template <class K, class V>
inline constexpr EntryType entryType{describeItems<Tuple<K, V>>(), sizeof(K), sameKey<K>};

} // namespace detail

template <class K, class V>
class Map {
public:
  using Entry = Tuple<K, V>;

  Map() = default;
  [[gnu::always_inline]] Map(const Map& other) : map_(other.map_) {
    if (map_ != nullptr)
      ++map_->count;
  }
  [[gnu::always_inline]] Map(Map&& other) noexcept : map_(other.map_) { other.map_ = nullptr; }
  Map& operator=(const Map& other) { return *this = Map(other); }
  Map& operator=(Map&& other) noexcept {
    detail::MapHeader* incoming = other.map_;
    other.map_ = nullptr;
    const Map old(static_cast<Map&&>(*this));
    map_ = incoming;
    return *this;
  }
  [[gnu::always_inline]] ~Map() {
    if (map_ != nullptr && --map_->count == 0)
      detail::destroyMap(map_, detail::itemType<Entry>);
  }

  /// Empty, but it takes `room` keys without growing.
  static Map withRoom(std::size_t room) {
    Map map;
    map.map_ = detail::emptyMap(room, detail::entryType<K, V>);
    return map;
  }

  Int size() const { return map_ != nullptr ? map_->size : 0; }

  /// Null if absent. Valid until any map is next changed.
  const V* find(const K& key) const {
    const detail::KeyHash hash = detail::keyHash(hashOf(key));
    const void* entry =
        isTable() ? findInTable(hash, key) : detail::findEntry(map_, hash, &key, detail::entryType<K, V>);
    return entry != nullptr ? &static_cast<const Entry*>(entry)->_1 : nullptr;
  }

  /// A known key stays, since an equal one may differ from it, as -0.0 does from 0.0.
  void set(K key, V value) {
    const detail::KeyHash hash = detail::keyHash(hashOf(key));
    if (Entry* entry = isTable() && map_->count == 1 ? findInTable(hash, key) : nullptr) {
      entry->_1 = static_cast<V&&>(value);
      return;
    }
    alignas(Entry) unsigned char entry[sizeof(Entry)];
    new (entry) Entry{static_cast<K&&>(key), static_cast<V&&>(value)};
    map_ = detail::insertEntry(map_, hash, entry, detail::entryType<K, V>);
  }

  void remove(const K& key) {
    map_ = detail::removeEntry(map_, detail::keyHash(hashOf(key)), &key, detail::entryType<K, V>);
  }

  /// Calls `visit(key, value)` in insertion order.
  template <class Visit>
  void forEach(Visit visit) const {
    const auto onEntry = [](const void* entry, void* context) {
      (*static_cast<Visit*>(context))(static_cast<const Entry*>(entry)->_0, static_cast<const Entry*>(entry)->_1);
    };
    detail::forEachEntry(map_, detail::entryType<K, V>, onEntry, &visit);
  }

private:
  bool isTable() const { return map_ != nullptr && map_->slotMask != 0; }

  Entry* findInTable(detail::KeyHash hash, const K& key) const {
    auto* table = static_cast<detail::MapTable*>(map_);
    auto* entries = reinterpret_cast<Entry*>(table->entries);
    const std::uint32_t slot = table->probe(hash, [&](std::uint32_t index) { return entries[index]._0 == key; });
    return slot != 0 ? entries + table->indexIn(slot) : nullptr;
  }

  detail::MapHeader* map_ = nullptr;
};

template <class K, class V>
inline constexpr bool mayHoldItself<Map<K, V>> = mayHoldItself<K> || mayHoldItself<V>;

template <class K, class V>
bool operator==(const Map<K, V>& left, const Map<K, V>& right) {
  bool equal = left.size() == right.size();
  if (equal) {
    left.forEach([&](const K& key, const V& value) {
      const V* other = equal ? right.find(key) : nullptr;
      equal = other != nullptr && value == *other;
    });
  }
  return equal;
}

/// A sum, because equal maps may be in different orders.
template <class K, class V>
Hash hashOf(const Map<K, V>& map) {
  Hash hash = 0;
  map.forEach([&](const K& key, const V& value) { hash += detail::mix(combineHashes(hashOf(key), hashOf(value))); });
  return hash;
}

template <class K, class V>
void show(String& out, const Map<K, V>& map) {
  const char* separator = "{";
  map.forEach([&](const K& key, const V& value) {
    showField(out, separator, key);
    showField(out, "↦", value);
    separator = ",";
  });
  showText(out, map.size() == 0 ? "{↦}" : "}");
}

} // namespace sigil
