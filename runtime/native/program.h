// This program's arguments and environment, which need no event loop.
#pragma once

#include "sigil/core/core.h"

namespace sigil::program {

List<String> arguments();
String directory(Site site);
Map<String, String> environment();
Option<String> variable(const String& name);
[[noreturn]] Never exit(Int code);
[[noreturn]] Never stop(const String& message, Site site);

} // namespace sigil::program
