// §url. Absolute URLs are normalised as in the WHATWG URL Standard; relative ones are only split.
#pragma once

#include "sigil/core/core.h"

namespace sigil::url {

/// The fragment, host, path, port, protocol and query string.
using Parts = Tuple<String, String, String, Option<Int>, String, String>;

Result<Parts, String> parse(const String& input);
Map<String, String> parseQuery(const String& queryString);
String encodeComponent(const String& text);
String decodeComponent(const String& text);

} // namespace sigil::url
