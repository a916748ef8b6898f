#include "sigil/native/tcpClient.h"

#include "sigil/io/convert.h"
#include "sigil/io/descriptor_budget.h"
#include "sigil/io/socket.h"

namespace sigil::tcpClient {
namespace {

constexpr Int timeoutMs = 5000;

class Exchange final : io::Socket::Peer, io::Pinned {
public:
  Exchange(const std::string& host, Int port, std::string message) : message_(std::move(message)) {
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    hints.ai_flags = AI_NUMERICSERV;
    lookup_ = new uv_getaddrinfo_t;
    lookup_->data = this;
    connectDeadline_.start(timeoutMs);
    const int error =
        uv_getaddrinfo(io::loopWithPool(), lookup_, onResolved, host.c_str(), std::to_string(port).c_str(), &hints);
    if (error != 0) {
      delete std::exchange(lookup_, nullptr);
      finish(io::problem("InvalidAddress", uv_strerror(error)));
    }
  }

  ~Exchange() override {
    abandonLookup();
    uv_freeaddrinfo(addresses_);
  }

  io::Waiters finished;
  std::optional<io::Fallible<String>> result;

private:
  /// A lookup that has begun cannot be stopped. It frees itself when it ends.
  void abandonLookup() {
    if (uv_getaddrinfo_t* lookup = std::exchange(lookup_, nullptr)) {
      lookup->data = nullptr;
      uv_cancel(reinterpret_cast<uv_req_t*>(lookup));
    }
  }

  static void onResolved(uv_getaddrinfo_t* lookup, int status, addrinfo* addresses) {
    auto* self = static_cast<Exchange*>(lookup->data);
    delete lookup;
    if (self == nullptr) {
      uv_freeaddrinfo(addresses);
      return;
    }
    self->lookup_ = nullptr;
    self->addresses_ = addresses;
    self->untried_ = addresses;
    self->connectNext(status);
  }

  void connectNext(int lastError) {
    while (untried_ != nullptr) {
      lastError =
          socket_.emplace(static_cast<Peer&>(*this)).connect(std::exchange(untried_, untried_->ai_next)->ai_addr);
      if (lastError == 0) {
        return;
      }
    }
    finish(io::problem("Connection", uv_strerror(lastError)));
  }

  void onConnected() override {
    untried_ = nullptr;
    connectDeadline_.stop();
    socket_->restartIdleTimeout(timeoutMs);
    socket_->setReading(true);
    socket_->write(message_, "\n");
  }

  void onData(std::string_view bytes) override {
    socket_->restartIdleTimeout(timeoutMs);
    const io::LineReader::State state = response_.add(bytes);
    if (state == io::LineReader::State::Complete) {
      finish(Ok<String>{decodeUtf8(response_.line())});
    } else if (state == io::LineReader::State::TooLong) {
      finish(io::problem("Protocol", "the TCP response is too long"));
    }
  }

  void onEnd(int error) override {
    if (error != 0) {
      connectNext(error);
    } else {
      finish(io::problem("Protocol", "the TCP connection closed before a whole line arrived"));
    }
  }

  void onIdle() override { finish(io::problem("Timeout", "TCP request timed out")); }

  void finish(io::Fallible<String> outcome) {
    result = std::move(outcome);
    abandonLookup();
    socket_.reset();
    connectDeadline_.stop();
    finished.wakeAll();
  }

  std::string message_;
  uv_getaddrinfo_t* lookup_ = nullptr;
  addrinfo* addresses_ = nullptr;
  addrinfo* untried_ = nullptr;
  std::optional<io::Socket> socket_;
  io::LineReader response_;
  io::Deadline connectDeadline_{[this] { onIdle(); }};
};

} // namespace

Task<io::Fallible<String>> exchange(String host, String message, Int port) {
  io::DescriptorLease lease(1);
  co_await lease.acquire();
  const std::string name = encodeUtf8(host);
  if (name.empty() || name.find('\0') != std::string::npos || port < 1 || port > 65535) {
    co_return io::problem("InvalidAddress", "invalid TCP address '" + name + ":" + std::to_string(port) + "'");
  }
  if (bytesOf(message).find('\n') != std::string_view::npos) {
    co_return io::problem("Protocol", "the TCP message holds a line break, so the peer would see several");
  }
  Exchange attempt(name, port, encodeUtf8(message));
  if (!attempt.result) {
    co_await attempt.finished.wait();
  }
  co_return std::move(*attempt.result);
}

} // namespace sigil::tcpClient
