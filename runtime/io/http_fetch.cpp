#include "sigil/io/http_fetch.h"

#include "sigil/io/http_compression.h"
#include "sigil/native/encodings.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace sigil::io {
namespace {

constexpr int maxRedirects = 10;
constexpr size_t maxHeaderBytes = size_t{256} << 10;

bool isRedirect(long status) { return (status >= 301 && status <= 303) || status == 307 || status == 308; }

/// Any other header might be a credential.
bool mayLeaveOrigin(const Header& header) {
  return header.is("accept") || header.is("accept-encoding") || header.is("accept-language") ||
         header.is("content-encoding") || header.is("content-type") || header.is("range") || header.is("user-agent");
}

bool isIdempotent(std::string_view method) {
  return std::ranges::contains(std::array{"GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE"}, method);
}

const char* authoritiesFromEnvironment() {
  static const char* const file =
      std::getenv("SSL_CERT_FILE") != nullptr ? std::getenv("SSL_CERT_FILE") : std::getenv("CURL_CA_BUNDLE");
  return file != nullptr && *file != '\0' ? file : nullptr;
}

template <bool (HttpFetch::*Add)(std::string_view)>
size_t receive(char* bytes, size_t /*one*/, size_t count, void* fetch) {
  return (static_cast<HttpFetch*>(fetch)->*Add)({bytes, count}) ? count : CURL_WRITEFUNC_ERROR;
}

} // namespace

std::expected<url::ParsedUrl, std::string> parseHttpUrl(std::string_view input, const url::ParsedUrl* base) {
  std::expected<url::ParsedUrl, const char*> url = url::parseUrl(input, base);
  if (!url && (base != nullptr || url::isAbsoluteUrl(input))) {
    return std::unexpected(std::string("invalid URL: ") + url.error());
  }
  if (!url || (url->scheme != "http" && url->scheme != "https")) {
    return std::unexpected("invalid URL: it must begin with http:// or https://");
  }
  return std::move(*url);
}

HttpFetch::HttpFetch(FetchRequest request, std::function<void()> onFinished)
    : request_(std::move(request)), onFinished_(std::move(onFinished)) {
  std::expected<url::ParsedUrl, std::string> url = parseHttpUrl(request_.url);
  if (std::string problem = url ? flaw() : url.error(); !problem.empty()) {
    fail("InvalidUrl", std::move(problem));
    return;
  }
  if (request_.timeoutMs <= 0) {
    onTimeout();
    return;
  }
  url_ = std::move(*url);
  outcome_.headers.reserve(16);
  deadline_.start(request_.timeoutMs);
  configure();
  send();
}

std::string HttpFetch::flaw() const {
  if (!isToken(request_.method)) {
    return "invalid method: it must be one word, such as GET";
  }
  for (const Header& header : request_.headers) {
    if (!isToken(header.name)) {
      return "invalid header name: it must be one word, without a colon or a line break";
    }
    if (!header.valid()) {
      return "invalid header '" + header.name + "': it holds a line break or another control character";
    }
  }
  return "";
}

void HttpFetch::configure() {
  transfer_.set(CURLOPT_PROTOCOLS_STR, "http,https");
  transfer_.set(CURLOPT_ERRORBUFFER, curlMessage_.data());
  transfer_.set(CURLOPT_PATH_AS_IS, 1L);
  // `deadline_` covers connecting. With its extensions, a short one still ends before libcurl's default of 300 s.
  if (constexpr int64_t shortTimeoutMs = 50'000; request_.timeoutMs > shortTimeoutMs) {
    transfer_.set(CURLOPT_CONNECTTIMEOUT_MS, long{std::numeric_limits<int>::max()});
  }
  transfer_.set(CURLOPT_PREREQDATA, this);
  transfer_.set(
      CURLOPT_PREREQFUNCTION, +[](void* fetch, char*, char*, int, int) {
        return static_cast<HttpFetch*>(fetch)->allowSend() ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
      });
  transfer_.set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  transfer_.set(CURLOPT_HEADERFUNCTION, &receive<&HttpFetch::addHeaderLine>);
  transfer_.set(CURLOPT_HEADERDATA, this);
  transfer_.set(CURLOPT_WRITEFUNCTION, &receive<&HttpFetch::addBody>);
  transfer_.set(CURLOPT_WRITEDATA, this);
  // With a directory of authorities as well, libcurl would parse the file again for every connection.
  transfer_.set(CURLOPT_CAPATH, request_.caFile ? nullptr : std::getenv("SSL_CERT_DIR"));
  if (const char* file = request_.caFile ? request_.caFile->c_str() : authoritiesFromEnvironment()) {
    transfer_.set(CURLOPT_CAINFO, file);
  }
}

