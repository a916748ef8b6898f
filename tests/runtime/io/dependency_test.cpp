#include "program.h"
#include "server.h"

#include <doctest/doctest.h>

using namespace iotest;

namespace {
struct Dependencies : Workspace {
  Dependencies() : Workspace("tests/runtime/io/programs/dependencies.sigil") {}
};
} // namespace

TEST_CASE_FIXTURE(Dependencies, "a request goes to its dependency and nowhere else") {
  const Server other(http([](const std::string&, const std::string&) { return response(200, "reached"); }));
  const Server api(http([&](const std::string& path, const std::string& request) {
    if (path == "/away" || path == "/within") {
      return response(307, "", "Location: " + (path == "/away" ? other.url("/") : "/users") + "\r\n");
    }
    const bool isJson = contains(request, "content-type: application/json") && request.ends_with("\r\n\r\ntrue");
    return response(200, path == "/json" && isJson ? "[null]" : request);
  }));
  const std::string program = "api=" + api.url("/v1/") + " $P ";
  CHECK(out(program + "get '/users?q=a%20b'").starts_with("GET /users?q=a%20b HTTP/1.1\r\n"));
  CHECK(out(program + "get users").starts_with("GET /v1/users HTTP/1.1\r\n"));
  CHECK(contains(out(program + "get ''"), "\r\nx-tag: a\r\n"));
  CHECK(out(program + "postJson /json") == "[null]\n");
  CHECK(out(program + "postJson /text") == "invalid JSON: true\n");
  CHECK(out(program + "get " + other.url("/")).starts_with("the path leads away"));
  CHECK(out(program + "get " + other.url("/").substr(5)).starts_with("the path leads away"));
  CHECK(out(program + "get /within").starts_with("GET /users "));
  CHECK(out(program + "get /away").starts_with("a redirect leads away"));
  CHECK(other.connections() == 0);
}

TEST_CASE_FIXTURE(Dependencies, "a TCP request gives one line, or an Err of the right kind") {
  const auto against = [&](const std::string& arguments, const std::function<void(Wire&)>& session) {
    const Server server(session);
    return out("port=" + std::to_string(server.port()) + " $P " + arguments);
  };
  const auto greet = [](Wire& wire) { wire.send(wire.readThrough("\n") == "hé\n" ? "yes\xFF\r\nmore\n" : "no\n"); };
  CHECK(against("tcp hé", greet) == "yes\xFF\n");
  CHECK(against("tcp 'a\nb'", greet) == "Protocol\n");
  CHECK(against("tcp a", [](Wire& wire) { wire.send(wire.readThrough("\n").substr(0, 1)); }) == "Protocol\n");
  CHECK(against("large", [](Wire& wire) { wire.reset(); }) == "Connection\n");
  CHECK(against("hurried a", [](Wire& wire) { wire.readToEnd(); }) == "gave up\n");
  CHECK(out("port=70000 $P tcp a") == "InvalidAddress\n");
}

TEST_CASE_FIXTURE(Dependencies, "a steady TCP upload is not silence") {
  const Server slow([](Wire& wire) {
    for (int tenth = 0; tenth < 56; ++tenth) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      wire.discard(128 << 10);
    }
    wire.discard(16'000'001 - 56 * (128 << 10));
    wire.send("received\n");
  });
  CHECK(out("port=" + std::to_string(slow.port()) + " $P large") == "received\n");
}

TEST_CASE_FIXTURE(Dependencies, "process.cwd is the current directory") { CHECK(out("$P") == out("pwd -P")); }

TEST_CASE("a program links only the libraries that it uses") {
  const auto needs = [](const std::string& source) { return Workspace(source).out("readelf -d $P | grep NEEDED"); };
  const std::string files = needs("tests/runtime/io/programs/files.sigil");
  CHECK(contains(files, "libuv"));
  CHECK_FALSE(contains(files, "libcurl"));
  CHECK_FALSE(contains(files, "libcrypto"));
  CHECK_FALSE(contains(needs("docs/examples/bridge/main.sigil"), "libuv"));
}
