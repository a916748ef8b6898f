#include "sigil/native/time.h"

#include "sigil/core/text.h"
#include "sigil/fiber/operations.h"
#include "sigil/fiber/timers.h"
#include "sigil/native/clock.h"
#include "sigil/world/hooks.h"

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <ctime>

namespace sigil::time {

namespace chrono = std::chrono;

Int now() {
  if (const Int* own = clock::ownCounter()) {
    return *own;
  }
  return world::hooks.now != nullptr ? world::hooks.now(sched::epochMs()) : sched::epochMs();
}

sched::Pause sleepMs(Int ms) {
  if (world::hooks.sleep != nullptr) [[unlikely]] {
    world::hooks.sleep(ms);
  }
  return ms > 0 ? sched::sleepFor(ms) : sched::yield();
}

String formatIso(Int epochMs, Site site) {
  constexpr Int limit = 8'640'000'000'000'000; // A hundred million days, as in JavaScript.
  if (epochMs < -limit || epochMs > limit) {
    faultFormatted(site, "the instant %" PRId64 " is too far from 1970 to be written as a date", epochMs);
  }
  const std::time_t seconds = chrono::floor<chrono::seconds>(chrono::milliseconds(epochMs)).count();
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  const int year = parts.tm_year + 1900;
  char text[96];
  const int length = std::snprintf(text, sizeof text, year >= 0 && year <= 9999 ? "%04d" : "%+07d", year);
  std::snprintf(text + length, sizeof text - length, "-%02d-%02dT%02d:%02d:%02d.%03dZ", parts.tm_mon + 1, parts.tm_mday,
                parts.tm_hour, parts.tm_min, parts.tm_sec, static_cast<int>(epochMs - seconds * 1000));
  return validText(text);
}

} // namespace sigil::time
