// ¶map
#pragma once

#include "sigil/core/core.h"

namespace sigil::map {

template <class K, class V>
Option<V> get(const K& key, const Map<K, V>& map) {
  if (const V* value = map.find(key))
    return Some<V>{*value};
  return None{};
}

template <class K, class V>
Bool has(const K& key, const Map<K, V>& map) {
  return map.find(key) != nullptr;
}

template <class K, class V>
Map<K, V> insert(K key, Map<K, V> map, V value) {
  map.set(std::move(key), std::move(value));
  return map;
}

template <class K, class V>
Map<K, V> remove(const K& key, Map<K, V> map) {
  map.remove(key);
  return map;
}

template <class K, class V>
Map<K, V> merge(Map<K, V> left, const Map<K, V>& right) {
  if (left.size() == 0)
    return right;
  right.forEach([&](const K& key, const V& value) { left.set(key, value); });
  return left;
}

template <class K, class V>
Int size(const Map<K, V>& map) {
  return map.size();
}

template <class T, class K, class V, class Make>
List<T> collect(const Map<K, V>& map, Make make) {
  List<T> items;
  items.reserve(map.size());
  map.forEach([&](const K& key, const V& value) { items.push(make(key, value)); });
  return items;
}

template <class K, class V>
List<K> keys(const Map<K, V>& map) {
  return collect<K>(map, [](const K& key, const V&) { return key; });
}

template <class K, class V>
List<V> values(const Map<K, V>& map) {
  return collect<V>(map, [](const K&, const V& value) { return value; });
}

template <class K, class V>
List<Tuple<K, V>> pairs(const Map<K, V>& map) {
  return collect<Tuple<K, V>>(map, [](const K& key, const V& value) { return Tuple<K, V>{key, value}; });
}

} // namespace sigil::map
