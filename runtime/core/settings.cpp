#include "sigil/core/settings.h"

#include "sigil/core/program.h"

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <unistd.h>

namespace sigil {
namespace {

constexpr int usageStatus = 2;

const char* variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : nullptr;
}

[[noreturn]] void refuse(const char* name, const char* expected) {
  std::fprintf(stderr, "%s: error: %s is \"%s\", but must be %s\n", program_invocation_short_name, name, variable(name),
               expected);
  exitProgram(usageStatus);
}

/// 0 if the variable is unset, and else its place among `choices`, from 1.
int choose(const char* name, std::initializer_list<const char*> choices, const char* expected) {
  const char* value = variable(name);
  if (value == nullptr)
    return 0;
  int place = 1;
  for (const char* choice : choices) {
    if (std::strcmp(value, choice) == 0)
      return place;
    ++place;
  }
  refuse(name, expected);
}

std::uint64_t readSeed() {
  std::uint64_t seed = 0;
  const char* value = variable("SIGIL_SEED");
  if (value == nullptr)
    return getentropy(&seed, sizeof seed) == 0 ? seed : getpid();
  const bool negative = *value == '-';
  const char* end = value + std::strlen(value);
  const auto parsed = std::from_chars(negative ? value + 1 : value, end, seed);
  if (parsed.ec != std::errc() || parsed.ptr != end)
    refuse("SIGIL_SEED", "a whole number of at most 64 bits");
  return negative ? -seed : seed;
}

Settings readSettings() {
  return {
      .virtualTime = choose("SIGIL_TIME", {"virtual"}, "virtual, or unset") != 0,
      .scheduler = static_cast<Settings::Scheduler>(
          choose("SIGIL_SCHEDULER", {"fifo", "lifo", "random"}, "fifo, lifo or random")),
      .progress = static_cast<Settings::Progress>(choose("SIGIL_PROGRESS", {"0", "1"}, "0 or 1")),
      .seed = readSeed(),
      .traceFile = variable("SIGIL_TRACE"),
  };
}

} // namespace

Settings& settings() {
  static Settings current = readSettings();
  return current;
}

} // namespace sigil
