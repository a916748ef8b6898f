// Runs random fiber programs under every policy, and checks what must hold for any schedule.
#include "plan.h"
#include "property.h"

#include "sigil/core/text.h"
#include "sigil/fiber/region.h"
#include "sigil/native/fiber.h"
#include "sigil/native/time.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <set>

using namespace sigil;

namespace {

constexpr Site site = "plan.sigil:1:1";
constexpr std::size_t channelCount = 3;

struct Guard {
  bool always;
  bool bodyStarted = false;
  bool bodyReturned = false;
  int cleanups = 0;
};

struct Tally {
  Int messages = 0;
  Int cleanups = 0;
  Int unwinds = 0;
  Int deadlocks = 0;
} tally;

/// Everything that one program did.
struct Record {
  std::deque<Guard> guards;
  Int lastMessage = 0;
} record;

struct RunState {
  std::vector<fiber::Chan<List<Int>>> channels;
  std::vector<fiber::Fiber<List<Int>>> fibers;
  std::multiset<Int> sent;
  std::multiset<Int> received;
};

/// The frames that are alive within a run, scope, region, race or timeout.
struct Extent {
  Int frames = 0;
};

struct Context {
  RunState* run;
  Extent* nursery; ///< Of the scope or run that takes forks.
  Extent* extent;
};

struct FrameCount {
  explicit FrameCount(Extent& extent) : extent(extent) { ++extent.frames; }
  ~FrameCount() {
    --extent.frames;
    tally.unwinds += returned ? 0 : 1;
  }

