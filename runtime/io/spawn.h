#pragma once

#include "sigil/io/child.h"

#include <array>

namespace sigil::io {

/// Starts `command` on the given standard streams; -1 stands for /dev/null. Returns 0 or an errno value.
int spawn(const Command& command, const std::array<int, 3>& streams, pid_t& pid);

/// Why `spawn` failed, naming the program or the directory.
std::string describeSpawnError(const Command& command, int error);

} // namespace sigil::io
