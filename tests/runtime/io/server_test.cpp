#include "program.h"
#include "server.h"

#include <doctest/doctest.h>

#include <csignal>
#include <format>

using namespace iotest;

namespace {
/// Runs one of the program's servers for as long as it lives.
struct Serving : Workspace {
  explicit Serving(const std::string& mode, const std::string& setup = "")
      : Workspace("tests/runtime/io/programs/servers.sigil"), script(start(setup + "echo $$; exec $P " + mode)),
        pid(std::stoi(script.readLine())), announcement(script.readLine()),
        port(std::stoi(announcement.substr(announcement.rfind(':') + 1))) {}
  ~Serving() {
    if (pid != 0) {
      ::kill(pid, SIGTERM);
    }
  }

  [[nodiscard]] std::string ask(const std::string& request) const {
    Wire wire(port);
    wire.send(request);
    wire.endOutput();
    return wire.readToEnd();
  }

  Script script;
  int pid;
  std::string announcement;
  int port;
};

std::string get(const std::string& path) { return "GET " + path + " HTTP/1.1\r\nHost: x\r\n\r\n"; }

std::string post(const std::string& path, const std::string& body) {
  return "POST " + path + " HTTP/1.1\r\nHost: x\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}
} // namespace

TEST_CASE("both kinds of HTTP server answer requests") {
  for (const char* mode : {"handler", "stream"}) {
    CAPTURE(mode);
    const Serving server(mode);
    const std::string user = server.ask(get("/users/7?full=1"));
    CHECK(user.starts_with("HTTP/1.1 200 OK\r\n"));
    CHECK(contains(user, "\r\ncontent-type: text/html; charset=utf-8\r\n"));
    CHECK(user.ends_with("\r\n\r\nuser 7"));
    CHECK(server.ask(get("/a/../users/./8")).ends_with("user 8"));
    CHECK(server.ask(get("http://host/users/9")).ends_with("user 9"));
    CHECK(server.ask(get("/nope")).starts_with("HTTP/1.1 404 Not Found\r\n"));
    CHECK(server.ask("HEAD /echo HTTP/1.0\r\n\r\n").ends_with("\r\n\r\n"));
    CHECK(server.ask(post("/json", "[true, null]")).ends_with("[true,null]"));
    CHECK(server.ask(post("/json", "<b>")).ends_with("<p>&lt;b&gt;</p>"));
    CHECK(server
              .ask("PUT /echo HTTP/1.1\r\nHost: x\r\nX-Tag: a\r\nx-TAG: b\r\nTransfer-Encoding: chunked\r\n\r\n"
                   "2\r\nh\xC3\r\n2\r\n\xA9\xFF\r\n0\r\n\r\n")
              .ends_with("PUT a, b hé\xFF"));

    Wire kept(server.port);
    kept.send(get("/large") + get("/users/1") +
              "POST /echo HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n");
    CHECK(kept.readMessage().size() > 8000000);
    CHECK(kept.readMessage().ends_with("user 1"));
    CHECK(kept.readMessage() == "HTTP/1.1 100 Continue\r\n\r\n");
    kept.send("x");
    CHECK(kept.readMessage().ends_with("POST  x"));
  }
}

TEST_CASE("an HTTP server survives bad clients and bad responses") {
  const Serving server("handler");
  CHECK(server.ask("nonsense\r\n\r\n").starts_with("HTTP/1.1 400 "));
  CHECK(server.ask("GET / HTTP/1.1\r\nX: " + std::string(100000, 'x') + "\r\n\r\n").starts_with("HTTP/1.1 431 "));
  CHECK(server.ask("POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 99999999999\r\n\r\n").starts_with("HTTP/1.1 413 "));
  const std::string split = server.ask(post("/header", "a\r\nSet-Cookie: b"));
  CHECK(split.starts_with("HTTP/1.1 500 "));
  CHECK_FALSE(contains(split, "Set-Cookie"));
  Wire(server.port).send(get("/large"));
  const Wire silent(server.port);
  CHECK(server.ask(get("/users/1")).ends_with("user 1"));
}

TEST_CASE("a handler reads the query, decoded route parameters and a body in its charset") {
  const Serving server("handler");
  CHECK(server.ask(get("/query?a=1+2&b=%C3%A9")).ends_with("?a=1+2&b=%C3%A9 {\"a\"↦\"1 2\",\"b\"↦\"é\"}"));
  CHECK(server.ask("GET /query HTTP/1.0\r\n\r\n").ends_with("\r\n\r\n {↦}"));
  CHECK(server.ask(get("/mirror?a=1")).starts_with("HTTP/1.1 200 "));
  CHECK(server.ask(get("/us%65rs/J%C3%BCrgen%20M+")).ends_with("user Jürgen M+"));
  CHECK(server.ask("POST /echo HTTP/1.0\r\nContent-Type: text/plain; charset=latin1\r\nContent-Length: 1\r\n\r\n\xE9")
            .ends_with(" é"));
}

TEST_CASE("an HTTP server follows RFC 9112") {
  const Serving server("handler");
  const std::pair<std::string, std::string> statuses[] = {
      {"GET / HTTP/1.1\r\n\r\n", "400"},
      {"GET / HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n", "400"},
      {"GET / HTTP/1.1\r\nHost: a b\r\n\r\n", "400"},
      {"GET / HTTP/2.0\r\nHost: a\r\n\r\n", "505"},
      {"POST /echo HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n", "501"},
      {"POST /echo HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip\r\n\r\n", "400"},
      {"POST /echo HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", "400"},
      {"POST /echo HTTP/1.0\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\nx", "200"},
      {"POST /echo HTTP/1.1\r\nHost: a\r\nExpect: other\r\nContent-Length: 1\r\n\r\nx", "200"}};
  for (const auto& [request, status] : statuses) {
    CHECK_MESSAGE(server.ask(request).starts_with("HTTP/1.1 " + status), request);
  }
  CHECK(contains(server.ask(get("http://target:81/mirror")), "\r\nhost: target:81\r\n"));
  const std::string head = server.ask("HEAD /users/7 HTTP/1.1\r\nHost: x\r\n\r\n");
  CHECK((head.starts_with("HTTP/1.1 200 ") && contains(head, "content-length: 6\r\n") && head.ends_with("\r\n\r\n")));
  CHECK(server.ask("HEAD / HTTP/1.1\r\n\r\n").ends_with("\r\n\r\n"));
  for (const std::string& request :
       {get("/close"), std::string("GET /echo HTTP/1.1\r\nHost: x\r\nConnection: TE, Close\r\n\r\n")}) {
    const std::string answers = server.ask(request + get("/users/1"));
    CHECK((contains(answers, "connection: close\r\n") && !contains(answers, "user 1")));
  }
}

TEST_CASE("a fault in a handler is printed, and the server goes on") {
  Serving http("handler");
  CHECK(http.ask(get("/fault")).starts_with("HTTP/1.1 500 "));
  CHECK(contains(http.script.readLine(), "runtime error: index 9 is out of range"));
  CHECK(http.ask(get("/users/1")).ends_with("user 1"));
  Serving tcp("tcp");
  CHECK(tcp.ask("\n") == "internal server error\n");
  CHECK(contains(tcp.script.readLine(), "runtime error: division by zero"));
  CHECK(tcp.ask("a\n") == "127.0.0.1 said a\n");
}

TEST_CASE("a server listens on loopback by default, and on a host given by name") {
  for (const char* setup : {"unset SIGIL_LISTEN_HOST; ", "SIGIL_LISTEN_HOST=; ", "SIGIL_LISTEN_HOST=localhost; "}) {
    const Serving server("handler", setup);
    const std::string addresses = server.out(
        std::format("cat /proc/net/tcp* | grep -oE '[0-9A-F]+:{:04X} 0+:0000 0A' | cut -d: -f1", server.port));
    CHECK_MESSAGE((addresses == "0100007F\n" || addresses == "0100007F\n00000000000000000000000001000000\n"),
                  addresses);
  }
}

TEST_CASE("closing an HTTP server finishes its replies and refuses the unanswered") {
  Serving server("stream");
  const Wire idle(server.port);
  Wire unanswered(server.port);
  unanswered.send(get("/ignored"));
  CHECK(server.script.readLine() == "GET /ignored");
  CHECK(server.ask(get("/last")).size() > 8000000);
  CHECK(unanswered.readToEnd().starts_with("HTTP/1.1 503 "));
  server.pid = 0;
  CHECK(server.script.finish().status == 0);
}

TEST_CASE("a port that is taken is a fault") {
  const Ran ran = Workspace("tests/runtime/io/programs/servers.sigil").run("$P twice");
  CHECK(ran.status == 70);
  CHECK(contains(ran.output, "address already in use"));
}

TEST_CASE("a TCP server answers one line with one line") {
  const Serving server("tcp");
  CHECK(server.announcement.starts_with("TCP server running at tcp://127.0.0.1:"));
  Wire(server.port).reset();
  CHECK(server.ask("hé\r\nmore\n") == "127.0.0.1 said hé\n");
  CHECK(server.ask("no end") == "protocol error: missing newline-delimited request\n");
}
