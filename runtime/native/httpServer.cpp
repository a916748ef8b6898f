#include "sigil/native/httpServer.h"

#include "sigil/fiber/faults.h"
#include "sigil/io/http_charset.h"
#include "sigil/io/http_connection.h"
#include "sigil/io/listener.h"
#include "sigil/io/wait.h"

#include <deque>
#include <unordered_map>

namespace sigil::httpServer {
namespace {

void respond(io::HttpConnection& connection, const Response& response) {
  connection.respond(response._2, io::headersOf(response._1), EncodedText(response._0).bytes());
}

Request convertRequest(io::HttpRequest received) {
  // The charset describes the content, not its compressed form. The body's limit keeps both within a String's.
  String body = io::findHeader(received.headers, "content-encoding") != nullptr
                    ? decodeUtf8(received.body)
                    : *io::decodeBody(received.body, received.headers);
  if (const std::string_view query = received.getQuery(); query.size() > 1) {
    received.headers.push_back({std::string(io::queryPseudoHeader), std::string(query)});
  }
  return {std::move(body), io::mapOf(std::move(received.headers)), validText(received.method),
          decodeUtf8(received.path())};
}

class Server;

struct Registry {
  std::unordered_map<Int, std::shared_ptr<Server>> servers;
  /// By responder id. Null if the client has gone.
  std::unordered_map<std::string, io::HttpConnection*> unanswered;
  uint64_t lastId = 0;
};

Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

class Server final : io::HttpConnection::Owner {
public:
  std::optional<Fn<Response(Request)>> handler;
  std::deque<Tuple<String, Request>> queue;
  bool takesRequests = true;
  io::Waiters arrival{io::Waiters::Source::Program};
  io::Waiters closed{io::Waiters::Source::Program};
  io::Waiters quiet;
  io::Listener listener{[this](uv_stream_t* socket) {
    auto connection = std::make_unique<io::HttpConnection>(static_cast<Owner&>(*this), socket);
    clients_[connection.get()].connection = std::move(connection);
  }};

  [[nodiscard]] bool hasClients() const { return !clients_.empty(); }

  void refuseRequests() {
    takesRequests = false;
    for (const Tuple<String, Request>& waiting : std::exchange(queue, {})) {
      if (io::HttpConnection* connection = registry().unanswered.extract(encodeUtf8(waiting._0)).mapped()) {
        connection->respond(503, {}, "");
      }
    }
    arrival.wakeAll();
  }

  void shutDown() {
    listener.close();
    refuseRequests();
    for (auto client = clients_.begin(); client != clients_.end();) {
      forgetResponder(client->second);
      (client++)->first->shutDown();
    }
  }

private:
  struct Client {
    std::unique_ptr<io::HttpConnection> connection;
    std::string responder;
  };

  static void forgetResponder(const Client& client) {
    if (const auto entry = registry().unanswered.find(client.responder); entry != registry().unanswered.end()) {
      entry->second = nullptr;
    }
  }

  void onRequest(io::HttpConnection& connection, io::HttpRequest received) override {
    Request request = convertRequest(std::move(received));
    if (handler) {
      Response response{"Internal Server Error"_s, {}, 500};
      sched::callIsolated([&] { response = (*handler)(std::move(request)); });
      respond(connection, response);
    } else if (!takesRequests) {
      connection.respond(503, {}, "");
    } else {
      std::string& id = clients_.at(&connection).responder;
      id = "http-" + std::to_string(++registry().lastId);
      registry().unanswered.emplace(id, &connection);
      queue.push_back({validText(id), std::move(request)});
      if (!arrival.empty()) {
        arrival.deliverToOne();
      }
    }
  }

  void onClosed(io::HttpConnection& connection) override {
    forgetResponder(clients_.at(&connection));
    clients_.erase(&connection);
    if (clients_.empty()) {
      quiet.wakeAll();
    }
  }

  std::unordered_map<io::HttpConnection*, Client> clients_;
};

std::shared_ptr<Server> find(Int port) {
  const auto entry = registry().servers.find(port);
  return entry != registry().servers.end() ? entry->second : nullptr;
}

} // namespace

Int listen(Int port, Site site) {
  auto server = std::make_shared<Server>();
  if (const std::string refusal = server->listener.open(port); !refusal.empty()) {
    fault(site, refusal.c_str());
  }
  const Int bound = server->listener.port();
  registry().servers[bound] = std::move(server);
  return bound;
}

Int listenWith(Fn<Response(Request)> handler, Int port, Site site) {
  const Int bound = listen(port, site);
  find(bound)->handler = std::move(handler);
  return bound;
}

Unit openRequests(Int port, Site site) {
  const std::shared_ptr<Server> server = find(port);
  if (!server || server->handler) {
    fault(site, "only an open server made by §httpServer.listen has a stream of requests");
  }
  server->takesRequests = true;
  return {};
}

Unit closeRequests(Int port) {
  if (const std::shared_ptr<Server> server = find(port)) {
    server->refuseRequests();
  }
  return {};
}

Task<Option<Tuple<String, Request>>> next(Int port) {
  co_await io::Checkpoint();
  const std::shared_ptr<Server> server = find(port);
  while (server && server->takesRequests && server->queue.empty()) {
    co_await server->arrival.wait();
  }
  if (!server || server->queue.empty()) {
    co_return None{};
  }
  Some<Tuple<String, Request>> oldest{std::move(server->queue.front())};
  server->queue.pop_front();
  co_return std::move(oldest);
}

Unit reply(const String& id, const Response& response, Site site) {
  const auto entry = registry().unanswered.extract(encodeUtf8(id));
  if (entry.empty()) {
    faultFormatted(site, "the HTTP responder '%s' has already replied", encodeUtf8(id).c_str());
  }
  if (entry.mapped() != nullptr) {
    respond(*entry.mapped(), response);
  }
  return {};
}

Task<Unit> wait(Int port) {
  co_await io::Checkpoint();
  if (const std::shared_ptr<Server> server = find(port)) {
    co_await server->closed.wait();
  }
  co_return Unit{};
}

Task<Unit> close(Int port) {
  if (const std::shared_ptr<Server> server = find(port)) {
    registry().servers.erase(port);
    server->shutDown();
    server->closed.wakeAll();
    if (server->hasClients()) {
      co_await server->quiet.wait();
    }
  }
  co_return Unit{};
}

Never webSocketsUnsupported(Site site) { fault(site, "WebSockets are not supported yet"); }

} // namespace sigil::httpServer
