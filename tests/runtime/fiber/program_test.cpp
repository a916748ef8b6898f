// How whole programs end: faults, failures and signals, and what they leave on stderr and in a trace.
#include "sigil/core/settings.h"
#include "sigil/core/text.h"
#include "sigil/fiber/region.h"
#include "sigil/native/clock.h"
#include "sigil/native/fiber.h"
#include "sigil/native/stream.h"
#include "sigil/native/time.h"
#include "support/forked.h"

#include <doctest/doctest.h>
#include <llvm/Support/JSON.h>

#include <csignal>
#include <format>
#include <map>
#include <string>
#include <unistd.h>

using namespace sigil;
using sigilc::testing::Ending;

namespace {

Ending run(Task<Unit> (*entry)(), Settings chosen = {.virtualTime = true}) {
  return sigilc::testing::runForked([&] {
    std::signal(SIGINT, SIG_DFL);
    settings() = chosen;
    return runProgram(0, nullptr, entry);
  });
}

void checkEnds(Task<Unit> (*entry)(), int status, const std::string& output) {
  const Ending ended = run(entry);
  CHECK(ended.status == status);
  CHECK(ended.output == output);
}

Unit say(const char* text) {
  writeOutputLine(validText(text));
  return {};
}

Task<Unit> receiveFrom(fiber::Chan<Unit> channel) { co_return co_await fiber::recv(channel, "p:3:1"); }
Task<Unit> block() { return receiveFrom(fiber::channel<Unit>()); }
Task<Unit> sleepFor(Int ms) { co_return co_await time::sleepMs(ms); }
Task<Unit> inRun(Fn<Unit()> main) { return fiber::runAsync(std::move(main), "p:1:1"); }

Task<Unit> slowCleanup() {
  co_await time::sleepMs(5);
  co_return say("cleaned up");
}

Task<Unit> withCleanup(Fn<Unit()> body) { return fiber::finally<Unit>(std::move(body), slowCleanup); }

using Child = Task<Result<Int, Int>>;

Task<Unit> batch(const char* name, Int width, Int windowMs, List<Int> items, Child (*child)(Int)) {
  Region<Int, Int> region(name, width, "p:5:1");
  region.windowMs(Some<Int>{windowMs});
  region.stopOn([](Int error) { return error < 0; });
  region.spawnEach<Int>(items, child);
  co_await region.run();
  co_return Unit();
}

Child divideBy(Int divisor) { co_return Ok<Int>{divide(6, divisor, "p:7:1")}; }

Child divideAll(Int last) {
  Task<Unit> inner = batch("inner", 1, 0, listOf<Int>(1, 2, last), divideBy);
  co_await inner;
  co_return Ok<Int>{0};
}

Child nap(Int ms) {
  co_await time::sleepMs(ms);
  co_return ms % 2 == 0 ? Result<Int, Int>(Ok<Int>{ms}) : Err<Int>{ms};
}

} // namespace

TEST_CASE("a deadlock names where each fiber was forked and where it waits") {
  const auto main = [] {
    fiber::fork<Unit>(block, "p:2:1");
    for (int count = 0; count < 3; ++count) {
      fiber::fork<Unit>(block, "p:4:1");
    }
    return block();
  };
  static const Fn<Unit()> stuck = main;
  checkEnds([] { return inRun(stuck); }, 1,
            "deadlock: every fiber of the run waits for another\n"
            "  main, started at p:1:1, waits at p:3:1\n"
            "  a fiber forked at p:2:1 waits at p:3:1\n"
            "  3 fibers forked at p:4:1 wait at p:3:1\n");
}

TEST_CASE("a deadlock among cleanups is a fault") {
  checkEnds([] { return inRun([] { return fiber::finally<Unit>(block, block); }); }, 70,
            "p:1:1: runtime error: deadlock in a cleanup, which cannot be cancelled\n"
            "  main, started at p:1:1, waits at p:3:1\n");
}

TEST_CASE("a handle of an enclosing run is a fault, which runs cleanups") {
  static const Fn<Unit()> main = [] { return inRun([chan = fiber::channel<Unit>()] { return receiveFrom(chan); }); };
  checkEnds([] { return withCleanup([] { return inRun(main); }); }, 70,
            "cleaned up\np:3:1: runtime error: this channel belongs to another run; a handle works only in the run "
            "that made it\n");
}

