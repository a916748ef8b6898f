// Query strings and single components. In a file of their own, so that their users do not link libidn2.
#include "sigil/native/encodings.h"
#include "sigil/native/url.h"

#include <algorithm>

namespace sigil::url {
namespace {

String decodeFormField(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return decodeUtf8(percentDecoded(spaced));
}

} // namespace

Map<String, String> parseQuery(const String& queryString) {
  const std::string text = encodeUtf8(queryString);
  Map<String, String> fields;
  forEachPiece(std::string_view(text).substr(text.starts_with('?') ? 1 : 0), '&',
               [&](std::string_view key, bool /*isLast*/) {
                 if (key.empty())
                   return;
                 const std::string_view value = cutOff(key, key.find('='));
                 fields.set(decodeFormField(key), decodeFormField(value.substr(value.empty() ? 0 : 1)));
               });
  return fields;
}

String encodeComponent(const String& text) {
  return validText(percentEncoded(encodeUtf8(text), " \"#$%&+,/:;<=>?@[\\]^`{|}"));
}

String decodeComponent(const String& text) { return decodeUtf8(percentDecoded(encodeUtf8(text))); }

} // namespace sigil::url
