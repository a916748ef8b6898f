// HTTP requests. An error is the name of an HttpErrorKind and a message.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::httpClient {

/// The body, headers, status and final URL.
using Response = Tuple<String, Map<String, String>, Int, String>;

/// The URL of `path` at a dependency. It cannot lead to another origin.
Result<String, Tuple<String, String>> resolve(const String& base, const String& path);

Task<Result<Response, Tuple<String, String>>> send(Option<String> body, Option<String> caFile,
                                                   Map<String, String> headers, Int maxBodyBytes, String method,
                                                   Int timeoutMs, String url, Bool staysAtOrigin);

} // namespace sigil::httpClient