void HttpFetch::send() {
  hop_ = {};
  outcome_.headers.clear();
  outcome_.body.clear();
  outcome_.url = url_.format();
  transfer_.set(CURLOPT_URL, outcome_.url.c_str());
  // Given only the text, libcurl parses it and then formats it again, which is slow. It reports a URL that it rejects.
  const bool isParsed =
      curl_url_set(curlUrl_.get(), CURLUPART_URL, outcome_.url.c_str(), CURLU_PATH_AS_IS) == CURLUE_OK;
  transfer_.set(CURLOPT_CURLU, isParsed ? curlUrl_.get() : nullptr);
  const bool hasCredentials = !url_.username.empty() || !url_.password.empty();
  transfer_.set(CURLOPT_USERNAME, hasCredentials ? percentDecoded(url_.username).c_str() : nullptr);
  transfer_.set(CURLOPT_PASSWORD, hasCredentials ? percentDecoded(url_.password).c_str() : nullptr);
  const std::string& method = request_.method;
  if (method == "HEAD") {
    transfer_.set(CURLOPT_NOBODY, 1L);
  } else if (request_.body || method == "POST" || method == "PUT" || method == "PATCH") {
    transfer_.set(CURLOPT_POSTFIELDSIZE_LARGE,
                  static_cast<curl_off_t>(request_.body ? request_.body->bytes().size() : 0));
    transfer_.set(CURLOPT_POSTFIELDS, request_.body ? request_.body->bytes().data() : "");
  } else {
    transfer_.set(CURLOPT_HTTPGET, 1L);
  }
  transfer_.set(CURLOPT_CUSTOMREQUEST, method.c_str());
  setHeaders();
  transfer_.start();
}

void HttpFetch::setHeaders() {
  headerList_.reset();
  // Each line goes in front, because appending walks the list.
  const auto prepend = [this](const std::string& line) {
    curl_slist* node = curl_slist_append(nullptr, line.c_str());
    node->next = headerList_.release();
    headerList_.reset(node);
  };
  // After a redirect, libcurl joins the caller's cookies to those that it has received, in one header.
  const Header* cookies = redirects_ > 0 ? findHeader(request_.headers, "cookie") : nullptr;
  transfer_.set(CURLOPT_COOKIE, cookies != nullptr ? cookies->value.c_str() : nullptr);
  for (auto header = request_.headers.rbegin(); header != request_.headers.rend(); ++header) {
    if (!header->frames() && &*header != cookies) {
      // To libcurl "Name:" removes a header, and "Name;" sends an empty one.
      const bool blank = header->value.find_first_not_of(" \t") == std::string::npos;
      prepend(blank ? header->name + ";" : header->name + ": " + header->value);
    }
  }
  if (request_.body) {
    prepend("Expect:");
  }
  if (findHeader(request_.headers, "user-agent") == nullptr) {
    prepend("User-Agent: sigil");
  }
  // A range of a compressed body could not be decoded.
  if (findHeader(request_.headers, "accept-encoding") == nullptr) {
    prepend(std::string("Accept-Encoding: ")
                .append(findHeader(request_.headers, "range") != nullptr ? "identity" : supportedCodings));
  }
  if (findHeader(request_.headers, "content-type") == nullptr && (request_.body || request_.method != "GET")) {
    prepend(request_.body ? "Content-Type: text/plain;charset=UTF-8" : "Content-Type:");
  }
  transfer_.set(CURLOPT_HTTPHEADER, headerList_.get());
}

// libcurl sends a request again if a reused connection closes without a response, though the server may have acted on
// it.
bool HttpFetch::allowSend() {
  if (++hop_.sendCount > 1 && !isIdempotent(request_.method)) {
    fail("Network",
         "the connection closed without a response, and the " + request_.method + " request was not repeated");
  }
  return !finished_;
}

