// HTTP servers, each known by its port.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::httpServer {

/// The body, headers, method and path.
using Request = Tuple<String, Map<String, String>, String, String>;
/// The body, headers and status.
using Response = Tuple<String, Map<String, String>, Int>;

/// These give the port that was bound.
Int listen(Int port, Site site);
Int listenWith(Fn<Response(Request)> handler, Int port, Site site);

Unit openRequests(Int port, Site site);
Unit closeRequests(Int port);
/// A request and the id to reply to; None once the server or its requests are closed.
Task<Option<Tuple<String, Request>>> next(Int port);
Unit reply(const String& id, const Response& response, Site site);

Task<Unit> wait(Int port);
Task<Unit> close(Int port);

[[noreturn]] Never webSocketsUnsupported(Site site);

} // namespace sigil::httpServer
