// Random fiber programs, as trees that schedules_test.cpp interprets.
#pragma once

#include "sigil/core/random.h"

#include <array>
#include <vector>

enum class Op {
  Yield,
  Sleep,
  Send,
  Recv,
  TryRecv,
  Select,
  Close,
  Await,
  TryAwait,
  Cancel,
  Fail,
  // These have bodies.
  Fork,
  Attempt,
  Finally,
  OnCancel,
  Scope,
  Region,
  Race,
  Timeout,
  Run,
};

struct Step;
using Plan = std::vector<Step>;

struct Step {
  Op op;
  sigil::Int number; ///< Picks the channel or fiber, or gives a time or width.
  std::vector<Plan> bodies;
};

class PlanGenerator {
public:
  explicit PlanGenerator(std::uint64_t seed) : random_(seed) {}

  Plan generate(int depth, bool inCleanup) {
    Plan plan;
    for (sigil::Int left = random_.between(1, depth >= 4 ? 8 : 4); left > 0; --left) {
      plan.push_back(step(depth, inCleanup));
    }
    return plan;
  }

private:
  template <std::size_t Count>
  Op pick(const std::array<Op, Count>& ops) {
    return ops[random_.between(0, Count - 1)];
  }

  Op leaf() {
    if (random_.between(0, 24) == 0) {
      return pick(std::array{Op::Fail, Op::Fail, Op::Close});
    }
    return pick(std::array{Op::Yield, Op::Yield, Op::Sleep, Op::Send, Op::Send, Op::Send, Op::Recv, Op::TryRecv,
                           Op::Select, Op::Await, Op::TryAwait, Op::Cancel, Op::Cancel});
  }

  Op compound() {
    return pick(std::array{Op::Fork, Op::Fork, Op::Fork, Op::Fork, Op::Attempt, Op::Finally, Op::OnCancel, Op::Scope,
                           Op::Region, Op::Race, Op::Timeout, Op::Run});
  }

  sigil::Int bodyCount(Op op) {
    switch (op) {
    case Op::Scope:
    case Op::Region: return random_.between(0, 3);
    case Op::Finally:
    case Op::OnCancel:
    case Op::Race: return 2;
    default: return op >= Op::Fork ? 1 : 0;
    }
  }

  Step step(int depth, bool inCleanup) {
    Step step{depth > 0 && random_.between(0, 4) < depth ? compound() : leaf(), random_.between(0, 59), {}};
    for (sigil::Int index = 0, count = bodyCount(step.op); index < count; ++index) {
      const bool isCleanup = index == 1 && (step.op == Op::Finally || step.op == Op::OnCancel);
      step.bodies.push_back(generate(isCleanup ? depth / 2 : depth - 1, inCleanup || isCleanup));
    }
    // A deadlock among cleanups is a fault, so whatever could wait for ever in one gets a time limit.
    // Elsewhere some do, or most programs would deadlock early.
    if (step.op >= Op::Send && step.op <= Op::TryAwait && (inCleanup || random_.between(0, 4) < depth + 1)) {
      return {Op::Timeout, 5, {{step}}};
    }
    return step;
  }

  sigil::Random random_;
};
