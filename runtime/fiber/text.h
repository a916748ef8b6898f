#pragma once

#include "sigil/core/text.h"

namespace sigil::sched {

inline String messagePart(String text) { return text; }
inline String messagePart(const char* text) { return decodeUtf8(text != nullptr ? text : "an unknown place"); }
inline String messagePart(Int number) { return toText(number); }

/// Builds a message from strings, sites and numbers.
template <class... Parts>
String message(Parts&&... parts) {
  return concat(messagePart(std::forward<Parts>(parts))...);
}

} // namespace sigil::sched
