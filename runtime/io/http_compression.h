// Content codings. libcurl can decode them too, but it accepts a truncated stream and rejects an unknown coding.
#pragma once

#include "sigil/io/bytes.h"

#include <string>
#include <vector>

namespace sigil::io {

inline constexpr std::string_view supportedCodings = "gzip, deflate, br, zstd";

enum class DecompressionStatus { Ok, Corrupt, TooLarge };

/// Undoes `codings`, last first, up to one that is unknown. Each result may have up to `maxSize` bytes.
DecompressionStatus decompressBody(Bytes& body, const std::vector<std::string>& codings, size_t maxSize);

} // namespace sigil::io
