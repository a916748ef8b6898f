#pragma once

#include "sigil/io/deadline.h"

#include <string>
#include <string_view>

namespace sigil::io {

/// A TCP connection. It may be destroyed at any time, also from inside its own callbacks; unsent bytes are dropped.
class Socket : Pinned {
public:
  class Peer {
  public:
    virtual ~Peer() = default;
    virtual void onConnected() {}
    virtual void onData(std::string_view bytes) = 0;
    /// Nothing more will arrive. `error` is 0 at an orderly end, else a libuv code, also for a failed connect or write.
    virtual void onEnd(int error) = 0;
    /// Everything that `write` had to queue has gone out.
    virtual void onDrained() {}
    /// The idle timeout has passed.
    virtual void onIdle() = 0;
  };

  explicit Socket(Peer& peer);

  /// Returns 0 or a libuv code.
  int connect(const sockaddr* address);
  bool accept(uv_stream_t* listener);
  void setReading(bool reading);
  /// Sends `head` and then `body`, copying only what the system does not take at once. Never calls the peer itself.
  void write(std::string_view head, std::string_view body = {});
  /// Tells the other side that nothing more will be written. For a drained socket.
  void endOutput();
  /// Calls `onIdle` after `timeoutMs`, or later for as long as the other side keeps taking what was written.
  void restartIdleTimeout(Int timeoutMs);

  [[nodiscard]] bool drained() const { return queuedWrites_ == 0; }
  [[nodiscard]] std::string remoteAddress() const;

private:
  uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(handle_.get()); }
  void onIdleDeadline();

  Peer& peer_;
  HandlePtr<uv_tcp_t> handle_;
  Deadline idleDeadline_{[this] { onIdleDeadline(); }};
  Int idleTimeoutMs_ = 0;
  uint64_t acknowledgedBytes_ = 0;
  int queuedWrites_ = 0;
  bool reading_ = false;
};

/// Collects the first line of a connection.
class LineReader {
public:
  enum class State { Partial, Complete, TooLong };

  State add(std::string_view bytes);
  /// Without its LF or CRLF.
  [[nodiscard]] const std::string& line() const { return line_; }

private:
  std::string line_;
};

} // namespace sigil::io
