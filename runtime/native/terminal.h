// The screen and the terminal's mode.
#pragma once

#include "sigil/core/core.h"

namespace sigil::terminal {

Unit clearScreen();
Unit setCursorHidden(bool hidden);
Unit setRawMode(bool raw);
Unit write(const String& text);

bool isRaw();

} // namespace sigil::terminal
