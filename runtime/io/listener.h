#pragma once

#include "sigil/io/handles.h"

#include <vector>

namespace sigil::io {

/// Listens on one port: of the loopback addresses, or of every address of the host in SIGIL_LISTEN_HOST.
class Listener : Pinned {
public:
  explicit Listener(std::function<void(uv_stream_t*)> onConnection) : onConnection_(std::move(onConnection)) {}
  ~Listener() { close(); }

  /// Returns why it cannot listen, or nothing.
  std::string open(int64_t port);
  void close();
  [[nodiscard]] int port() const { return port_; }

private:
  int bindEach(const addrinfo* addresses, int port);
  int bindTo(const addrinfo& address);

  std::function<void(uv_stream_t*)> onConnection_;
  std::vector<HandlePtr<uv_tcp_t>> handles_;
  int port_ = 0;
  bool open_ = false;
};

} // namespace sigil::io
