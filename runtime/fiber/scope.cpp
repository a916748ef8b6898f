#include "sigil/fiber/operations.h"
#include "sigil/fiber/scheduler.h"

namespace sigil::sched {
namespace {

struct ScopeTask : Fiber, Pooled {
  using Fiber::Fiber;
};

class Scope final : public Group {
public:
  explicit Scope(Fiber& owner) : Group(owner, nullptr, this) {}

  void add(Work work, void* result, Site site) {
    auto* task = new ScopeTask(site);
    task->assign(work, result);
    launch(*task);
    ++tasksLeft_;
  }

  void ended(Fiber& member, Ending& ending) override {
    --tasksLeft_;
    retire(member);
    delete static_cast<ScopeTask*>(&member);
    if (ending.failed) {
      fail(ending);
    } else if (!taskCancelled_ && !failed() && live() > 0 && (ending.cancelled || tasksLeft_ == 0)) {
      cancelMembers();
    }
    taskCancelled_ = taskCancelled_ || ending.cancelled;
  }

  bool taskCancelled() const { return taskCancelled_; }

private:
  Int tasksLeft_ = 0;
  bool taskCancelled_ = false;
};

} // namespace

Routine scope(List<Fn<Unit()>> tasks, const WorkType& type, std::size_t stride, void* (*prepare)(void* list, Int count),
              Site site) {
  auto* results = static_cast<char*>(prepare(activeFrame->result, tasks.size()));
  if (tasks.empty()) {
    co_return;
  }
  Scope scope(*current);
  for (Fn<Unit()> task : tasks) {
    scope.add(Work(Work(std::move(task)).release(), type), results, site);
    results += stride;
  }
  tasks = {};
  co_await scope.join(site);
  if (scope.taskCancelled() && !scope.failed()) {
    cancelTree(scope.owner());
  }
  co_await scope.conclude();
}

} // namespace sigil::sched
