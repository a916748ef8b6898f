#include "sigil/io/loop.h"

#include "sigil/fiber/outside.h"
#include "sigil/io/descriptor_budget.h"

#include <fcntl.h>

#include <chrono>
#include <csignal>

namespace sigil::io {
namespace {

class UvLoop final : public sched::EventLoop {
public:
  void open() {
    // libuv and child processes take descriptors 0 to 2 for the standard streams, so none may be free.
    for (int fd = 0; fd < 3; ++fd) {
      if (::fcntl(fd, F_GETFD) < 0) {
        ::open("/dev/null", O_RDONLY);
      }
    }
    descriptorBudget();
    int error = uv_loop_init(&handle);
    if (error == 0) {
      error = uv_async_init(&handle, &interruption_, [](uv_async_t*) {});
    }
    if (error != 0) {
      faultFormatted(nullptr, "cannot start the event loop: %s", uv_strerror(error));
    }
    uv_timer_init(&handle, &limit_);
    sched::installEventLoop(*this);
    opened = true;
  }

  void poll(Int timeoutNs) override {
    if (polling) {
      return; // A server's handler is running fibers of its own.
    }
    polling = true;
    if (timeoutNs > 0) {
      uv_update_time(&handle);
      const auto timeout = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::nanoseconds(timeoutNs));
      uv_timer_start(&limit_, [](uv_timer_t* timer) { uv_stop(timer->loop); }, timeout.count(), 0);
    }
    uv_run(&handle, timeoutNs == 0 ? UV_RUN_NOWAIT : UV_RUN_ONCE);
    uv_timer_stop(&limit_);
    polling = false;
  }

  void interrupt() override { uv_async_send(&interruption_); }
  bool alive() override { return background > 0; }

  uv_loop_t handle{};
  int background = 0;
  bool opened = false;
  bool polling = false;

private:
  uv_async_t interruption_{};
  uv_timer_t limit_{};
};

constinit UvLoop theLoop;

} // namespace

uv_loop_t* loop() {
  if (!theLoop.opened) {
    theLoop.open();
  }
  return &theLoop.handle;
}

uv_loop_t* loopWithPool() {
  static uv_work_t nothing;
  if (nothing.loop == nullptr) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    uv_queue_work(loop(), &nothing, [](uv_work_t*) {}, nullptr);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }
  return loop();
}

void noteFiberWoken() {
  if (theLoop.polling) {
    uv_stop(&theLoop.handle);
  }
}

void countBackground(int change) { theLoop.background += change; }

} // namespace sigil::io
