#include "sigil/io/socket.h"

#include "sigil/io/send_progress.h"

#include <array>

namespace sigil::io {
namespace {

constexpr size_t maxLineBytes = size_t{64} << 20;

uv_buf_t bufferOf(std::string_view bytes) { return {const_cast<char*>(bytes.data()), bytes.size()}; }

struct QueuedWrite {
  uv_write_t request{};
  std::string bytes;
};

} // namespace

Socket::Socket(Peer& peer) : peer_(peer), handle_(new uv_tcp_t) {
  uv_tcp_init(loop(), handle_.get());
  handle_->data = this;
  uv_tcp_nodelay(handle_.get(), 1);
}

int Socket::connect(const sockaddr* address) {
  auto* request = new uv_connect_t;
  const int refusal = uv_tcp_connect(request, handle_.get(), address, [](uv_connect_t* done, int status) {
    auto* self = static_cast<Socket*>(done->handle->data);
    delete done;
    if (self != nullptr) {
      status == 0 ? self->peer_.onConnected() : self->peer_.onEnd(status);
    }
  });
  if (refusal != 0) {
    delete request;
  }
  return refusal;
}

bool Socket::accept(uv_stream_t* listener) { return uv_accept(listener, stream()) == 0; }

void Socket::setReading(bool reading) {
  if (std::exchange(reading_, reading) == reading) {
    return;
  }
  if (!reading) {
    uv_read_stop(stream());
    return;
  }
  const auto lendBuffer = [](uv_handle_t*, size_t, uv_buf_t* buffer) {
    static std::array<char, 65536> shared;
    *buffer = {shared.data(), shared.size()};
  };
  uv_read_start(stream(), lendBuffer, [](uv_stream_t* source, ssize_t count, const uv_buf_t* buffer) {
    Peer& peer = static_cast<Socket*>(source->data)->peer_;
    if (count > 0) {
      peer.onData({buffer->base, static_cast<size_t>(count)});
    } else if (count < 0) {
      peer.onEnd(count == UV_EOF ? 0 : static_cast<int>(count));
    }
  });
}

void Socket::write(std::string_view head, std::string_view body) {
  const std::array<uv_buf_t, 2> parts{bufferOf(head), bufferOf(body)};
  // After an error the queued write fails too, and reports it.
  const auto sent = static_cast<size_t>(std::max(0, uv_try_write(stream(), parts.data(), parts.size())));
  if (sent == head.size() + body.size()) {
    return;
  }
  auto* rest = new QueuedWrite;
  const size_t sentOfHead = std::min(sent, head.size());
  rest->bytes.append(head.substr(sentOfHead)).append(body.substr(sent - sentOfHead));
  rest->request.data = rest;
  const uv_buf_t buffer = bufferOf(rest->bytes);
  const int refusal = uv_write(&rest->request, stream(), &buffer, 1, [](uv_write_t* done, int status) {
    auto* self = static_cast<Socket*>(done->handle->data);
    delete static_cast<QueuedWrite*>(done->data);
    if (self == nullptr) {
      return;
    }
    --self->queuedWrites_;
    if (status != 0) {
      self->peer_.onEnd(status);
    } else if (self->drained()) {
      self->peer_.onDrained();
    }
  });
  if (refusal == 0) {
    ++queuedWrites_;
  } else {
    delete rest;
  }
}

void Socket::endOutput() {
  if (uv_os_fd_t fd = -1; uv_fileno(reinterpret_cast<uv_handle_t*>(stream()), &fd) == 0) {
    ::shutdown(fd, SHUT_WR);
  }
}

std::string Socket::remoteAddress() const {
  sockaddr_storage address{};
  int length = sizeof address;
  std::array<char, INET6_ADDRSTRLEN> name{};
  uv_tcp_getpeername(handle_.get(), reinterpret_cast<sockaddr*>(&address), &length);
  uv_ip_name(reinterpret_cast<sockaddr*>(&address), name.data(), name.size());
  return name.data();
}

void Socket::restartIdleTimeout(Int timeoutMs) {
  idleTimeoutMs_ = timeoutMs;
  idleDeadline_.start(timeoutMs);
}

// The kernel's buffer takes megabytes at once, so only the kernel knows whether an upload is progressing.
void Socket::onIdleDeadline() {
  uv_os_fd_t fd = -1;
  uv_fileno(reinterpret_cast<uv_handle_t*>(stream()), &fd);
  const SendProgress progress = getSendProgress(fd);
  const bool hasProgressed =
      std::exchange(acknowledgedBytes_, progress.acknowledgedBytes) != progress.acknowledgedBytes;
  if (const Int remainingMs = idleTimeoutMs_ - progress.msSinceLastSend; hasProgressed && remainingMs > 0) {
    idleDeadline_.start(remainingMs);
  } else {
    peer_.onIdle();
  }
}

LineReader::State LineReader::add(std::string_view bytes) {
  const size_t end = bytes.find('\n');
  line_.append(bytes.substr(0, end));
  if (line_.size() > maxLineBytes) {
    return State::TooLong;
  }
  if (end == std::string_view::npos) {
    return State::Partial;
  }
  if (line_.ends_with('\r')) {
    line_.pop_back();
  }
  return State::Complete;
}

} // namespace sigil::io
