#pragma once

#include <uv.h>

namespace sigil::io {

/// The program's one event loop. The first call puts it under the scheduler.
uv_loop_t* loop();

/// The loop, for work on its thread pool. The first call starts the threads, which leave all signals to the main one.
uv_loop_t* loopWithPool();

/// Keeps the loop from blocking before it returns to the scheduler, because a fiber can run.
void noteFiberWoken();

/// Counts servers and child processes, which need the loop even while every fiber only sleeps.
void countBackground(int change);

} // namespace sigil::io
