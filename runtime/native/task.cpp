#include "sigil/native/task.h"

#include "sigil/fiber/operations.h"
#include "sigil/fiber/scheduler.h"
#include "sigil/fiber/waiters.h"

namespace sigil::sched {
namespace {

struct Job : Shared, Pooled {
  explicit Job(const ValueType& type) : type(type), result(allocate(type.size)) { type.construct(result); }
  ~Job() {
    type.destroy(result);
    deallocate(result, type.size);
  }

  const ValueType& type;
  void* result;
  bool completed = false;
  Handle<destroyFiber> fiber; ///< Until it ends.
  Waiters waiters;
};

/// Held by the fiber's closure and then by its frame, so that the job ends however the fiber does, started or not.
struct Execution {
  Execution(Handle<destroyJob> handle, Work work) : handle(std::move(handle)), work(std::move(work)) {}
  ~Execution() {
    job().fiber = {};
    Waiter::completeAll(job().waiters);
  }

  Job& job() const { return static_cast<Job&>(*handle.get()); }

  Handle<destroyJob> handle;
  Work work;
};

Routine execute(std::shared_ptr<Execution> execution) {
  co_await Enter{execution->work.start(execution->job().result)};
  execution->job().completed = true;
}

Pause waitUnlessEnded(Job& job, Waiter& waiter) {
  if (enterPoint(*current) && job.fiber.get() != nullptr) {
    return waiter.wait();
  }
  leavePoint();
  return {};
}

} // namespace

void destroyJob(Shared* job) { delete static_cast<Job*>(job); }

Shared* startJob(Work work, Site site) {
  auto* job = new Job(work.type().result);
  ++job->references;
  const auto execution = std::make_shared<Execution>(Handle<destroyJob>(job), std::move(work));
  job->fiber =
      Handle<destroyFiber>(fork(Work(Fn<Unit()>([execution] { return Task<Unit>{execute(execution).frame}; })), site));
  return job;
}

void cancelJob(Shared* job) {
  if (Shared* fiber = static_cast<Job*>(job)->fiber.get()) {
    cancelTree(static_cast<Fiber&>(*fiber));
  }
}

Routine waitForJob(Handle<destroyJob> handle, Site site) {
  auto& job = static_cast<Job&>(*handle.get());
  Waiter waiter(job.waiters, site);
  co_await waitUnlessEnded(job, waiter);
}

const void* resultOfJob(Shared* handle) {
  const auto& job = static_cast<Job&>(*handle);
  return job.completed ? job.result : nullptr;
}

} // namespace sigil::sched
