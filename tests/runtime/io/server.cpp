#include "server.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace iotest {
namespace {

sockaddr_in loopback(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(port);
  return address;
}

int newSocket() {
  std::signal(SIGPIPE, SIG_IGN);
  return ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

void limitWaits(int fd) {
  const timeval limit{20, 0};
  ::setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

} // namespace

Wire::Wire(int fd, SSL_CTX* tls) : fd_(fd) {
  limitWaits(fd_);
  if (tls != nullptr) {
    tls_ = SSL_new(tls);
    SSL_set_fd(tls_, fd_);
    SSL_accept(tls_);
  }
}

Wire::Wire(int port) : fd_(newSocket()) {
  limitWaits(fd_);
  const sockaddr_in address = loopback(port);
  if (::connect(fd_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::runtime_error("cannot connect to port " + std::to_string(port));
  }
}

Wire::~Wire() {
  SSL_free(tls_);
  ::close(fd_);
}

bool Wire::send(std::string_view bytes) {
  const auto size = static_cast<int>(bytes.size());
  return (tls_ != nullptr ? SSL_write(tls_, bytes.data(), size) : ::write(fd_, bytes.data(), bytes.size())) == size;
}

bool Wire::fill() {
  std::array<char, 16384> bytes{};
  const ssize_t count =
      tls_ != nullptr ? SSL_read(tls_, bytes.data(), bytes.size()) : ::read(fd_, bytes.data(), bytes.size());
  buffer_.append(bytes.data(), std::max<ssize_t>(count, 0));
  return count > 0;
}

std::string Wire::readThrough(std::string_view mark) {
  while (buffer_.find(mark) == std::string::npos) {
    if (!fill()) {
      return "";
    }
  }
  const size_t size = buffer_.find(mark) + mark.size();
  return std::exchange(buffer_, buffer_.substr(size)).substr(0, size);
}

std::string Wire::readMessage() {
  const std::string head = readThrough("\r\n\r\n");
  const char* field = ::strcasestr(head.c_str(), "\ncontent-length:");
  const size_t size = field != nullptr ? std::stoul(std::strchr(field, ':') + 1) : 0;
  while (buffer_.size() < size) {
    if (!fill()) {
      return "";
    }
  }
  return head + std::exchange(buffer_, buffer_.substr(size)).substr(0, size);
}

std::string Wire::readToEnd() {
  while (fill()) {
  }
  return std::exchange(buffer_, "");
}

void Wire::discard(size_t byteCount) {
  while (buffer_.size() < byteCount && fill()) {
  }
  buffer_.erase(0, byteCount);
}

void Wire::endOutput() const { ::shutdown(fd_, SHUT_WR); }

void Wire::reset() const {
  const linger atOnce{1, 0};
  ::setsockopt(fd_, SOL_SOCKET, SO_LINGER, &atOnce, sizeof atOnce);
}

Server::Server(std::function<void(Wire&)> session, const std::string& keyAndCertificate) : listener_(newSocket()) {
  if (!keyAndCertificate.empty()) {
    tls_ = SSL_CTX_new(TLS_server_method());
    SSL_CTX_use_certificate_chain_file(tls_, keyAndCertificate.c_str());
    SSL_CTX_use_PrivateKey_file(tls_, keyAndCertificate.c_str(), SSL_FILETYPE_PEM);
  }
  sockaddr_in address = loopback(0);
  socklen_t length = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(listener_, generic, length) != 0 || ::listen(listener_, SOMAXCONN) != 0) {
    throw std::runtime_error("cannot listen on loopback");
  }
  ::getsockname(listener_, generic, &length);
  port_ = ntohs(address.sin_port);
  acceptor_ = std::thread([this, session = std::move(session)] {
    std::vector<std::jthread> sessions;
    for (int fd = 0; (fd = ::accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      ++connections_;
      sessions.emplace_back([this, fd, &session] {
        Wire wire(fd, tls_);
        session(wire);
      });
    }
  });
}

Server::~Server() {
  ::shutdown(listener_, SHUT_RDWR);
  acceptor_.join();
  ::close(listener_);
  SSL_CTX_free(tls_);
}

std::string Server::url(const std::string& path) const {
  return (tls_ != nullptr ? "https://127.0.0.1:" : "http://127.0.0.1:") + std::to_string(port_) + path;
}

std::string response(int status, const std::string& body, const std::string& headers) {
  return "HTTP/1.1 " + std::to_string(status) + " X\r\nContent-Length: " + std::to_string(body.size()) + "\r\n" +
         headers + "\r\n" + body;
}

std::function<void(Wire&)> http(std::function<std::string(const std::string&, const std::string&)> answer) {
  return [answer = std::move(answer)](Wire& wire) {
    for (std::string request; !(request = wire.readMessage()).empty();) {
      const size_t from = request.find(' ') + 1;
      wire.send(answer(request.substr(from, request.find(' ', from) - from), request));
    }
  };
}

bool Gate::pass() {
  std::unique_lock lock(mutex_);
  peak_ = std::max<int>(peak_, ++inside_);
  const int opensAt = (arrived_++ / size_ + 1) * size_;
  if (arrived_ == opensAt) {
    // Time for one caller too many to show itself.
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    lock.lock();
    opened_.notify_all();
  }
  const bool met = opened_.wait_for(lock, std::chrono::seconds(10), [&] { return arrived_ >= opensAt; });
  --inside_;
  return met;
}

} // namespace iotest
