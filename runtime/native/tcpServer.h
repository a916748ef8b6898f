// Servers that answer one line with one line.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::tcpServer {

/// `handler` takes the client's address, its line and the server's port. Gives the port that was bound.
Int listen(Fn<String(String, String, Int)> handler, Int port, Site site);
Task<Unit> wait(Int port);

} // namespace sigil::tcpServer
