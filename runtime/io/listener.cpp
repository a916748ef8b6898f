#include "sigil/io/listener.h"

#include <netdb.h>

#include <cstdlib>
#include <cstring>

namespace sigil::io {
namespace {

/// A name may be listed twice for one address.
bool repeatsEarlierAddress(const addrinfo* first, const addrinfo& address) {
  for (; first != &address; first = first->ai_next) {
    if (first->ai_addrlen == address.ai_addrlen &&
        std::memcmp(first->ai_addr, address.ai_addr, address.ai_addrlen) == 0) {
      return true;
    }
  }
  return false;
}

} // namespace

int Listener::bindTo(const addrinfo& address) {
  union {
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6;
  } local{};
  std::memcpy(&local, address.ai_addr, address.ai_addrlen);
  in_port_t& port = address.ai_family == AF_INET ? local.v4.sin_port : local.v6.sin6_port;
  port = htons(port_);
  HandlePtr<uv_tcp_t> handle(new uv_tcp_t);
  uv_tcp_init(loop(), handle.get());
  handle->data = this;
  int error = uv_tcp_bind(handle.get(), &local.any, 0);
  if (error == 0) {
    error = uv_listen(reinterpret_cast<uv_stream_t*>(handle.get()), SOMAXCONN, [](uv_stream_t* listener, int status) {
      if (status == 0) {
        static_cast<Listener*>(listener->data)->onConnection_(listener);
      }
    });
  }
  if (error == 0) {
    int length = sizeof local;
    uv_tcp_getsockname(handle.get(), &local.any, &length);
    port_ = ntohs(port);
    handles_.push_back(std::move(handle));
  }
  return error;
}

/// Skips the addresses that this machine lacks, such as ::1 without IPv6.
int Listener::bindEach(const addrinfo* addresses, int port) {
  handles_.clear();
  port_ = port;
  for (const addrinfo* address = addresses; address != nullptr; address = address->ai_next) {
    const int error = repeatsEarlierAddress(addresses, *address) ? 0 : bindTo(*address);
    if (error != 0 && error != UV_EADDRNOTAVAIL && error != UV_EAFNOSUPPORT) {
      return error;
    }
  }
  return handles_.empty() ? UV_EADDRNOTAVAIL : 0;
}

std::string Listener::open(int64_t port) {
  const char* host = std::getenv("SIGIL_LISTEN_HOST");
  host = host != nullptr && *host != '\0' ? host : nullptr;
  const std::string problem = "cannot listen on port " + std::to_string(port) +
                              (host != nullptr ? std::string(" of SIGIL_LISTEN_HOST '") + host + "': " : ": ");
  if (port < 0 || port > 65535) {
    return problem + "a port is a number from 0 to 65535";
  }
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* addresses = nullptr;
  // Without a host it gives the loopback addresses.
  if (const int error = ::getaddrinfo(host, "0", &hints, &addresses)) {
    return problem + ::gai_strerror(error);
  }
  // The port that is free on the first address may be taken on another.
  int error = UV_EADDRINUSE;
  for (int attemptsLeft = port == 0 ? 16 : 1; error == UV_EADDRINUSE && attemptsLeft > 0; --attemptsLeft) {
    error = bindEach(addresses, static_cast<int>(port));
  }
  ::freeaddrinfo(addresses);
  if (error != 0) {
    handles_.clear();
    return problem + uv_strerror(error);
  }
  open_ = true;
  countBackground(1);
  return "";
}

void Listener::close() {
  handles_.clear();
  countBackground(std::exchange(open_, false) ? -1 : 0);
}

} // namespace sigil::io
