#include "sigil/io/wait.h"

#include <fcntl.h>

#include <cerrno>

namespace sigil::io {

void Waiters::Wait::cancel() {
  if (stop_ != nullptr) {
    (*stop_)();
    return;
  }
  owner_->parked_.erase(place_);
  complete();
}

void Waiters::wakeAll() {
  for (Wait* waiter : std::exchange(parked_, {})) {
    waiter->complete();
    noteFiberWoken();
  }
}

void Waiters::deliverToOne() {
  Wait* oldest = parked_.front();
  parked_.pop_front();
  oldest->deliver();
  noteFiberWoken();
}

namespace {

struct Job {
  const std::function<int(const std::atomic<bool>&)>* work = nullptr;
  uv_work_t request{};
  std::atomic<bool> cancelled = false;
  int result = 0;
  Waiters done;

  void queue() {
    request.data = this;
    uv_queue_work(
        loopWithPool(), &request,
        [](uv_work_t* queued) {
          auto* job = static_cast<Job*>(queued->data);
          job->result = (*job->work)(job->cancelled);
        },
        [](uv_work_t* queued, int /*status*/) { static_cast<Job*>(queued->data)->done.wakeAll(); });
  }

  void stop() {
    cancelled = true;
    uv_cancel(reinterpret_cast<uv_req_t*>(&request));
  }
};

} // namespace

Task<int> offload(std::function<int(const std::atomic<bool>&)> work) {
  co_await Checkpoint();
  Job job;
  if (sched::alone()) {
    co_return work(job.cancelled);
  }
  job.work = &work;
  job.queue();
  const std::function<void()> stop = [&job] { job.stop(); };
  co_await job.done.waitOrStop(stop);
  co_return job.result;
}

Task<int> whenReady(int fd, int events) {
  // Watching a copy lets several fibers wait on one descriptor.
  const Descriptor copy(::fcntl(fd, F_DUPFD_CLOEXEC, 3));
  if (!copy) {
    co_return errno;
  }
  Waiters ready;
  Watch watch([&ready](int) { ready.wakeAll(); });
  const int mode = ::fcntl(fd, F_GETFL);
  const int error = watch.start(copy.get(), events);
  ::fcntl(fd, F_SETFL, mode); // Other programs share the mode of a standard stream.
  if (error == 0) {
    co_await ready.wait();
  }
  co_return error;
}

Task<Unit> pauseFor(uint64_t ms) {
  Waiters due;
  Timer timer([&due] { due.wakeAll(); });
  timer.start(ms);
  co_await due.wait();
  co_return Unit{};
}

} // namespace sigil::io
