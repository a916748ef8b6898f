// Seeded properties of the scheduler. They run under virtual time, and `runCooperative` takes the random policy.
#pragma once

#include "sigil/native/fiber.h"

#include <cstdint>

/// Notes a problem with the seed that is being tried.
void expect(bool holds, const char* otherwise);

/// Tries `count` seeds, or just SIGIL_TEST_SEED, and fails with the first that has a problem or leaks.
/// Returns whether all `count` have passed.
bool forEachSeed(std::uint64_t count, void (*attempt)(std::uint64_t seed));

/// Takes the three policies in turn.
template <class T>
sigil::Task<T> runUnderPolicy(std::uint64_t number, sigil::Fn<T()> main, sigil::Site site) {
  switch (number % 3) {
  case 0: return sigil::fiber::runAsync(std::move(main), site);
  case 1: return sigil::fiber::runLifo(std::move(main), site);
  default: return sigil::fiber::runCooperative(std::move(main), site);
  }
}
