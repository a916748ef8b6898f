// The natives of §time. Instants are epoch milliseconds.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::time {

Int now();
sched::Pause sleepMs(Int ms);
String formatIso(Int epochMs, Site site);
Result<Int, String> parseIso(const String& text);

} // namespace sigil::time
