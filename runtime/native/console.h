// The output half of §io.
#pragma once

#include "sigil/core/core.h"

namespace sigil::console {

Unit print(const String& message);
Unit println(const String& message);
Unit eprint(const String& message);
Unit eprintln(const String& message);

} // namespace sigil::console
