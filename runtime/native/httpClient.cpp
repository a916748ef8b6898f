#include "sigil/native/httpClient.h"

#include "sigil/io/descriptor_budget.h"
#include "sigil/io/http_charset.h"
#include "sigil/io/http_fetch.h"

namespace sigil::httpClient {
namespace {

io::Fallible<Response> resultOf(io::FetchOutcome& outcome) {
  if (outcome.errorKind != nullptr) {
    return io::problem(outcome.errorKind, outcome.errorMessage);
  }
  std::optional<String> body = io::decodeBody(outcome.body.view(), outcome.headers);
  if (!body) {
    return io::problem("UnusableResponse", io::describeErrno(io::textTooLargeError));
  }
  return Ok<Response>{
      {std::move(*body), io::mapOf(std::move(outcome.headers)), outcome.status, validText(outcome.url)}};
}

} // namespace

io::Fallible<String> resolve(const String& base, const String& path) {
  const auto baseUrl = io::parseHttpUrl(encodeUtf8(base));
  const auto url = baseUrl ? io::parseHttpUrl(encodeUtf8(path), &*baseUrl) : baseUrl;
  if (!url) {
    return io::problem("InvalidUrl", url.error());
  }
  if (url->formatOrigin() != baseUrl->formatOrigin()) {
    return io::problem("Topology", "the path leads away from the dependency, to " + url->formatOrigin());
  }
  std::string text = url->format();
  if (!url->username.empty() || !url->password.empty()) {
    text.insert(text.find("//") + 2, url->username + ":" + url->password + "@");
  }
  return Ok<String>{validText(text)};
}

Task<io::Fallible<Response>> send(Option<String> body, Option<String> caFile, Map<String, String> headers,
                                  Int maxBodyBytes, String method, Int timeoutMs, String url, Bool staysAtOrigin) {
  io::DescriptorLease lease(2); // A name lookup takes two, and so does trying IPv4 beside IPv6.
  co_await lease.acquire();
  io::FetchRequest request;
  request.method = encodeUtf8(method);
  request.url = encodeUtf8(url);
  request.headers = io::headersOf(headers);
  if (body.is<Some<String>>()) {
    request.body.emplace(body.as<Some<String>>()._0);
  }
  request.caFile = io::encodeOption(caFile);
  request.timeoutMs = timeoutMs;
  request.maxBodyBytes = maxBodyBytes;
  request.staysAtOrigin = staysAtOrigin;
  io::Waiters finished;
  io::HttpFetch fetch(std::move(request), [&finished] { finished.wakeAll(); });
  if (!fetch.finished()) {
    co_await finished.wait();
  }
  co_return resultOf(fetch.outcome());
}

} // namespace sigil::httpClient
