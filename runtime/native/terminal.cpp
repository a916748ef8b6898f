#include "sigil/native/terminal.h"

#include "sigil/core/program.h"
#include "sigil/core/text.h"

#include <termios.h>
#include <unistd.h>

namespace sigil::terminal {
namespace {

constexpr std::string_view showCursor = "\033[?25h";

termios savedMode;
bool rawMode = false;
bool cursorHidden = false;

void restore() {
  if (cursorHidden) {
    detail::flushOutputOrDrop();
    [[maybe_unused]] const ssize_t written = ::write(STDOUT_FILENO, showCursor.data(), showCursor.size());
  }
  setRawMode(false);
}

void restoreAtEnd() {
  static bool arranged = false;
  if (!std::exchange(arranged, true)) {
    atProgramEnd(restore);
  }
}

} // namespace

Unit write(const String& text) {
  writeOutput(text);
  return {};
}

Unit clearScreen() { return write(validText("\033[2J\033[H")); }

Unit setCursorHidden(bool hidden) {
  restoreAtEnd();
  if (std::exchange(cursorHidden, hidden) != hidden) {
    write(validText(hidden ? "\033[?25l" : showCursor));
  }
  return {};
}

Unit setRawMode(bool raw) {
  if (!raw && std::exchange(rawMode, false)) {
    ::tcsetattr(STDIN_FILENO, TCSADRAIN, &savedMode);
  }
  if (raw && !rawMode && ::isatty(STDOUT_FILENO) != 0 && ::tcgetattr(STDIN_FILENO, &savedMode) == 0) {
    restoreAtEnd();
    rawMode = true;
    termios mode = savedMode;
    mode.c_iflag &= ~(ICRNL | IXON);
    mode.c_lflag &= ~(ECHO | ICANON | IEXTEN);
    // Ctrl-C keeps its meaning. Ctrl-Z and Ctrl-\ would leave the shell in this mode, so they become keys.
    mode.c_cc[VSUSP] = _POSIX_VDISABLE;
    mode.c_cc[VQUIT] = _POSIX_VDISABLE;
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    ::tcsetattr(STDIN_FILENO, TCSADRAIN, &mode);
  }
  return {};
}

bool isRaw() { return rawMode; }

} // namespace sigil::terminal
