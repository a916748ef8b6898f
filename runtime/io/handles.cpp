#include "sigil/io/handles.h"

#include "sigil/io/bytes.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

namespace sigil::io {

void Timer::start(uint64_t ms) {
  if (!handle_) {
    handle_.reset(new uv_timer_t);
    uv_timer_init(loop(), handle_.get());
    handle_->data = this;
  }
  // The loop's clock stands still while fibers compute.
  if (ms > 0) {
    uv_update_time(loop());
  }
  uv_timer_start(handle_.get(), [](uv_timer_t* timer) { static_cast<Timer*>(timer->data)->onDue_(); }, ms, 0);
}

void Timer::stop() {
  if (handle_) {
    uv_timer_stop(handle_.get());
  }
}

int Watch::start(int fd, int events) {
  if (!handle_) {
    auto fresh = std::make_unique<uv_poll_t>();
    if (const int status = uv_poll_init(loop(), fresh.get(), fd); status != 0) {
      return -status;
    }
    handle_.reset(fresh.release());
    handle_->data = this;
  }
  return -uv_poll_start(handle_.get(), events, [](uv_poll_t* poll, int status, int ready) {
    static_cast<Watch*>(poll->data)->onReady_(status < 0 ? UV_READABLE | UV_WRITABLE | UV_DISCONNECT : ready);
  });
}

int Descriptor::close() { return fd_ >= 0 && ::close(std::exchange(fd_, -1)) != 0 ? errno : 0; }

std::string describeErrno(int code) {
  return code == textTooLargeError ? "it is too large for one string (the limit is 1 GiB)"
                                   : std::generic_category().message(code);
}

const char* errnoName(int code) {
  const char* name = ::strerrorname_np(code);
  return name != nullptr ? name : "";
}

} // namespace sigil::io
