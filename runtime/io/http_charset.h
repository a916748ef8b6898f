#pragma once

#include "sigil/io/http_headers.h"

namespace sigil::io {

/// A body as text: converted from the charset that its Content-Type declares, else read as UTF-8, and without a byte
/// order mark. Bytes that do not belong to the charset are escaped as `decodeUtf8` escapes them. Returns nothing if the
/// result is too large for a String.
std::optional<String> decodeBody(std::string_view body, const std::vector<Header>& headers);

} // namespace sigil::io
