#include "sigil/native/tcpServer.h"

#include "sigil/fiber/faults.h"
#include "sigil/io/convert.h"
#include "sigil/io/listener.h"
#include "sigil/io/socket.h"
#include "sigil/io/wait.h"

namespace sigil::tcpServer {
namespace {

constexpr Int idleMs = 60000;

struct Server;

/// Stays until its client closes too, because closing with unread input might cost the client its answer.
class Session final : io::Socket::Peer {
public:
  Session(Server& server, uv_stream_t* listener) : server_(server) {
    const bool accepted = socket_.accept(listener);
    socket_.setReading(accepted);
    socket_.restartIdleTimeout(accepted ? idleMs : 0);
  }

  std::list<Session>::iterator place;

private:
  void onData(std::string_view bytes) override;
  void onEnd(int error) override;
  void onDrained() override;
  void onIdle() override { close(); }
  void answer(std::string_view line);
  void close();

  Server& server_;
  io::Socket socket_{*this};
  io::LineReader request_;
  bool answered_ = false;
  bool inputEnded_ = false;
};

struct Server {
  Fn<String(String, String, Int)> handler;
  std::list<Session> sessions;
  io::Waiters closed{io::Waiters::Source::Program};
  io::Listener listener{[this](uv_stream_t* socket) {
    sessions.emplace_front(*this, socket);
    sessions.front().place = sessions.begin();
  }};
};

std::list<Server>& servers() {
  static auto* const all = new std::list<Server>;
  return *all;
}

void Session::onData(std::string_view bytes) {
  if (answered_) {
    return;
  }
  socket_.restartIdleTimeout(idleMs);
  const io::LineReader::State state = request_.add(bytes);
  if (state == io::LineReader::State::TooLong) {
    answer("protocol error: the request is too long");
  } else if (state == io::LineReader::State::Complete) {
    const Int port = server_.listener.port();
    std::string line = "internal server error";
    sched::callIsolated([&] {
      line = encodeUtf8(server_.handler(validText(socket_.remoteAddress()), decodeUtf8(request_.line()), port));
    });
    answer(line.find('\n') == std::string::npos ? line : "protocol error: the response holds a line break");
  }
}

void Session::onEnd(int error) {
  inputEnded_ = true;
  if (error == 0 && !answered_) {
    answer("protocol error: missing newline-delimited request");
  } else if (error != 0 || socket_.drained()) {
    close();
  }
}

void Session::answer(std::string_view line) {
  answered_ = true;
  socket_.restartIdleTimeout(idleMs);
  socket_.write(line, "\n");
  if (socket_.drained()) {
    onDrained();
  }
}

void Session::onDrained() { inputEnded_ ? close() : socket_.endOutput(); }

void Session::close() { server_.sessions.erase(place); }

} // namespace

Int listen(Fn<String(String, String, Int)> handler, Int port, Site site) {
  Server& server = servers().emplace_back();
  server.handler = std::move(handler);
  if (const std::string refusal = server.listener.open(port); !refusal.empty()) {
    servers().pop_back();
    fault(site, refusal.c_str());
  }
  writeOutputLine(validText("TCP server running at tcp://127.0.0.1:" + std::to_string(server.listener.port())));
  flushOutput();
  return server.listener.port();
}

Task<Unit> wait(Int port) {
  co_await io::Checkpoint();
  for (Server& server : servers()) {
    if (server.listener.port() == port) {
      co_await server.closed.wait();
    }
  }
  co_return Unit{};
}

} // namespace sigil::tcpServer
