// How a program starts and ends.
#pragma once

#include "sigil/core/list.h"

namespace sigil {

/// Reads the settings, runs `entry` on a large stack with faults reported, and flushes. Gives the exit status.
/// A write to a closed pipe or past `ulimit -f` is then an error, not a signal.
/// SIGINT and SIGTERM go to `endBySignal` until someone installs other handlers.
int runProgram(int argc, char** argv, void (*entry)());

/// Without the program's name.
List<String> programArguments();

/// `hook` runs once, however the program ends, latest first. On a fault or a signal it runs in a signal handler or
/// with no memory left, so it should only make system calls.
void atProgramEnd(void (*hook)());

/// Both flush the output and run the hooks.
[[noreturn]] void exitProgram(int status);
[[noreturn]] void endBySignal(int signal);

namespace detail {

void runEndHooks();

} // namespace detail
} // namespace sigil
