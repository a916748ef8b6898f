#pragma once

#include <cstdint>

namespace sigil::io {

struct SendProgress {
  uint64_t acknowledgedBytes;
  int64_t msSinceLastSend;
};

/// The kernel's statistics of a TCP socket; zeros if it has none.
SendProgress getSendProgress(int fd);

} // namespace sigil::io
