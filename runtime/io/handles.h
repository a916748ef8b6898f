#pragma once

// libuv handles that close themselves. Each may be destroyed at any time, also from inside its own callback.

#include "sigil/io/loop.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace sigil::io {

/// Frees a heap-allocated handle once libuv is done with it. Pending requests find its `data` null.
struct CloseHandle {
  template <typename Handle>
  void operator()(Handle* handle) const {
    handle->data = nullptr;
    uv_close(reinterpret_cast<uv_handle_t*>(handle),
             [](uv_handle_t* closed) { delete reinterpret_cast<Handle*>(closed); });
  }
};

template <typename Handle>
using HandlePtr = std::unique_ptr<Handle, CloseHandle>;

/// A base for objects whose address libuv or libcurl holds.
struct Pinned {
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

class Timer : Pinned {
public:
  explicit Timer(std::function<void()> onDue) : onDue_(std::move(onDue)) {}

  void start(uint64_t ms);
  void stop();

private:
  std::function<void()> onDue_;
  HandlePtr<uv_timer_t> handle_;
};

/// Reports when a descriptor is ready. It must be stopped for good, by `reset`, before the descriptor is closed.
class Watch : Pinned {
public:
  /// An error on the descriptor is reported as every event, so that the next read or write meets it.
  explicit Watch(std::function<void(int events)> onReady) : onReady_(std::move(onReady)) {}

  /// Makes `fd` non-blocking. Returns 0, or the errno value for a descriptor that cannot be watched.
  int start(int fd, int events);
  void reset() { handle_.reset(); }

private:
  std::function<void(int)> onReady_;
  HandlePtr<uv_poll_t> handle_;
};

class Descriptor {
public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  /// Returns 0 or an errno value: some file systems report a failed write only here.
  int close();

private:
  int fd_;
};

/// "No such file or directory" for ENOENT.
std::string describeErrno(int code);
/// "ENOENT" for ENOENT.
const char* errnoName(int code);

} // namespace sigil::io
