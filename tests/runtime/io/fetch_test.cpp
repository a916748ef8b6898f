#include "program.h"
#include "server.h"

#include <doctest/doctest.h>

#include <future>

using namespace iotest;
using namespace std::string_literals;

namespace {
struct Fetch : Workspace {
  Fetch() : Workspace("tests/runtime/io/programs/fetch.sigil") {}
};

std::string echo(const std::string& /*path*/, const std::string& request) { return response(200, request); }
std::string ok(const std::string& /*path*/, const std::string& /*request*/) { return response(200, "ok"); }
std::string redirect(int status, const std::string& url) {
  return response(status, "moved", "Location: " + url + "\r\n");
}
} // namespace

TEST_CASE_FIXTURE(Fetch, "any response is Ok") {
  const Server server(http([](const std::string& path, const std::string&) {
    return response(404, path == "/bad" ? "a\xFFz" : path, "X-Tag: one\r\nx-tag:  two \r\n");
  }));
  CHECK(out("$P get " + server.url("/x?y=1")) == "404 /x?y=1\n");
  CHECK(out("$P get " + server.url("/'a b'/é%41")) == "404 /a%20b/%C3%A9%41\n");
  CHECK(out("$P get " + server.url("/?q='a b'")) == "404 /?q=a%20b\n");
  CHECK(out("no_proxy= http_proxy=" + server.url("") + " $P get http://bücher.invalid/") ==
        "404 http://xn--bcher-kva.invalid/\n");
  CHECK(out("$P get " + server.url("/bad")) == "404 a\xFFz\n");
  CHECK(out("$P header x-tag " + server.url("/")) == "one, two " + server.url("/\n"));
  CHECK(out("$P head " + server.url("/")) == "404 \n");
  CHECK(out("http_proxy=" + server.url("") + " $P get " + server.url("/direct")) == "404 /direct\n");
}

TEST_CASE_FIXTURE(Fetch, "a request carries its method, headers and body") {
  const Server server(http(echo));
  const std::string seen = out("$P send PATCH héllo X-Tag 'a b' " + server.url("/p"));
  CHECK(seen.starts_with("200 PATCH /p HTTP/1.1\r\n"));
  CHECK(contains(seen, "\r\nX-Tag: a b\r\n"));
  CHECK(seen.ends_with("\r\n\r\nhéllo\n"));
  CHECK(contains(out("$P send POST '' X-Empty '' " + server.url("/")), "\r\nX-Empty:\r\n"));
  CHECK(contains(out("$P send POST body Content-Length 1 " + server.url("/")), "\r\nContent-Length: 4\r\n"));
}

TEST_CASE_FIXTURE(Fetch, "a malformed request is refused before it is sent") {
  const Server server(http(echo));
  const std::string url = server.url("/");
  write("secret", "text");
  for (const std::string& arguments :
       {"send POST b X 'a\r\nY: b' " + url, "send POST b 'X\nY' b " + url, "send 'GET / HTTP/1.1\r\n' b X a " + url,
        "get file://" + path("secret"), "get ftp" + url.substr(4), "get " + url.substr(7), std::string("get ''")}) {
    CHECK_MESSAGE(out("$P " + arguments).starts_with("InvalidUrl: "), arguments);
  }
  CHECK(out("$P get http://127.0.0.1:99999/").starts_with("InvalidUrl: invalid URL: its port"));
  CHECK(out("$P get http://").starts_with("InvalidUrl: "));
  CHECK(server.connections() == 0);
}

TEST_CASE_FIXTURE(Fetch, "redirects are followed ten times, on http and https only") {
  write("secret", "text");
  const Server server(http([&](const std::string& target, const std::string&) {
    if (target == "/file") {
      return redirect(302, "file://" + path("secret"));
    }
    const int left = std::stoi(target.substr(1));
    return left == 0 ? response(200, "end") : redirect(302, "/" + std::to_string(left - 1));
  }));
  CHECK(out("$P get " + server.url("/10")) == "200 end\n");
  CHECK(out("$P header location " + server.url("/2")) == "absent " + server.url("/0\n"));
  CHECK(out("$P get " + server.url("/11")) == "Network: unusable response: more than 10 redirects\n");
  CHECK(out("$P get " + server.url("/file")).starts_with("InvalidUrl: "));
}

