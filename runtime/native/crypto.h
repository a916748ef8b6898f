// §crypto. Text is hashed and encoded as UTF-8.
#pragma once

#include "sigil/core/core.h"

namespace sigil::crypto {

String sha256(const String& input);
String hmacSha256(const String& key, const String& message);
String base64Encode(const String& input);
String hexEncode(const String& input);
Result<String, String> base64Decode(const String& input);
Result<String, String> hexDecode(const String& input);

} // namespace sigil::crypto
