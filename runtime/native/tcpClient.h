// One line out and one line back. An error is the name of a TcpErrorKind and a message.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::tcpClient {

Task<Result<String, Tuple<String, String>>> exchange(String host, String message, Int port);

} // namespace sigil::tcpClient