TEST_CASE_FIXTURE(Fetch, "a redirect passes no credentials to another origin") {
  const Server other(http(echo));
  const Server server(http([&](const std::string& path, const std::string& request) {
    if (path == "/away") {
      return redirect(307, other.url("/"));
    }
    return path == "/" ? response(200, request) : redirect(std::stoi(path.substr(1)), "/");
  }));
  for (const std::string name : {"Authorization", "Cookie", "X-Api-Key"}) {
    CHECK_FALSE(contains(out("$P send POST b " + name + " secret " + server.url("/away")), "secret"));
    CHECK(contains(out("$P send POST b " + name + " secret " + server.url("/307")), "secret"));
  }
  const std::string withUser = "$P get http://me:pw@" + server.url("").substr(7);
  CHECK(contains(out(withUser + "/302"), "Authorization: Basic"));
  CHECK_FALSE(contains(out(withUser + "/away"), "Authorization"));
  CHECK(out("$P send PUT body X a " + server.url("/307")).ends_with("\r\n\r\nbody\n"));
  CHECK(out("$P send PUT body X a " + server.url("/303")).starts_with("200 GET / "));
  CHECK(out("$P send POST body X a " + server.url("/302")).ends_with("\r\n\r\n\n"));
}

TEST_CASE_FIXTURE(Fetch, "a server that stalls, resets or never ends gives an Err") {
  const auto against = [&](const std::string& mode, const std::function<void(Wire&)>& misbehave) {
    const Server server([&](Wire& wire) {
      wire.readThrough("\r\n\r\n");
      misbehave(wire);
    });
    return out("$P " + mode + " " + server.url("/"));
  };
  const auto endless = [](const std::string& start, const std::string& piece) {
    return [=](Wire& wire) {
      for (wire.send(start); wire.send(piece);) {
      }
    };
  };
  CHECK(against("hurried", [](Wire& wire) { wire.readToEnd(); }).starts_with("Timeout: "));
  CHECK(against("get", [](Wire& wire) { wire.reset(); }).starts_with("Network: "));
  CHECK(against("upload", [](Wire&) {}).starts_with("Network: "));
  CHECK(
      against("get", [](Wire& wire) { wire.send(response(200, "cut short").substr(0, 40)); }).starts_with("Network: "));
  CHECK(against("get", endless("HTTP/1.1 200 X\r\n\r\n", std::string(65536, 'x'))) ==
        "Network: unusable response: its body is larger than 67108864 bytes\n");
  CHECK(
      against("get", endless("HTTP/1.1 200 X\r\n", "A: " + std::string(1000, 'x') + "\r\n")).starts_with("Network: "));
  CHECK(against("capped", [](Wire& wire) { wire.send(response(200, "0123456789")); }) == "200 0123456789\n");
  CHECK(against("capped", [](Wire& wire) { wire.send(response(200, "0123456789+")); }).starts_with("Network: "));
}

TEST_CASE_FIXTURE(Fetch, "only an idempotent request is repeated when a reused connection closes") {
  for (const std::string method : {"POST", "PATCH", "PUT"}) {
    std::atomic<int> requestCount = 0;
    const Server server([&](Wire& wire) {
      std::string message;
      while ((message = wire.readMessage()).starts_with("GET")) {
        wire.send(response(200, "ok"));
      }
      // libcurl may connect again before the request is abandoned.
      requestCount += message.empty() ? 0 : 1;
    });
    CHECK(out("$P reuse " + method + " " + server.url("/")).starts_with("200 ok Network: "));
    CHECK(requestCount == (method == "PUT" ? 2 : 1));
  }
}