bool HttpFetch::addHeaderLine(std::string_view line) {
  hop_.headerBytes += line.size();
  if (hop_.headerBytes > maxHeaderBytes) {
    fail("UnusableResponse", "its headers are larger than " + std::to_string(maxHeaderBytes) + " bytes");
    return false;
  }
  if (hop_.hasAllHeaders) {
    return true; // A trailer.
  }
  std::vector<Header>& headers = outcome_.headers;
  line = line.substr(0, line.find_last_not_of("\r\n") + 1);
  if (line.starts_with("HTTP/")) {
    headers.clear(); // Those were of an interim response.
    const std::string_view status = line.substr(line.find(' ') + 1);
    hop_.isInterim = status.starts_with('1');
    if (status.starts_with('3')) {
      transfer_.set(CURLOPT_COOKIELIST, ""); // Starts the cookie engine, which only the later hops need.
    }
  } else if (line.empty()) {
    hop_.hasAllHeaders = !hop_.isInterim;
  } else if ((line.starts_with(' ') || line.starts_with('\t')) && !headers.empty()) {
    headers.back().value += line;
  } else if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    headers.push_back({std::string(line.substr(0, colon)), std::string(line.substr(colon + 1))});
  }
  return true;
}

size_t HttpFetch::getMaxBodySize() const { return std::clamp<int64_t>(request_.maxBodyBytes, 0, maxTextBytes); }

bool HttpFetch::addBody(std::string_view bytes) {
  // Compression can add to a body that is just within the limit; `finishResponse` applies the exact one.
  const size_t maxReceivedSize = getMaxBodySize() + getMaxBodySize() / 256 + 1024;
  if (outcome_.body.view().size() + bytes.size() > maxReceivedSize || !outcome_.body.add(bytes)) {
    failTooLarge();
  }
  return !finished_;
}

void HttpFetch::onResponse(CURLcode code) {
  if (finished_) {
    return; // A callback has broken the transfer off.
  }
  if (code != CURLE_OK) {
    failTransfer(code);
    return;
  }
  if (!hop_.hasAllHeaders) {
    fail("UnusableResponse", "the connection closed within its headers");
    return;
  }
  outcome_.status = transfer_.get<long>(CURLINFO_RESPONSE_CODE);
  if (const Header* location = isRedirect(outcome_.status) ? findHeader(outcome_.headers, "location") : nullptr) {
    redirect(location->value);
  } else {
    finishResponse();
  }
}

void HttpFetch::failTransfer(CURLcode code) {
  const bool hasResponse =
      hop_.headerBytes > 0 || code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_WEIRD_SERVER_REPLY;
  fail(code == CURLE_URL_MALFORMAT        ? "InvalidUrl"
       : code == CURLE_OPERATION_TIMEDOUT ? "Timeout"
       : hasResponse                      ? "UnusableResponse"
                                          : "Network",
       curlMessage_[0] != '\0' ? curlMessage_.data() : curl_easy_strerror(code));
}

void HttpFetch::redirect(std::string_view location) {
  if (++redirects_ > maxRedirects) {
    fail("UnusableResponse", "more than " + std::to_string(maxRedirects) + " redirects");
    return;
  }
  std::expected<url::ParsedUrl, std::string> target = parseHttpUrl(location, &url_);
  if (!target) {
    fail("InvalidUrl", "redirected to an " + target.error());
    return;
  }
  if (target->formatOrigin() != url_.formatOrigin()) {
    if (request_.staysAtOrigin) {
      fail("Topology", "a redirect leads away from the dependency, to " + target->formatOrigin());
      return;
    }
    std::erase_if(request_.headers, [](const Header& header) { return !mayLeaveOrigin(header); });
  }
  const long status = outcome_.status;
  if (status == 303 ? request_.method != "HEAD" : status < 303 && request_.method == "POST") {
    request_.method = "GET";
    request_.body.reset();
    std::erase_if(request_.headers,
                  [](const Header& header) { return header.is("content-type") || header.is("content-encoding"); });
  }
  url_ = std::move(*target);
  send();
}

void HttpFetch::finishResponse() {
  switch (decompressBody(outcome_.body, listHeaderTokens(outcome_.headers, "content-encoding"), getMaxBodySize())) {
  case DecompressionStatus::Ok: finished_ = true; break;
  case DecompressionStatus::Corrupt: fail("UnusableResponse", "its compressed body is truncated or corrupt"); break;
  case DecompressionStatus::TooLarge: failTooLarge(); break;
  }
}

void HttpFetch::onTimeout() {
  transfer_.stop();
  fail("Timeout", "timed out after " + std::to_string(request_.timeoutMs) + " ms");
}

void HttpFetch::failTooLarge() {
  fail("UnusableResponse", "its body is larger than " + std::to_string(getMaxBodySize()) + " bytes");
}

void HttpFetch::fail(const char* kind, std::string message) {
  outcome_.errorKind = kind;
  outcome_.errorMessage = std::move(message);
  finished_ = true;
}

} // namespace sigil::io
