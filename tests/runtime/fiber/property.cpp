#include "property.h"

#include "sigil/core/settings.h"
#include "sigil/fiber/scheduler.h"

#include <doctest/doctest.h>

#include <cstdlib>
#include <cstring>
#include <set>
#include <string>

namespace {

sigil::Int blocksInUse = 0;
std::set<std::string> problems;

} // namespace

extern "C" {

/// Its presence tells the runtime to use no pools, so that every block comes from malloc.
[[gnu::weak]] void __lsan_do_leak_check() {}

void* __real_malloc(std::size_t size);
void __real_free(void* block);

void* __wrap_malloc(std::size_t size) {
  ++blocksInUse;
  return std::memset(__real_malloc(size), 0xA5, size);
}

void __wrap_free(void* block) {
  blocksInUse -= block != nullptr ? 1 : 0;
  __real_free(block);
}
}

void expect(bool holds, const char* otherwise) {
  if (!holds) {
    problems.insert(otherwise);
  }
}

bool forEachSeed(std::uint64_t count, void (*attempt)(std::uint64_t seed)) {
  sigil::settings().virtualTime = true;
  sigil::settings().scheduler = sigil::Settings::Scheduler::Random;
  const char* only = std::getenv("SIGIL_TEST_SEED");
  const std::uint64_t first = only != nullptr ? std::strtoull(only, nullptr, 10) : 1;
  for (std::uint64_t seed = first; seed <= (only != nullptr ? first : count); ++seed) {
    INFO("SIGIL_TEST_SEED=", seed);
    const auto countLeakedBlocks = [&] {
      sigil::sched::reseedDraws(seed);
      const sigil::Int blocksBefore = blocksInUse;
      attempt(seed);
      return blocksInUse - blocksBefore;
    };
    // A leak repeats; the first allocation of a global container does not.
    if (countLeakedBlocks() != 0) {
      expect(countLeakedBlocks() == 0, "memory leaked");
    }
    if (!problems.empty()) {
      for (const std::string& problem : std::exchange(problems, {})) {
        FAIL_CHECK(problem);
      }
      return false;
    }
  }
  return only == nullptr;
}
