#include "sigil/fiber/progress.h"

#include "sigil/core/output.h"
#include "sigil/core/settings.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace sigil::sched::progress {
namespace {

constexpr Int secondNs = 1'000'000'000;
constexpr Int redrawNs = secondNs / 10;

/// On a terminal one line is redrawn; a log gets a new line every second.
bool redraws = false;
bool onScreen = false;
const RegionWatch* shown = nullptr;
Int nextDrawNs = 0;

void write(const char* text) { detail::writeErrorBytes(text, std::strlen(text)); }

void erase() {
  if (std::exchange(onScreen, false)) {
    write("\033[K");
  }
}

struct TimeLeft {
  char text[48] = "";
};

TimeLeft estimate(const RegionWatch::Counts& counts, Int elapsedNs) {
  TimeLeft left;
  if (counts.done == 0) {
    std::snprintf(left.text, sizeof left.text, "time left unknown");
    return left;
  }
  const double secondsEach = static_cast<double>(elapsedNs) / secondNs / static_cast<double>(counts.done);
  const auto seconds = static_cast<Int>(std::ceil(secondsEach * static_cast<double>(counts.children - counts.done)));
  if (seconds >= 3600) {
    std::snprintf(left.text, sizeof left.text, "%" PRId64 "h%02" PRId64 "m left", seconds / 3600, seconds / 60 % 60);
  } else if (seconds >= 60) {
    std::snprintf(left.text, sizeof left.text, "%" PRId64 "m%02" PRId64 "s left", seconds / 60, seconds % 60);
  } else {
    std::snprintf(left.text, sizeof left.text, "%" PRId64 "s left", seconds);
  }
  return left;
}

void draw(const RegionWatch& region, const char* ending) {
  // The cursor goes back to where it was, and the line is cut off instead of wrapping, so erasing it leaves the
  // program's own output as it was, an unfinished line included.
  const char* before = redraws ? "\0337\033[?7l" : "";
  const char* after = redraws ? "\033[K\033[?7h\0338" : "\n";
  const RegionWatch::Counts& counts = region.counts();
  char line[320];
  std::snprintf(line, sizeof line,
                "%s%.100s %" PRId64 "/%" PRId64 " done, %" PRId64 " running, %" PRId64 " failed, %s%s", before,
                region.name(), counts.done, counts.children, counts.running, counts.failed, ending, after);
  onScreen = false; // The new line covers the old one.
  write(line);
  onScreen = redraws;
  shown = &region;
}

} // namespace

bool start() {
  const char* terminal = std::getenv("TERM");
  redraws = isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::strcmp(terminal, "dumb") != 0);
  const Settings::Progress wanted = settings().progress;
  const bool on = wanted == Settings::Progress::On || (wanted == Settings::Progress::OnTerminal && redraws);
  if (on) {
    setBeforeWrite(erase);
  }
  return on;
}

Int update(const RegionWatch& region) {
  const Int ns = monotonicNs();
  const Int due = std::max(nextDrawNs, region.startedNs() + secondNs);
  if (ns < due) {
    return due - ns;
  }
  flushOutput();
  draw(region, estimate(region.counts(), ns - region.startedNs()).text);
  nextDrawNs = ns + (redraws ? redrawNs : secondNs);
  return nextDrawNs - ns;
}

void finish(const RegionWatch& region) {
  if (shown == &region && !redraws) {
    draw(region, "ended");
  }
  erase();
  shown = nullptr;
}

} // namespace sigil::sched::progress