TEST_CASE_FIXTURE(Fetch, "a compressed body is decoded, and a truncated one is an error") {
  // Each is the text "page".
  const std::string gzip = "\x1F\x8B\x08\0\0\0\0\0\0\x03\x2B\x48\x4C\x4F\x05\0\x20\xB6\x0A\x14\x04\0\0\0"s;
  const std::pair<std::string, std::string> bodies[] = {{"gzip", gzip},
                                                        {"deflate", "\x78\x9C\x2B\x48\x4C\x4F\x05\0\x04\x1A\x01\x9E"s},
                                                        {"Deflate", "\x2B\x48\x4C\x4F\x05\0"s},
                                                        {"identity, br", "\x8B\x01\x80page\x03"s},
                                                        {"zstd", "\x28\xB5\x2F\xFD\x20\x04\x21\0\0page"s}};
  const auto fetchBody = [&](const std::string& coding, const std::string& body) {
    const Server server(http([&](const std::string&, const std::string&) {
      return response(200, body, "Content-Encoding: " + coding + "\r\n");
    }));
    return out("$P capped " + server.url("/"));
  };
  for (const auto& [coding, body] : bodies) {
    CAPTURE(coding);
    CHECK(fetchBody(coding, body) == "200 page\n");
    CHECK(fetchBody(coding, body.substr(0, body.size() - 1)) ==
          "Network: unusable response: its compressed body is truncated or corrupt\n");
  }
  CHECK(fetchBody("gzip", gzip + gzip) == "200 pagepage\n");
  CHECK(fetchBody("gzip", gzip + gzip + gzip) == "Network: unusable response: its body is larger than 10 bytes\n");
  CHECK(fetchBody("gzip", "") == "200 \n");
  CHECK(fetchBody("UTF-8", "page") == "200 page\n");
}

TEST_CASE_FIXTURE(Fetch, "a body is decoded with the charset that it declares") {
  const auto fetchBody = [&](const std::string& type, const std::string& body) {
    const Server server(http(
        [&](const std::string&, const std::string&) { return response(200, body, "Content-Type: " + type + "\r\n"); }));
    return out("$P get " + server.url("/")).substr(4);
  };
  CHECK(fetchBody("text/html; charset=ISO-8859-1", "sm\xF6r") == "smör\n");
  CHECK(fetchBody("text/csv;header=present; Charset=\"shift_jis\"", "\x93\xFA\x96\x7B") == "日本\n");
  CHECK(fetchBody("application/json; charset=utf-16le", "\xFF\xFE\x31\0"s) == "1\n");
  CHECK(fetchBody("text/plain; charset=us-ascii", "a\xF6z") == "a\xF6z\n");
  CHECK(fetchBody("text/plain; charset=unknown", "\xF6é") == "\xF6é\n");
  CHECK(fetchBody("image/png; charset=ISO-8859-1", "\x89PNG") == "\x89PNG\n");
}

TEST_CASE_FIXTURE(Fetch, "headers must be complete, and trailers are not headers") {
  const auto fetchTag = [&](const std::string& bytes) {
    const Server server([&](Wire& wire) { wire.readMessage(), wire.send(bytes); });
    return out("$P header x-tag " + server.url("/"));
  };
  CHECK(fetchTag("HTTP/1.1 200 OK\r\nX-Tag: a\r\n") == "unusable response: the connection closed within its headers\n");
  CHECK(fetchTag("HTTP/1.1 103 Early Hints\r\nX-Tag: a\r\n\r\nHTTP/1.1 200 OK\r\nConte")
            .starts_with("unusable response: "));
  CHECK(fetchTag("HTTP/1.1 200 OK\r\nX-Tag: a\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX-Tag: b\r\n\r\n")
            .starts_with("a http"));
}

TEST_CASE_FIXTURE(Fetch, "cookies last for one request's redirects") {
  const Server server(http([](const std::string& path, const std::string& request) {
    return path == "/login" ? response(302, "", "Set-Cookie: seen=1\r\nLocation: /\r\n") : response(200, request);
  }));
  CHECK(contains(out("$P send GET '' Cookie mine=2 " + server.url("/login")), "\r\nCookie: seen=1; mine=2\r\n"));
  const std::string both = out("$P sequence " + server.url("/login ") + server.url("/"));
  CHECK(contains(both, "seen=1"));
  CHECK(both.find("seen=1") == both.rfind("seen=1"));
}

