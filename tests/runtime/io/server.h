#pragma once

#include <openssl/ssl.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace iotest {

/// One blocking loopback connection.
class Wire {
public:
  Wire(int fd, SSL_CTX* tls);
  explicit Wire(int port);
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire();

  bool send(std::string_view bytes);
  /// Up to and including `mark`; empty if the connection ends first.
  std::string readThrough(std::string_view mark);
  /// A whole HTTP message that has no body or a Content-Length.
  std::string readMessage();
  std::string readToEnd();
  void discard(size_t byteCount);
  void endOutput() const;
  /// Makes the close a reset.
  void reset() const;

private:
  bool fill();

  int fd_;
  SSL* tls_ = nullptr;
  std::string buffer_;
};

/// A server on 127.0.0.1 with a thread for each connection.
class Server {
public:
  /// With `keyAndCertificate`, a PEM file, it speaks TLS.
  explicit Server(std::function<void(Wire&)> session, const std::string& keyAndCertificate = "");
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string url(const std::string& path) const;
  [[nodiscard]] int connections() const { return connections_; }

private:
  SSL_CTX* tls_ = nullptr;
  int listener_;
  int port_ = 0;
  std::atomic<int> connections_ = 0;
  std::thread acceptor_;
};

std::string response(int status, const std::string& body, const std::string& headers = "");

/// A session that answers each request with `answer(path, wholeRequest)`.
std::function<void(Wire&)> http(std::function<std::string(const std::string&, const std::string&)> answer);

/// Holds callers until `size` of them are inside, which proves overlap without a clock.
class Gate {
public:
  explicit Gate(int size) : size_(size) {}

  /// False if the others did not come within ten seconds.
  bool pass();
  [[nodiscard]] int peak() const { return peak_; }

private:
  std::mutex mutex_;
  std::condition_variable opened_;
  int size_;
  int arrived_ = 0;
  int inside_ = 0;
  std::atomic<int> peak_ = 0;
};

} // namespace iotest
