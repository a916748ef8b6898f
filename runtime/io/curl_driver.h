#pragma once

// libcurl's multi interface on the event loop. All transfers share one pool of connections.

#include "sigil/io/handles.h"

#include <curl/curl.h>

namespace sigil::io {

/// One exchange with a server. Destroying it drops the exchange, and the cookies that it has received.
class CurlTransfer : Pinned {
public:
  /// `onDone` runs from the loop. It may start the transfer again but not destroy it.
  explicit CurlTransfer(std::function<void(CURLcode)> onDone);
  ~CurlTransfer();

  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(easy_, option, value);
  }

  template <typename Value>
  Value get(CURLINFO info) {
    Value value{};
    curl_easy_getinfo(easy_, info, &value);
    return value;
  }

  void start();
  /// Drops the exchange without a call of `onDone`.
  void stop();

private:
  friend class CurlDriver;

  std::function<void(CURLcode)> onDone_;
  CURL* easy_;
  bool running_ = false;
};

} // namespace sigil::io
