// The natives of §task. A task is a forked fiber whose outcome, a failure too, goes to whoever waits, in any run.
#pragma once

#include "sigil/fiber/handle.h"
#include "sigil/fiber/work.h"

namespace sigil::sched {

void destroyJob(Shared* job);
Shared* startJob(Work work, Site site);
void cancelJob(Shared* job);
Routine waitForJob(Handle<destroyJob> job, Site site);
/// The result of a job that has ended; null if it was cancelled.
const void* resultOfJob(Shared* job);

template <class T>
struct Ready : Pause {
  T value;

  T await_resume() { return std::move(value); }
};

template <class T>
struct JobWait : Call<Unit> {
  Shared* job;

  Option<T> await_resume() const {
    const void* result = resultOfJob(job);
    return result != nullptr ? Option<T>(Some<T>{*static_cast<const T*>(result)}) : Option<T>(None{});
  }
};

} // namespace sigil::sched

namespace sigil::task {

template <class T>
struct Task : sched::Handle<sched::destroyJob> {
  using Handle::Handle;
  friend void show(String& out, const Task&) { showText(out, "<task>"); }
};

/// Never waits. It is declared as suspending so that its caller is a fiber.
template <class T>
sched::Ready<Task<T>> start(Fn<Result<T, String>()> work, Site site) {
  return {{}, Task<T>(sched::startJob(sched::Work(std::move(work)), site))};
}

template <class T>
Unit cancel(const Task<T>& task) {
  sched::cancelJob(task.get());
  return {};
}

template <class T>
sched::JobWait<Result<T, String>> wait(const Task<T>& task, Site site) {
  return {{sched::waitForJob(task, site).frame, {}}, task.get()};
}

} // namespace sigil::task

namespace sigil {

template <class T>
inline constexpr bool mayHoldItself<task::Task<T>> = true;

} // namespace sigil