TEST_CASE_FIXTURE(Fetch, "a URL means what §url.parse says, and its credentials stay out of the response") {
  const Server other(http(ok));
  const Server server(http(echo));
  CHECK(out("$P get '" + server.url("\\@") + other.url("/'").substr(7)).starts_with("200 GET /@127.0.0.1:"));
  CHECK(out("$P get ' " + server.url("/a\r\nX:y\r'")).starts_with("200 GET /aX:y HTTP/1.1\r\n"));
  CHECK(other.connections() == 0);
  CHECK(out("$P header x http://me:s3cret@" + server.url("/").substr(7)) == "absent " + server.url("/\n"));
}

TEST_CASE_FIXTURE(Fetch, "a later header replaces one whose name differs in case") {
  const Server server(http(echo));
  const std::string request = out("$P override " + server.url("/"));
  CHECK(contains(request, "\r\nAuthorization: new\r\n"));
  CHECK_FALSE(contains(request, "old"));
}

TEST_CASE_FIXTURE(Fetch, "a request does not time out while a sibling computes or standard output blocks") {
  const Server server(http([](const std::string&, const std::string&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return response(200, "ok");
  }));
  CHECK(out("$P besideComputation " + server.url("/")) == "200 ok\n");
  CHECK(out("$P besideOutput " + server.url("/") + " | (sleep 1; tail -n 1)") == "200 ok\n");
}

TEST_CASE_FIXTURE(Fetch, "a cancelled request is dropped") {
  std::promise<void> arrived;
  std::promise<void> dropped;
  const Server stalled([&](Wire& wire) {
    wire.readMessage();
    arrived.set_value();
    wire.readToEnd();
    dropped.set_value();
  });
  std::atomic<int> calls = 0;
  const Server signal(http([&](const std::string&, const std::string&) {
    std::promise<void>& event = calls++ == 0 ? arrived : dropped;
    return response(200,
                    event.get_future().wait_for(std::chrono::seconds(10)) == std::future_status::ready ? "yes" : "no");
  }));
  CHECK(out("$P cancel " + stalled.url("/ ") + signal.url("/")) == "200 yes 200 yes\n");
}

TEST_CASE_FIXTURE(Fetch, "requests overlap up to the width, on connections that are reused") {
  Gate gate(50);
  const Server server(
      http([&](const std::string&, const std::string&) { return response(gate.pass() ? 200 : 500, "ok"); }));
  CHECK(out("$P width50 " + server.url("/")) == "succeeded 200\n");
  CHECK(gate.peak() == 50);
  CHECK(server.connections() == 50);
}

TEST_CASE_FIXTURE(Fetch, "5,000 requests at once fit in 256 descriptors") {
  const Server server(http(ok));
  CHECK(out("ulimit -n 256; $P wide " + server.url("/")) == "succeeded 5000\n");
}

TEST_CASE_FIXTURE(Fetch, "HTTPS trusts only the chosen authorities, and only for the right host") {
  REQUIRE(run("new='openssl req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';"
              "$new -subj /CN=authority -keyout ca.key -out ca.pem &&"
              "issue() { $new -subj /CN=$1 -CA ca.pem -CAkey ca.key -addext subjectAltName=$2 -keyout key -out cert &&"
              "  cat key cert >$1.pem; } && issue right IP:127.0.0.1 && issue wrong DNS:elsewhere.invalid")
              .status == 0);
  const Server right(http(ok), path("right.pem"));
  const Server wrong(http(ok), path("wrong.pem"));
  CHECK(out("$P ca ca.pem " + right.url("/")) == "200 ok\n");
  CHECK(out("SSL_CERT_FILE=ca.pem $P get " + right.url("/")) == "200 ok\n");
  CHECK(out("$P get " + right.url("/")).starts_with("Network: SSL certificate problem"));
  CHECK(out("$P ca ca.pem " + wrong.url("/")).starts_with("Network: SSL: no alternative certificate subject name"));
}
