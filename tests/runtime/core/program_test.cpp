// How programs end.
#include "sigil/core/core.h"
#include "support/forked.h"

#include <csignal>
#include <cstdlib>
#include <doctest/doctest.h>
#include <string>
#include <sys/resource.h>
#include <unistd.h>

using namespace sigil;
using sigilc::testing::Ending;

namespace {

Ending run(void (*entry)(), void (*prepare)() = [] {}) {
  return sigilc::testing::runForked([&] {
    prepare();
    return runProgram(0, nullptr, entry);
  });
}

/// A sanitizer cannot run under such a limit.
void limitAddressSpace() {
  const rlimit limit{rlim_t{1} << 30, rlim_t{1} << 30};
  if (!underSanitizer())
    setrlimit(RLIMIT_AS, &limit);
}

Int depthOf(Int levels) {
  const volatile Int below = levels == 0 ? 0 : depthOf(levels - 1) + 1;
  return below;
}

} // namespace

TEST_CASE("the two streams keep their order, and a fault comes last with its context") {
  const Ending ending = run([] {
    atProgramEnd([] { detail::writeErrorBytes("ended\n", 6); });
    setFaultContext([](char* text, std::size_t capacity) { std::snprintf(text, capacity, " (child 3)"); });
    writeOutputLine("one"_s);
    writeError("two\n"_s);
    writeOutputLine("three"_s);
    divide(1, 0, "main.sigil:4:7");
  });
  CHECK(ending.status == 70);
  CHECK(ending.output == "one\ntwo\nthree\nmain.sigil:4:7: runtime error: division by zero (child 3)\nended\n");
}

TEST_CASE("arithmetic faults exactly where the result does not fit") {
  CHECK(remainder(INT64_MIN, -1, nullptr) == 0);
  CHECK(divide(-7, 2, nullptr) == -3);
  CHECK(run([] { divide(INT64_MIN, -1, nullptr); }).status == 70);
  CHECK(run([] { negate(INT64_MIN, nullptr); }).status == 70);
  CHECK(run([] { listOf<Int>({1}).at(-1, nullptr); }).status == 70);
}

TEST_CASE("recursion goes a million deep in a gigabyte of address space") {
  CHECK(run([] { printResult(depthOf(1'000'000)); }, limitAddressSpace).output == "1000000\n");
}

TEST_CASE("running out of stack or memory is a fault") {
  const Ending overflow = run([] { printResult(depthOf(-1)); }, limitAddressSpace);
  CHECK(overflow.status == 70);
  CHECK(overflow.output.find("runtime error: stack overflow") != std::string::npos);

  const Ending exhausted = run([] { allocate(std::size_t{1} << 46); }, limitAddressSpace);
  CHECK(exhausted.status == 70);
  CHECK(exhausted.output.ends_with("runtime error: out of memory\n"));
}

TEST_CASE("a program whose reader has gone ends quietly") {
  const auto closeReader = [] {
    int ends[2] = {};
    REQUIRE(pipe(ends) == 0);
    close(ends[0]);
    dup2(ends[1], STDOUT_FILENO);
  };
  const Ending ending = run([] { writeOutputLine("unread"_s); }, closeReader);
  CHECK(ending.status == 141);
  CHECK(ending.output.empty());
}

TEST_CASE("output that cannot be written is a fault") {
  const Ending ending = run([] { writeOutputLine("lost"_s); }, [] { REQUIRE(std::freopen("/dev/full", "w", stdout)); });
  CHECK(ending.status == 70);
  CHECK(ending.output.find("cannot write to standard output") != std::string::npos);
}

TEST_CASE("a signal does not lose buffered output") {
  const Ending ending = run([] {
    writeOutput("so far"_s);
    std::raise(SIGTERM);
  });
  CHECK(ending.status == -SIGTERM);
  CHECK(ending.output == "so far");
}

TEST_CASE("an unknown setting is refused before the program starts") {
  const Ending ending = run([] { writeOutput("started"_s); }, [] { setenv("SIGIL_SEED", "12x", 1); });
  CHECK(ending.status == 2);
  CHECK(ending.output.ends_with("SIGIL_SEED is \"12x\", but must be a whole number of at most 64 bits\n"));
}
