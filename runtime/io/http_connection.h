#pragma once

#include "sigil/io/http_headers.h"
#include "sigil/io/socket.h"

#include <llhttp.h>

namespace sigil::io {

struct HttpRequest {
  std::string method;
  std::string target;
  std::vector<Header> headers;
  std::string body;

  /// The target without its origin and query, and with "." and ".." resolved.
  [[nodiscard]] std::string path() const;
  /// With its "?"; empty if there is none.
  [[nodiscard]] std::string_view getQuery() const;
};

struct Rejection {
  int status;
  const char* reason;
};

/// The server's side of one HTTP/1.1 connection. It hands on one request at a time.
class HttpConnection final : Socket::Peer, Pinned {
public:
  class Owner {
  public:
    virtual ~Owner() = default;
    /// `respond` must follow, now or later.
    virtual void onRequest(HttpConnection& connection, HttpRequest request) = 0;
    /// Destroys the connection.
    virtual void onClosed(HttpConnection& connection) = 0;
  };

  HttpConnection(Owner& owner, uv_stream_t* listener);

  /// May end in `onClosed`, unless it is called from `onRequest`.
  void respond(int64_t status, const std::vector<Header>& headers, std::string_view body);
  /// Takes no more requests, and closes once what was written has gone out. May end in `onClosed`.
  void shutDown();

private:
  enum class State { Reading, Answering, Closing, Lingering };

  void onData(std::string_view bytes) override;
  void onEnd(int error) override;
  void onDrained() override { advance(); }
  void onIdle() override;

  void advance();
  size_t parse(std::string_view bytes);
  void send(int64_t status, const std::vector<Header>& headers, std::string_view body);
  void refuse(int status, std::string_view reason);
  int addToHead(std::string& part, std::string_view bytes);
  int onHeadersComplete();
  /// For a callback of the parser to return.
  int reject(Rejection rejection);
  int addToBody(std::string_view bytes);
  static const llhttp_settings_t& settings();

  Owner& owner_;
  Socket socket_{*this};
  llhttp_t parser_{};
  HttpRequest request_;
  Header header_;
  std::string unparsed_;
  size_t headBytes_ = 0;
  std::optional<Rejection> rejection_;
  State state_ = State::Reading;
  bool keepAlive_ = false;
  bool headOnly_ = false;
  bool inputEnded_ = false;
  bool advancing_ = false;
  bool shuttingDown_ = false;
};

} // namespace sigil::io
