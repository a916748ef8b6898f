#pragma once

// Between Sigil's values and the standard library's.

#include "sigil/core/core.h"
#include "sigil/core/text.h"

#include <optional>
#include <vector>

namespace sigil::io {

/// A value, or the name of an error's kind and its message.
template <typename T>
using Fallible = Result<T, Tuple<String, String>>;

inline Err<Tuple<String, String>> problem(std::string_view kind, std::string_view message) {
  return {{validText(kind), decodeUtf8(message)}};
}

inline std::optional<std::string> encodeOption(const Option<String>& text) {
  return text.is<Some<String>>() ? std::optional(encodeUtf8(text.as<Some<String>>()._0)) : std::nullopt;
}

inline std::vector<std::pair<std::string, std::string>> pairsOf(const Map<String, String>& map) {
  std::vector<std::pair<std::string, std::string>> pairs;
  map.forEach([&](const String& key, const String& value) { pairs.emplace_back(encodeUtf8(key), encodeUtf8(value)); });
  return pairs;
}

} // namespace sigil::io
