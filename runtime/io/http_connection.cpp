#include "sigil/io/http_connection.h"

#include "sigil/native/encodings.h"

#include <algorithm>
#include <array>
#include <ctime>

namespace sigil::io {
namespace {

using namespace std::string_view_literals;

constexpr size_t maxHeadBytes = size_t{64} << 10;
constexpr size_t maxBodyBytes = size_t{64} << 20;
constexpr size_t maxUnparsedBytes = size_t{64} << 10;
constexpr Int idleMs = 60000;
/// While the server closes, a client that takes nothing of its response for this long is dropped.
constexpr Int shutdownIdleMs = 5000;
/// Closing with unread input would reset the connection, and the client might lose the response.
constexpr Int lingerMs = 2000;

const char* reasonOf(int64_t status) {
  switch (status) {
  case 200: return "OK";
  case 201: return "Created";
  case 202: return "Accepted";
  case 204: return "No Content";
  case 301: return "Moved Permanently";
  case 302: return "Found";
  case 304: return "Not Modified";
  case 400: return "Bad Request";
  case 401: return "Unauthorized";
  case 403: return "Forbidden";
  case 404: return "Not Found";
  case 500: return "Internal Server Error";
  case 503: return "Service Unavailable";
  default: return "";
  }
}

const char* httpDate() {
  static std::array<char, 32> text;
  static std::time_t madeAt = 0;
  if (const std::time_t now = std::time(nullptr); now != std::exchange(madeAt, now)) {
    std::tm parts{};
    std::strftime(text.data(), text.size(), "%a, %d %b %Y %H:%M:%S GMT", ::gmtime_r(&now, &parts));
  }
  return text.data();
}

/// 1 for ".", 2 for "..", in any spelling; else 0.
int dotsIn(std::string_view segment) {
  int dots = 0;
  for (; segment.starts_with('.') || segment.starts_with("%2e") || segment.starts_with("%2E"); ++dots) {
    segment.remove_prefix(segment[0] == '.' ? 1 : 3);
  }
  return segment.empty() && dots <= 2 ? dots : 0;
}

constexpr Rejection bodyTooLarge{413, "the request's body is too large"};

bool isValidHost(std::string_view host) {
  return std::ranges::all_of(
      host, [](char c) { return c > ' ' && c < 0x7F && !std::string_view("\"#/<>?@\\^`{|}").contains(c); });
}

/// The rules of RFC 9112 that llhttp leaves to its user.
std::optional<Rejection> checkHead(const llhttp_t& parser, const std::vector<Header>& headers) {
  if (parser.http_major != 1) {
    return Rejection{505, "the HTTP version must be 1.0 or 1.1"};
  }
  const auto hostCount = std::ranges::count_if(headers, [](const Header& header) { return header.is("host"); });
  if (hostCount == 0 ? parser.http_minor > 0
                     : hostCount > 1 || !isValidHost(trimWhitespace(findHeader(headers, "host")->value))) {
    return Rejection{400, "the request must have one valid Host header"};
  }
  if (findHeader(headers, "transfer-encoding") != nullptr) {
    const std::vector<std::string> codings = listHeaderTokens(headers, "transfer-encoding");
    if (parser.http_minor == 0 || std::ranges::count(codings, "chunked"sv) != 1 || codings.back() != "chunked") {
      return Rejection{400, "Transfer-Encoding needs HTTP/1.1, and chunked as its last coding"};
    }
    if (codings.size() > 1) {
      return Rejection{501, "chunked is the only supported transfer coding"};
    }
  }
  return parser.content_length > maxBodyBytes ? std::optional(bodyTooLarge) : std::nullopt;
}

/// The authority of a target such as http://host/path, which overrides the Host header.
std::optional<std::string_view> findAuthority(std::string_view target) {
  const size_t separator = target.find("://");
  if (target.starts_with('/') || separator == std::string_view::npos) {
    return std::nullopt;
  }
  target.remove_prefix(separator + 3);
  target = target.substr(0, target.find_first_of("/?#"));
  return target.substr(target.rfind('@') + 1);
}

HttpConnection& connectionOf(llhttp_t* parser) { return *static_cast<HttpConnection*>(parser->data); }

} // namespace

std::string HttpRequest::path() const {
  std::string_view rest = std::string_view(target).substr(0, target.find_first_of("?#"));
  if (const size_t scheme = rest.find("://"); !rest.starts_with('/')) {
    rest.remove_prefix(std::min(rest.find('/', scheme == std::string_view::npos ? 0 : scheme + 3), rest.size()));
  }
  std::string resolved;
  while (!rest.empty()) {
    const std::string_view segment = rest.substr(1, rest.find('/', 1) - 1);
    rest.remove_prefix(segment.size() + 1);
    const int dots = dotsIn(segment);
    if (dots == 2 && !resolved.empty()) {
      resolved.erase(resolved.rfind('/'));
    }
    if (dots == 0 || rest.empty()) {
      resolved.append("/").append(dots == 0 ? segment : "");
    }
  }
  return resolved.empty() ? "/" : resolved;
}

std::string_view HttpRequest::getQuery() const {
  std::string_view rest = std::string_view(target).substr(0, target.find('#'));
  return cutOff(rest, rest.find('?'));
}

const llhttp_settings_t& HttpConnection::settings() {
  static const llhttp_settings_t callbacks = [] {
    llhttp_settings_t on{};
    on.on_url = [](llhttp_t* parser, const char* at, size_t size) {
      connectionOf(parser).headOnly_ = parser->method == HTTP_HEAD;
      return connectionOf(parser).addToHead(connectionOf(parser).request_.target, {at, size});
    };
    on.on_header_field = [](llhttp_t* parser, const char* at, size_t size) {
      return connectionOf(parser).addToHead(connectionOf(parser).header_.name, {at, size});
    };
    on.on_header_value = [](llhttp_t* parser, const char* at, size_t size) {
      return connectionOf(parser).addToHead(connectionOf(parser).header_.value, {at, size});
    };
    on.on_header_value_complete = [](llhttp_t* parser) {
      Header header = std::exchange(connectionOf(parser).header_, {});
      // Trailers come after whatever a proxy has checked, so they do not count as headers.
      if ((parser->flags & F_TRAILING) == 0) {
        connectionOf(parser).request_.headers.push_back(std::move(header));
      }
      return 0;
    };
    on.on_headers_complete = [](llhttp_t* parser) { return connectionOf(parser).onHeadersComplete(); };
    on.on_body = [](llhttp_t* parser, const char* at, size_t size) {
      return connectionOf(parser).addToBody({at, size});
    };
    on.on_message_complete = [](llhttp_t*) { return static_cast<int>(HPE_PAUSED); };
    return on;
  }();
  return callbacks;
}

HttpConnection::HttpConnection(Owner& owner, uv_stream_t* listener) : owner_(owner) {
  llhttp_init(&parser_, HTTP_REQUEST, &settings());
  parser_.data = this;
  const bool accepted = socket_.accept(listener);
  socket_.setReading(accepted);
  socket_.restartIdleTimeout(accepted ? idleMs : 0);
}

int HttpConnection::addToHead(std::string& part, std::string_view bytes) {
  headBytes_ += bytes.size();
  if (headBytes_ > maxHeadBytes) {
    return reject({431, "the request's headers are too large"});
  }
  part += bytes;
  return 0;
}

int HttpConnection::onHeadersComplete() {
  request_.method = llhttp_method_name(static_cast<llhttp_method_t>(parser_.method));
  keepAlive_ = llhttp_should_keep_alive(&parser_) != 0 && parser_.upgrade == 0;
  std::vector<Header>& headers = request_.headers;
  if (const std::optional<Rejection> rejection = checkHead(parser_, headers)) {
    return reject(*rejection);
  }
  if (const std::optional<std::string_view> authority = findAuthority(request_.target)) {
    std::erase_if(headers, [](const Header& header) { return header.is("host"); });
    headers.push_back({"host", std::string(*authority)});
  }
  // An HTTP/1.0 client would take the interim response for the final one.
  if (parser_.http_minor > 0 && std::ranges::contains(listHeaderTokens(headers, "expect"), "100-continue"sv)) {
    socket_.write("HTTP/1.1 100 Continue\r\n\r\n");
  }
  return 0;
}

int HttpConnection::reject(Rejection rejection) {
  rejection_ = rejection;
  return -1;
}

int HttpConnection::addToBody(std::string_view bytes) {
  if (request_.body.size() + bytes.size() > maxBodyBytes) {
    return reject(bodyTooLarge);
  }
  request_.body += bytes;
  return 0;
}

void HttpConnection::onData(std::string_view bytes) {
  if (state_ == State::Reading || state_ == State::Answering) {
    unparsed_ += bytes;
    advance();
  }
}

void HttpConnection::onEnd(int error) {
  inputEnded_ = true;
  if (error != 0) {
    owner_.onClosed(*this);
  } else {
    advance();
  }
}

void HttpConnection::onIdle() {
  if (state_ == State::Answering) {
    socket_.restartIdleTimeout(idleMs);
  } else {
    owner_.onClosed(*this);
  }
}

void HttpConnection::advance() {
  if (std::exchange(advancing_, true)) {
    return;
  }
  size_t parsed = 0;
  while (state_ == State::Reading && socket_.drained() && parsed < unparsed_.size()) {
    parsed += parse(std::string_view(unparsed_).substr(parsed));
  }
  unparsed_.erase(0, state_ == State::Closing ? std::string::npos : parsed);
  advancing_ = false;

  if (state_ != State::Answering && socket_.drained() && (inputEnded_ || shuttingDown_)) {
    owner_.onClosed(*this);
    return;
  }
  if (state_ == State::Closing && socket_.drained()) {
    state_ = State::Lingering;
    socket_.endOutput();
  }
  socket_.setReading(!inputEnded_ && unparsed_.size() <= maxUnparsedBytes);
  socket_.restartIdleTimeout(state_ == State::Lingering ? lingerMs : shuttingDown_ ? shutdownIdleMs : idleMs);
}

size_t HttpConnection::parse(std::string_view bytes) {
  const llhttp_errno_t result = llhttp_execute(&parser_, bytes.data(), bytes.size());
  if (result == HPE_OK) {
    return bytes.size();
  }
  if (result != HPE_PAUSED) {
    const Rejection rejection = rejection_.value_or(Rejection{400, llhttp_get_error_reason(&parser_)});
    refuse(rejection.status, rejection.reason);
    return bytes.size();
  }
  const auto parsed = static_cast<size_t>(llhttp_get_error_pos(&parser_) - bytes.data());
  llhttp_resume(&parser_);
  state_ = State::Answering;
  headBytes_ = 0;
  owner_.onRequest(*this, std::exchange(request_, {}));
  return parsed;
}

void HttpConnection::respond(int64_t status, const std::vector<Header>& headers, std::string_view body) {
  if (status < 200 || status > 999) {
    refuse(500, "the response's status is not from 200 to 999");
  } else if (!std::all_of(headers.begin(), headers.end(), [](const Header& header) { return header.valid(); })) {
    refuse(500, "a response header has an invalid name, or holds a line break");
  } else {
    send(status, headers, body);
  }
  advance();
}

void HttpConnection::refuse(int status, std::string_view reason) {
  keepAlive_ = false;
  send(status, {{"content-type", "text/plain; charset=utf-8"}}, reason);
}

void HttpConnection::send(int64_t status, const std::vector<Header>& headers, std::string_view body) {
  std::string head;
  head.reserve(256);
  head.append("HTTP/1.1 ").append(std::to_string(status)).append(" ").append(reasonOf(status)).append("\r\n");
  keepAlive_ = keepAlive_ && !std::ranges::contains(listHeaderTokens(headers, "connection"), "close"sv);
  bool dated = false;
  for (const Header& header : headers) {
    dated = dated || header.is("date");
    if (!header.is("connection") && !header.frames()) {
      head.append(header.name).append(": ").append(header.value).append("\r\n");
    }
  }
  if (!dated) {
    head.append("date: ").append(httpDate()).append("\r\n");
  }
  const bool hasBody = status != 204 && status != 304;
  const bool headOnly = std::exchange(headOnly_, false);
  if (hasBody) {
    // In answer to HEAD, a handler may state the length in place of producing the body.
    const Header* stated = headOnly && body.empty() ? findHeader(headers, "content-length") : nullptr;
    head.append("content-length: ")
        .append(stated != nullptr ? stated->value : std::to_string(body.size()))
        .append("\r\n");
  }
  head.append(keepAlive_ ? "connection: keep-alive\r\n\r\n" : "connection: close\r\n\r\n");
  socket_.write(head, hasBody && !headOnly ? body : "");
  state_ = keepAlive_ ? State::Reading : State::Closing;
}

void HttpConnection::shutDown() {
  shuttingDown_ = true;
  if (state_ == State::Answering) {
    refuse(503, "the server is closing");
  }
  state_ = State::Closing;
  advance();
}

} // namespace sigil::io