  Extent& extent;
  bool returned = false;
};

/// Checks, however the frame that holds it is left, that the fibers counted in it have ended.
struct ClosedExtent : Extent {
  ~ClosedExtent() { expect(frames == 0, "a fiber outlived its run, scope, region, race or timeout"); }
};

Task<List<Int>> perform(const Plan& plan, Context context);

Fn<List<Int>()> workOf(const Plan& plan, Context context) {
  return [&plan, context] { return perform(plan, context); };
}

Task<Unit> runCleanup(const Plan& plan, Context context, Guard& guard) {
  ++guard.cleanups;
  ++tally.cleanups;
  expect(guard.always || !guard.bodyReturned, "onCancel ran its cleanup after a normal return");
  {
    struct Shielded {
      ~Shielded() { expect(survived, "a cleanup was cut short because it suspended"); }
      bool survived = false;
    } shielded;
    co_await fiber::yield();
    co_await time::sleepMs(1);
    shielded.survived = true;
  }
  co_await perform(plan, context);
  co_return Unit();
}

Task<List<Int>> runBody(const Plan& plan, Context context, Guard& guard) {
  guard.bodyStarted = true;
  // `attempt` lets only cancellations through, so an onCancel around it must run unless the body returns.
  Task<Result<List<Int>, String>> attempted = fiber::attempt<List<Int>>(workOf(plan, context));
  const Result<List<Int>, String> result = co_await attempted;
  guard.bodyReturned = true;
  if (result.is<Err<String>>()) {
    co_await fiber::fail(result.as<Err<String>>()._0);
  }
  co_return listOf<Int>(1);
}

Task<List<Int>> guarded(const Step& step, Context context) {
  Guard& guard = record.guards.emplace_back(Guard{step.op == Op::Finally});
  const Fn<List<Int>()> body = [&step, context, &guard] { return runBody(step.bodies[0], context, guard); };
  const Fn<Unit()> cleanup = [&step, context, &guard] { return runCleanup(step.bodies[1], context, guard); };
  return guard.always ? fiber::finally<List<Int>>(body, cleanup) : fiber::onCancel<List<Int>>(body, cleanup);
}

Task<Unit> communicate(const Step& step, RunState& run) {
  const auto& channel = run.channels[step.number % channelCount];
  if (step.op == Op::Send) {
    const Int id = ++record.lastMessage;
    List<Int> message = listOf<Int>(id);
    co_await fiber::send(channel, std::move(message), site);
    run.sent.insert(id);
  } else if (step.op == Op::Recv) {
    const List<Int> message = co_await fiber::recv(channel, site);
    run.received.insert(message[0]);
  } else if (step.op == Op::TryRecv) {
    Task<Option<List<Int>>> receiving = fiber::tryRecv(channel, site);
    const Option<List<Int>> message = co_await receiving;
    if (message.is<Some<List<Int>>>()) {
      run.received.insert(message.as<Some<List<Int>>>()._0[0]);
    }
  } else {
    using Selected = Tuple<Int, List<Int>>;
    const auto& other = run.channels[step.number / channelCount % channelCount];
    Task<Option<Selected>> selecting = fiber::select(listOf<fiber::Chan<List<Int>>>(channel, other), site);
    const Option<Selected> selected = co_await selecting;
    if (selected.is<Some<Selected>>()) {
      run.received.insert(selected.as<Some<Selected>>()._0._1[0]);
    }
  }
  co_return Unit();
}

void fork(const Step& step, Context context) {
  const auto handle = fiber::fork(workOf(step.bodies[0], {context.run, context.nursery, context.nursery}), site);
  if (step.number % 4 != 0) {
    context.run->fibers.push_back(handle);
  }
}

Task<Unit> useFiber(const Step& step, RunState& run) {
  if (run.fibers.empty()) {
    co_return Unit();
  }
  const auto target = run.fibers[step.number % run.fibers.size()];
  if (step.op == Op::Cancel) {
    fiber::cancel(target, site);
  } else if (step.op == Op::Await) {
    const List<Int> result = co_await fiber::await(target, site);
    expect(result.size() == 1, "await gave something other than the fiber's result");
  } else {
    co_await fiber::tryAwait(target, site);
  }
  co_return Unit();
}

Task<Result<List<Int>, Int>> regionChild(const Plan& plan, Context context) {
  List<Int> value = co_await perform(plan, context);
  co_return plan.size() == 2 ? Result<List<Int>, Int>(Err<Int>{2}) : Ok<List<Int>>{std::move(value)};
}

Task<List<ConcurrentOutcome<List<Int>, Int>>> startRegion(Region<List<Int>, Int>& region, const Step& step,
                                                          Context context) {
  if (step.number % 2 == 0) {
    region.windowMs(Some<Int>{2});
  }
  if (step.number % 5 < 2) {
    region.stopOn([](Int) { return true; });
  }
  for (const Plan& body : step.bodies) {
    region.spawn([&body, context] { return regionChild(body, context); });
  }
  return region.run();
}

Task<List<List<Int>>> startScope(const Step& step, Context context) {
  List<Fn<List<Int>()>> tasks;
  for (const Plan& body : step.bodies) {
    tasks.push(workOf(body, context));
  }
  return fiber::scope<List<Int>>(std::move(tasks), site);
}

Task<Unit> structured(const Step& step, Context outer) {
  ClosedExtent extent;
  const Context context{outer.run, step.op == Op::Scope ? &extent : outer.nursery, &extent};
  if (step.op == Op::Scope) {
    const List<List<Int>> results = co_await startScope(step, context);
    expect(std::all_of(results.begin(), results.end(), [](const List<Int>& result) { return result.size() == 1; }),
           "a scope returned without a task's result");
  } else if (step.op == Op::Region) {
    Region<List<Int>, Int> region("batch", step.number % 3, site);
    const auto outcomes = co_await startRegion(region, step, context);
    expect(outcomes.size() == std::ssize(step.bodies), "a region lost an outcome");
  } else if (step.op == Op::Race) {
    Task<List<Int>> racing = fiber::race(workOf(step.bodies[0], context), workOf(step.bodies[1], context), site);
    const List<Int> result = co_await racing;
    expect(result.size() == 1, "a race returned without a result");
  } else {
    Task<Option<List<Int>>> limited = fiber::timeout(step.number % 6, workOf(step.bodies[0], context), site);
    co_await limited;
  }
  co_return Unit();
}

/// Runs when every other fiber of the run has ended, and takes what is still queued.
Task<Unit> drain(RunState& run) {
  for (const auto& channel : run.channels) {
    fiber::close(channel, site);
    for (bool more = true; more;) {
      Task<Option<List<Int>>> receiving = fiber::tryRecv(channel, site);
      const Option<List<Int>> message = co_await receiving;
      more = message.is<Some<List<Int>>>();
      if (more) {
        run.received.insert(message.as<Some<List<Int>>>()._0[0]);
      }
    }
  }
  tally.messages += std::ssize(run.sent);
  expect(run.sent == run.received, "a message was lost, or received without its send completing");
  co_return Unit();
}

/// With `drained`, the plan runs in a scope, so that the channels can be checked inside the run once it is over.
Task<List<Int>> startMain(const Plan& plan, RunState& run, Extent& extent, bool drained) {
  run.channels = {fiber::bounded<List<Int>>(0), fiber::bounded<List<Int>>(1), fiber::channel<List<Int>>()};
  const Fn<List<Int>()> work = workOf(plan, {&run, &extent, &extent});
  if (!drained) {
    return work.task();
  }
  const auto scoped = [](Fn<List<Int>()> task) -> Task<List<Int>> {
    Task<List<List<Int>>> scope = fiber::scope<List<Int>>(listOf<Fn<List<Int>()>>(task), site);
    const List<List<Int>> results = co_await scope;
    co_return results[0];
  };
  return fiber::finally<List<Int>>([scoped, work] { return scoped(work); }, [&run] { return drain(run); });
}

Task<List<Int>> runPlan(const Plan& plan, Int variant) {
  RunState run;
  ClosedExtent extent;
  const Fn<List<Int>()> main = [&] { return startMain(plan, run, extent, variant % 4 != 0); };
  Task<List<Int>> running = runUnderPolicy(variant, main, site);
  co_return co_await running;
}

Task<List<Int>> perform(const Plan& plan, Context context) {
  FrameCount count(*context.extent);
  for (const Step& step : plan) {
    switch (step.op) {
    case Op::Yield: co_await fiber::yield(); break;
    case Op::Sleep: co_await time::sleepMs(step.number % 5); break;
    case Op::Send:
    case Op::Recv:
    case Op::TryRecv:
    case Op::Select: co_await communicate(step, *context.run); break;
    case Op::Close: fiber::close(context.run->channels[step.number % channelCount], site); break;
    case Op::Await:
    case Op::TryAwait:
    case Op::Cancel: co_await useFiber(step, *context.run); break;
    case Op::Fail: {
      String reason = validText("a failure whose message needs a buffer");
      co_await fiber::fail(std::move(reason));
      break;
    }
    case Op::Fork: fork(step, context); break;
    case Op::Attempt: {
      Task<Result<List<Int>, String>> attempted = fiber::attempt(workOf(step.bodies[0], context));
      co_await attempted;
      break;
    }
    case Op::Finally:
    case Op::OnCancel: co_await guarded(step, context); break;
    case Op::Scope:
    case Op::Region:
    case Op::Race:
    case Op::Timeout: co_await structured(step, context); break;
    case Op::Run: co_await runPlan(step.bodies[0], step.number); break;
    }
  }
  count.returned = true;
  co_return listOf<Int>(1);
}

void checkGuards() {
  for (const Guard& guard : record.guards) {
    const bool due = guard.bodyStarted && (guard.always || !guard.bodyReturned);
    expect(guard.cleanups == (due ? 1 : 0), "a cleanup did not run exactly once");
  }
}

void trySchedule(std::uint64_t seed) {
  record = {};
  // Three seeds in a row share a program, and so run it under each policy.
  const Plan plan = PlanGenerator(seed / 3).generate(4, false);
  const auto result = runToEnd(fiber::attempt<List<Int>>([&] { return runPlan(plan, static_cast<Int>(seed)); }));
  tally.deadlocks += result.is<Err<String>>() && bytesOf(result.as<Err<String>>()._0).starts_with("deadlock") ? 1 : 0;
  checkGuards();
}

} // namespace

TEST_CASE("any schedule runs each cleanup once, loses no message, lets no fiber escape and leaks nothing") {
  if (forEachSeed(12'000, trySchedule)) {
    // The programs must reach what they are meant to test.
    CHECK(tally.messages > 10'000);
    CHECK(tally.cleanups > 10'000);
    CHECK(tally.unwinds > 10'000);
    CHECK(tally.deadlocks > 500);
  }
}
