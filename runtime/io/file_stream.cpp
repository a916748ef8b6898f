#include "sigil/io/file_stream.h"

#include "sigil/io/file_write.h"

#include <cerrno>

namespace sigil::io {
namespace {

/// The system offers no way to wait for a named pipe's reader without blocking.
constexpr uint64_t readerRetryMs = 5;

} // namespace

Task<int> readInto(Sink& sink, std::string path) {
  Descriptor stream;
  const Task<int> reading = offload([&](const std::atomic<bool>& cancelled) {
    return holdsNul(path) ? EINVAL : readFile(path, sink, stream, cancelled);
  });
  int error = co_await reading;
  for (bool ended = !stream; error == 0 && !ended;) {
    error = co_await whenReady(stream.get(), UV_READABLE);
    error = error != 0 ? error : readSome(stream.get(), sink, ended);
  }
  co_return error;
}

Task<int> writeFrom(std::string_view bytes, std::string path, bool append) {
  flushOutput(); // The path may lead to standard output.
  const FileContent content{[bytes](int fd) { return writeAll(fd, bytes); }, bytes.size()};
  Descriptor stream;
  int error = 0;
  for (;;) {
    const Task<int> writing = offload([&](const std::atomic<bool>&) {
      return holdsNul(path) ? EINVAL
                            : writeFile(path, content, append ? WriteMode::Append : WriteMode::Replace, stream);
    });
    error = co_await writing;
    if (error != EAGAIN) {
      break;
    }
    co_await pauseFor(readerRetryMs);
  }
  for (std::string_view rest = bytes; stream && error == 0 && !rest.empty();) {
    error = writeSome(stream.get(), rest);
    if (error == 0 && !rest.empty()) {
      error = co_await whenReady(stream.get(), UV_WRITABLE);
    }
  }
  co_return error;
}

} // namespace sigil::io
