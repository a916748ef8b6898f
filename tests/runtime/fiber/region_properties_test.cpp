// The rules of regions, checked under virtual time for random widths, policies and children.
#include "property.h"

#include "sigil/core/random.h"
#include "sigil/fiber/region.h"
#include "sigil/native/fiber.h"
#include "sigil/native/time.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

using namespace sigil;

namespace {

constexpr Site site = "batch.sigil:1:1";
constexpr Int never = -1;

struct Jitter {
  Int max;
  Int min;
};

enum class End { Ok, Err, Fatal };

struct Child {
  Int ms; ///< Negative: it does not suspend.
  End end;
  Int startedAt = never;
};

struct Batch {
  explicit Batch(std::uint64_t seed) {
    Random random(seed);
    width = random.between(-1, 6);
    windowMs = random.between(0, 1) * random.between(-5, 60);
    if (random.between(0, 1) == 0) {
      jitter = {random.between(-2, 20), random.between(-2, 12)};
    }
    const Int fatalOdds = random.between(0, 1) == 0 ? 1000 : 12;
    for (Int left = random.between(0, 30); left > 0; --left) {
      const End ordinary = random.between(0, 3) == 0 ? End::Err : End::Ok;
      children.push_back({random.between(0, 2) == 0 ? random.between(-1, 0) : random.between(1, 40),
                          random.between(0, fatalOdds) == 0 ? End::Fatal : ordinary});
    }
    spawned = random.between(0, std::ssize(children));
  }

  Int slots() const { return std::max<Int>(width, 1); }
  Int jitterMin() const { return std::max<Int>(jitter.min, 0); }
  Int jitterMax() const { return std::max(jitter.max, jitterMin()); }

  Int width;
  Int windowMs;
  Jitter jitter{0, 0};
  std::vector<Child> children;
  Int spawned; ///< The first so many children come from `spawn`, the rest from `spawnEach`.

  Int origin = time::now();
  std::vector<Int> startOrder;
  std::vector<Int> starts;
  std::vector<Int> ends;
  Int live = 0;
  Int mostLive = 0;
  Int stoppedAt = never;
  bool startedAfterStop = false;
  bool askedAfterStop = false;

  Int elapsed() const { return time::now() - origin; }
};

using Outcomes = List<ConcurrentOutcome<Int, Int>>;

Task<Result<Int, Int>> runChild(Batch& batch, Int index) {
  Child& child = batch.children[index];
  child.startedAt = batch.elapsed();
  batch.startOrder.push_back(index);
  batch.starts.push_back(child.startedAt);
  batch.startedAfterStop = batch.startedAfterStop || batch.stoppedAt != never;
  batch.mostLive = std::max(batch.mostLive, ++batch.live);
  if (child.ms >= 0) {
    co_await time::sleepMs(child.ms);
  }
  --batch.live;
  batch.ends.push_back(batch.elapsed());
  co_return child.end == End::Ok ? Result<Int, Int>(Ok<Int>{index}) : Err<Int>{index};
}

void describe(Region<Int, Int>& region, Batch& batch) {
  region.jitterMs(Option<Jitter>(Some<Jitter>{batch.jitter}));
  region.windowMs(Some<Int>{batch.windowMs});
  region.stopOn([&batch](Int index) {
    batch.askedAfterStop = batch.askedAfterStop || batch.stoppedAt != never;
    if (batch.children[index].end == End::Fatal) {
      batch.stoppedAt = batch.elapsed();
    }
    return batch.stoppedAt != never;
  });
  List<Int> rest;
  for (Int index = 0; index < std::ssize(batch.children); ++index) {
    if (index < batch.spawned) {
      region.spawn([&batch, index] { return runChild(batch, index); });
    } else {
      rest.push(index);
    }
  }
  region.spawnEach<Int>(rest, [&batch](Int index) { return runChild(batch, index); });
}

Task<Outcomes> runBatch(Batch& batch) {
  Region<Int, Int> region("batch", batch.width, site);
  describe(region, batch);
  co_return co_await region.run();
}

void checkOutcomes(const Batch& batch, const Outcomes& outcomes) {
  Outcomes expected;
  for (const Child& child : batch.children) {
    const Int index = expected.size();
    if (child.startedAt == never) {
      expected.push(Aborted{});
      expect(batch.stoppedAt != never, "a child never started, though nothing stopped the region");
    } else if (child.end == End::Ok) {
      expected.push(Success<Int>{index});
    } else {
      expected.push(Failure<Int>{index});
    }
  }
  expect(outcomes == expected, "the outcomes are not the children's, in order");
}

/// The earliest time at which width and window allow the start with this number.
Int allowedAt(const Batch& batch, Int start) {
  const Int earlier = start - batch.slots();
  return earlier < 0 ? 0 : std::max(batch.ends[earlier], batch.starts[earlier] + batch.windowMs);
}

void checkTimes(const Batch& batch) {
  const Int started = std::ssize(batch.starts);
  for (Int start = 0; start < started; ++start) {
    expect(batch.starts[start] >= allowedAt(batch, start) + batch.jitterMin(), "a child started too early");
    expect(batch.starts[start] <= allowedAt(batch, start) + batch.jitterMax(), "a child waited needlessly");
  }
  if (started < std::ssize(batch.children)) {
    expect(batch.stoppedAt <= allowedAt(batch, started) + batch.jitterMax(), "a child was due before the stop");
  }
  expect(batch.elapsed() == (batch.ends.empty() ? 0 : batch.ends.back()), "the region outlasted its last child");
}

void tryBatch(std::uint64_t seed) {
  Batch batch(seed);
  const Outcomes outcomes = runToEnd(runUnderPolicy<Outcomes>(seed, [&batch] { return runBatch(batch); }, site));
  checkOutcomes(batch, outcomes);
  checkTimes(batch);
  expect(batch.live == 0, "a child outlived the region");
  expect(batch.mostLive <= batch.slots(), "more children were live than the width allows");
  expect(!batch.startedAfterStop, "a child started after the stop");
  expect(!batch.askedAfterStop, "stopOn was asked after it had said true");
  expect(batch.jitterMin() < batch.jitterMax() || std::is_sorted(batch.startOrder.begin(), batch.startOrder.end()),
         "children started out of order");
}

void tryJitter(std::uint64_t seed) {
  Batch batch(seed);
  batch.width = 4000;
  batch.jitter = {6, 3};
  batch.children.assign(4000, {never, End::Ok});
  runToEnd(runBatch(batch));
  for (Int delay = 3; delay <= 6; ++delay) {
    const auto draws = std::count(batch.starts.begin(), batch.starts.end(), delay);
    expect(draws > 850 && draws < 1150, "the delays are not uniform");
  }
}

} // namespace

TEST_CASE("regions keep order, width and window, start nothing after a stop, and never wait needlessly") {
  forEachSeed(6'000, tryBatch);
}

TEST_CASE("jitter draws every delay from min to max about equally often") { forEachSeed(3, tryJitter); }
