#pragma once

#include "sigil/core/text.h"
#include "sigil/native/world.h"

#include <map>

namespace sigil::world {

/// A world's entries of one kind. The unnamed one always exists, and starts as `Entry{}`.
template <class Entry>
class Entries {
public:
  void set(const Name& name, Entry entry) { (name.is<None>() ? unnamed_ : named_[textOf(name)]) = std::move(entry); }

  Entry* find(const Name& name) {
    if (name.is<None>())
      return &unnamed_;
    const auto found = named_.find(textOf(name));
    return found == named_.end() ? nullptr : &found->second;
  }

private:
  static const String& textOf(const Name& name) { return name.as<Some<String>>()._0; }

  Entry unnamed_{};
  std::map<String, Entry> named_;
};

inline String missingEntry(const String& kind, const Name& name) {
  return concat("the world has no entry for the "_s, kind, " '"_s, name.as<Some<String>>()._0,
                "'; is the right --env selected?"_s);
}

} // namespace sigil::world
