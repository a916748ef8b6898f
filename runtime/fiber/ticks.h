// Ticks of the thread's processor time. They tell the scheduler that a turn is long, without a clock read in each turn.
#pragma once

#include <atomic>

namespace sigil::sched {

/// Ticks and signals since the last poll.
extern std::atomic<int> tickCount;

inline bool hasTicked() { return tickCount.load(std::memory_order_relaxed) != 0; }
/// One tick may fall in a turn of any length.
inline bool isTurnLong() { return tickCount.load(std::memory_order_relaxed) > 1; }

/// Starts the ticks, once. They stop while the thread blocks, so they neither wake it nor interrupt its system calls.
void startTicks();

} // namespace sigil::sched
