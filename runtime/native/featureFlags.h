// Lets one list hold the configurations of flags of different types.
#pragma once

#include "sigil/core/core.h"

namespace sigil::featureFlags {

/// Gives the address of the value that it holds when shown the tag of its type, and otherwise null.
using Erased = Fn<const void*(const void*)>;

template <class T>
inline char typeTag = 0;

template <class T>
Erased erase(const T& value) {
  return [value](const void* tag) -> const void* { return tag == &typeTag<T> ? &value : nullptr; };
}

template <class T>
Option<T> recover(const Erased& erased) {
  if (const void* value = erased(&typeTag<T>))
    return Some<T>{*static_cast<const T*>(value)};
  return None{};
}

/// FNV-1a over UTF-16 units. Rollouts place each key by it, so it must never change.
Int stableHash(const String& text);

Never invalid(const String& reason, Site site);

} // namespace sigil::featureFlags
