#pragma once

#include "sigil/io/bytes.h"
#include "sigil/io/curl_driver.h"
#include "sigil/io/deadline.h"
#include "sigil/io/http_headers.h"
#include "sigil/native/url_parser.h"

#include <array>

namespace sigil::io {

struct FetchRequest {
  std::string method;
  std::string url;
  std::vector<Header> headers;
  std::optional<EncodedText> body;
  std::optional<std::string> caFile;
  int64_t timeoutMs = 0;
  int64_t maxBodyBytes = 0;
  bool staysAtOrigin = false; ///< A redirect to another origin is then an error.
};

struct FetchOutcome {
  const char* errorKind = nullptr; ///< The name of an HttpErrorKind or "UnusableResponse"; null for a response.
  std::string errorMessage;
  long status = 0;
  std::vector<Header> headers;
  Bytes body;
  std::string url;
};

/// As `url::parseUrl`, for http and https only. The error is a whole message.
std::expected<url::ParsedUrl, std::string> parseHttpUrl(std::string_view input, const url::ParsedUrl* base = nullptr);

/// A request and its redirects. They are followed here, because libcurl would pass a header like X-Api-Key to any host.
class HttpFetch : Pinned {
public:
  /// `onFinished` runs from the loop, unless the request is rejected at once.
  HttpFetch(FetchRequest request, std::function<void()> onFinished);

  [[nodiscard]] bool finished() const { return finished_; }
  FetchOutcome& outcome() { return outcome_; }

private:
  /// The progress of one hop.
  struct Hop {
    int sendCount = 0;
    size_t headerBytes = 0;
    bool isInterim = false;
    bool hasAllHeaders = false;
  };

  [[nodiscard]] std::string flaw() const;
  void configure();
  void send();
  void setHeaders();
  bool allowSend();
  bool addHeaderLine(std::string_view line);
  bool addBody(std::string_view bytes);
  void onResponse(CURLcode code);
  void failTransfer(CURLcode code);
  void redirect(std::string_view location);
  void finishResponse();
  void onTimeout();
  void fail(const char* kind, std::string message);
  void failTooLarge();
  [[nodiscard]] size_t getMaxBodySize() const;

  FetchRequest request_;
  url::ParsedUrl url_;
  FetchOutcome outcome_;
  std::function<void()> onFinished_;
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> curlUrl_{curl_url(), curl_url_cleanup};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headerList_{nullptr, curl_slist_free_all};
  std::array<char, CURL_ERROR_SIZE> curlMessage_{};
  Hop hop_;
  int redirects_ = 0;
  bool finished_ = false;
  Deadline deadline_{[this] {
    onTimeout();
    onFinished_();
  }};
  // Last, so that libcurl lets go of the members above before they are destroyed.
  CurlTransfer transfer_{[this](CURLcode code) {
    onResponse(code);
    if (finished_) {
      deadline_.stop();
      onFinished_();
    }
  }};
};

} // namespace sigil::io
