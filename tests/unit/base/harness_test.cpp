// The test harness itself.
#include "support/forked.h"

#include <doctest/doctest.h>

TEST_CASE("fails a REQUIRE" * doctest::skip()) {
  REQUIRE_MESSAGE(false, "first failure");
  FAIL_CHECK("second failure");
}

TEST_CASE("a failed REQUIRE stops its test") {
  const auto [status, output] = sigilc::testing::runForked(
      [] { return execl("/proc/self/exe", "test", "--no-skip", "--test-case=fails a REQUIRE", nullptr); });
  CHECK(status == 1);
  CHECK(output.contains("first failure"));
  CHECK_FALSE(output.contains("second failure"));
}
