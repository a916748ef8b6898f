#include "sigil/native/featureFlags.h"

#include "sigil/core/text.h"

namespace sigil::featureFlags {

Int stableHash(const String& text) {
  std::uint32_t hash = 2166136261;
  const auto add = [&](std::uint32_t unit) { hash = (hash ^ unit) * 16777619; };
  for (std::size_t at = 0; at < text.byteSize();) {
    const auto [value, size] = codePointAt(text.data() + at);
    if (value > 0xFFFF) {
      add(0xD7C0 + (value >> 10));
      add(0xDC00 + (value & 0x3FF));
    } else {
      add(value);
    }
    at += size;
  }
  return hash;
}

Never invalid(const String& reason, Site site) { fault(site, concat("invalid feature flag config: "_s, reason)); }

} // namespace sigil::featureFlags