TEST_CASE("waiting for a stream that nobody can feed is a fault") {
  const auto main = []() -> Task<Unit> {
    const auto hub = stream::hub<Int>();
    const auto source = stream::subscribe(hub._0);
    co_await stream::next(source._0, "p:9:1");
    co_return Unit();
  };
  checkEnds(main, 70, "p:9:1: runtime error: deadlock: every fiber waits, and nothing is left that could wake one\n");
}

TEST_CASE("an extern with Clock is a fault only inside runClock") {
  const auto main = [] {
    clock::requireRealClock("p:1:1");
    return clock::runClock<Unit>([] { return clock::requireRealClock("p:2:1"), Unit(); });
  };
  const Ending ended = run(main);
  CHECK(ended.status == 70);
  CHECK(ended.output.starts_with("p:2:1: runtime error: an extern with !Clock"));
}

TEST_CASE("a fault names the regions and children that it happened in") {
  checkEnds([] { return batch("outer", 2, 0, listOf<Int>(3, 0), divideAll); }, 70,
            "p:7:1: runtime error: division by zero (in region inner, child 2) (in region outer, child 1)\n");
}

TEST_CASE("a signal runs the cleanups, and then ends the program by that signal") {
  checkEnds([] { return withCleanup([] { return raise(SIGINT), say("still running"), sleepFor(1000); }); }, -SIGINT,
            "still running\ncleaned up\n");
  checkEnds([] { return withCleanup([] { return raise(SIGTERM), say("returned"); }); }, -SIGTERM,
            "returned\ncleaned up\n");
}

TEST_CASE("a signal ends the program at once with no cleanup pending, or when it is the second") {
  checkEnds([] { return say("before"), raise(SIGINT), say("after"), sleepFor(1); }, -SIGINT, "before\n");
  checkEnds([] { return withCleanup([] { return raise(SIGINT), raise(SIGINT), say("after"); }); }, -SIGINT, "");
}

TEST_CASE("a signal ends a program that reaches no suspension point") {
  checkEnds([] { return withCleanup([] { return raise(SIGINT), pause(), say("after"); }); }, -SIGINT, "");
}

TEST_CASE("a trace has a track for each slot, with its waits, runs and outcomes") {
  const Ending ended = run([] { return batch("naps", 2, 100, listOf<Int>(10, 21, 30, -1, 2), nap); },
                           {.virtualTime = true, .traceFile = "/dev/stdout"});
  auto trace = llvm::json::parse(ended.output);
  REQUIRE(static_cast<bool>(trace));
  std::map<Int, std::string> tracks;
  for (const llvm::json::Value& value : *trace->getAsObject()->getArray("traceEvents")) {
    if (const llvm::json::Object& event = *value.getAsObject(); event.getString("ph") == "X") {
      const auto getMs = [&](const char* key) { return static_cast<int>(*event.getNumber(key) / 1000); };
      const std::string outcome =
          event.getString("cat") == "run" ? " " + event.getObject("args")->getString("outcome")->str() : "";
      tracks[*event.getInteger("tid")] +=
          std::format("{} at {} for {}{}; ", event.getString("name")->str(), getMs("ts"), getMs("dur"), outcome);
    }
  }
  CHECK(tracks[0] == "naps at 0 for 130; ");
  CHECK(tracks[1] == "child 0 at 0 for 10 Success; wait at 10 for 90; child 2 at 100 for 30 Success; ");
  CHECK(tracks[2] == "child 1 at 0 for 21 Failure; wait at 21 for 79; child 3 at 100 for 0 Failure; ");
}

TEST_CASE("progress is reported only for a region that runs over a second") {
  const Settings reporting{.progress = Settings::Progress::On};
  CHECK(run([] { return batch("quick", 2, 0, listOf<Int>(2, 4), nap); }, reporting).output.empty());
  const Ending slow = run([] { return batch("slow", 2, 0, listOf<Int>(1, 2, 1400), nap); }, reporting);
  CHECK(slow.output.starts_with("slow 2/3 done, 1 running, 1 failed, "));
  CHECK(slow.output.ends_with("\nslow 3/3 done, 0 running, 1 failed, ended\n"));
}
