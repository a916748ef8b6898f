#include "sigil/io/curl_driver.h"

#include "sigil/io/descriptor_budget.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <unordered_map>
#include <vector>

namespace sigil::io {

class CurlDriver : Pinned {
public:
  static CurlDriver& get() {
    static auto* const driver = new CurlDriver;
    return *driver;
  }

  CURL* lend() {
    if (spare_.empty()) {
      return curl_easy_init();
    }
    CURL* easy = spare_.back();
    spare_.pop_back();
    return easy;
  }

  void takeBack(CURL* easy) {
    curl_easy_setopt(easy, CURLOPT_COOKIEFILE, nullptr); // A reset keeps cookies.
    curl_easy_reset(easy);
    spare_.push_back(easy);
  }

  void configure(CurlTransfer& transfer) {
    transfer.set(CURLOPT_PRIVATE, &transfer);
    transfer.set(CURLOPT_NOSIGNAL, 1L);
    // Otherwise dropping a transfer would wait for its name lookup, and hold up every fiber.
    transfer.set(CURLOPT_QUICK_EXIT, 1L);
    transfer.set(CURLOPT_SOCKOPTFUNCTION, &onOpenSocket);
    transfer.set(CURLOPT_CLOSESOCKETFUNCTION, &onCloseSocket);
    if (hasProxy_) {
      transfer.set(CURLOPT_NOPROXY, noProxy_.c_str());
      transfer.set(CURLOPT_USERAGENT, "sigil"); // For CONNECT, which has none of the request's headers.
    } else {
      transfer.set(CURLOPT_PROXY, ""); // Spares a search of the environment.
    }
  }

  void add(CURL* easy) { curl_multi_add_handle(multi_, easy); }
  void remove(CURL* easy) { curl_multi_remove_handle(multi_, easy); }

private:
  /// libcurl stops and resumes watching a connection around every request. Keeping the watch saves those system calls.
  struct Channel {
    explicit Channel(int fd) : watch([fd](int events) { get().onReady(fd, events); }) {}

    Watch watch;
    int watched = 0;
    int wanted = 0;
    bool isConnection = false; ///< libcurl tells us before it closes a connection, but not its other descriptors.
  };

  CurlDriver() {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    multi_ = curl_multi_init();
    curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, &onInterest);
    curl_multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, &onDeadline);
    curl_multi_setopt(multi_, CURLMOPT_MAXCONNECTS, static_cast<long>(std::min(descriptorBudget() / 2, 2048)));
    const char* exempt = std::getenv("no_proxy") != nullptr ? std::getenv("no_proxy") : std::getenv("NO_PROXY");
    noProxy_ = exempt != nullptr ? exempt : "";
    if (noProxy_ != "*") {
      noProxy_ = "localhost,127.0.0.0/8,::1," + noProxy_;
    }
  }

  Channel& channelOf(int fd) { return channels_.try_emplace(fd, fd).first->second; }

  static int onOpenSocket(void* /*user*/, curl_socket_t fd, curlsocktype /*purpose*/) {
    get().channelOf(fd).isConnection = true;
    return CURL_SOCKOPT_OK;
  }

  static int onCloseSocket(void* /*user*/, curl_socket_t fd) {
    get().channels_.erase(fd);
    return ::close(fd);
  }

  static int onInterest(CURL* /*easy*/, curl_socket_t fd, int what, void* /*user*/, void* /*socket*/) {
    Channel& channel = get().channelOf(fd);
    if (what == CURL_POLL_REMOVE) {
      channel.wanted = 0;
      if (!channel.isConnection) {
        get().channels_.erase(fd);
      }
      return 0;
    }
    channel.wanted = ((what & CURL_POLL_IN) != 0 ? UV_READABLE : 0) | ((what & CURL_POLL_OUT) != 0 ? UV_WRITABLE : 0);
    if (std::exchange(channel.watched, channel.wanted) != channel.wanted) {
      channel.watch.start(fd, channel.wanted);
    }
    return 0;
  }

  static int onDeadline(CURLM* /*multi*/, long ms, void* /*user*/) {
    ms < 0 ? get().deadline_.stop() : get().deadline_.start(static_cast<uint64_t>(ms));
    return 0;
  }

  void onReady(int fd, int events) {
    Channel& channel = channelOf(fd);
    const bool idle = channel.wanted == 0;
    if (idle || (events & UV_DISCONNECT) != 0) {
      channel.watched = 0;
      channel.watch.start(fd, 0);
    }
    if (!idle) {
      act(fd,
          ((events & UV_READABLE) != 0 ? CURL_CSELECT_IN : 0) | ((events & UV_WRITABLE) != 0 ? CURL_CSELECT_OUT : 0));
    }
  }

  void act(curl_socket_t fd, int events) {
    int count = 0;
    curl_multi_socket_action(multi_, fd, events, &count);
    while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
      CurlTransfer* transfer = nullptr;
      const CURLcode result = message->data.result;
      curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
      transfer->stop();
      transfer->onDone_(result);
    }
  }

  CURLM* multi_;
  // libcurl's clock is finer than the loop's, so a deadline that seems early to it is simply set again.
  Timer deadline_{[this] {
    act(CURL_SOCKET_TIMEOUT, 0);
    long ms = -1;
    curl_multi_timeout(multi_, &ms);
    onDeadline(multi_, ms == 0 ? 1 : ms, nullptr);
  }};
  std::unordered_map<int, Channel> channels_;
  std::vector<CURL*> spare_;
  std::string noProxy_;
  bool hasProxy_ = std::ranges::any_of(std::array{"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"},
                                       [](const char* name) { return std::getenv(name) != nullptr; });
};

CurlTransfer::CurlTransfer(std::function<void(CURLcode)> onDone)
    : onDone_(std::move(onDone)), easy_(CurlDriver::get().lend()) {
  CurlDriver::get().configure(*this);
}

CurlTransfer::~CurlTransfer() {
  stop();
  CurlDriver::get().takeBack(easy_);
}

void CurlTransfer::stop() {
  if (std::exchange(running_, false)) {
    CurlDriver::get().remove(easy_);
  }
}

void CurlTransfer::start() {
  running_ = true;
  CurlDriver::get().add(easy_);
}

} // namespace sigil::io
