#include "sigil/native/input.h"

#include "sigil/io/file_stream.h"
#include "sigil/native/encodings.h"
#include "sigil/native/terminal.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace sigil::input {
namespace {

/// What has been read and not yet handed out.
class Pending {
public:
  [[nodiscard]] std::string_view bytes() const { return bytes_.view().substr(taken_); }

  String take(size_t count, size_t thenSkip = 0) {
    const std::string_view part = bytes().substr(0, count);
    taken_ += count + thenSkip;
    searched_ = 0;
    return decodeUtf8(std::exchange(atStart_, false) ? withoutByteOrderMark(part) : part);
  }

  size_t findLineEnd() {
    const std::string_view text = bytes();
    searched_ = std::find_if(text.begin() + searched_, text.end(), [](char c) { return c == '\n' || c == '\r'; }) -
                text.begin();
    return searched_ < text.size() ? searched_ : std::string_view::npos;
  }

  /// Takes a line and its LF, CR or CRLF. The LF of a CRLF may not have arrived, and is not waited for.
  String takeLine(size_t size) {
    skipsLineFeed_ = bytes()[size] == '\r';
    String line = take(size, 1);
    skipLineFeed();
    return line;
  }

  /// False at the end of the input.
  bool read(Site site) {
    bytes_.dropFront(std::exchange(taken_, 0));
    bool ended = false;
    const int error = io::readSome(STDIN_FILENO, bytes_, ended);
    if (error != 0 && error != EBADF) {
      faultFormatted(site, "cannot read standard input: %s", io::describeErrno(error).c_str());
    }
    skipLineFeed();
    return error == 0 && !ended;
  }

private:
  void skipLineFeed() {
    if (!bytes().empty() && std::exchange(skipsLineFeed_, false) && bytes().front() == '\n') {
      ++taken_;
    }
  }

  io::Bytes bytes_;
  size_t taken_ = 0;
  size_t searched_ = 0;
  bool atStart_ = true;
  bool skipsLineFeed_ = false;
};

Pending pending;

bool readable() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return ::poll(&input, 1, 0) > 0;
}

/// False at the end of the input. Another fiber may take what arrives, so the caller looks again.
Task<bool> awaitMore(Site site) {
  if (readable()) {
    co_return pending.read(site);
  }
  flushOutput(); // It may be a prompt.
  const int error = co_await io::whenReady(STDIN_FILENO, UV_READABLE);
  if (error != 0) {
    faultFormatted(site, "cannot wait for standard input: %s", io::describeErrno(error).c_str());
  }
  co_return true;
}

/// The size of the escape sequence that `bytes` begins with, as far as it has arrived.
size_t escapeSize(std::string_view bytes) {
  if (bytes.size() < 3 || (bytes[1] != '[' && bytes[1] != 'O')) {
    return 1;
  }
  const auto* last = std::find_if(bytes.begin() + 2, bytes.end(), [](char c) { return c >= '@' && c <= '~'; });
  return std::min<size_t>(last - bytes.begin() + 1, bytes.size());
}

} // namespace

Task<String> readAll(Site site) {
  co_await io::Checkpoint();
  for (bool more = true; more;) {
    more = co_await awaitMore(site);
  }
  co_return pending.take(pending.bytes().size());
}

Task<Option<String>> readLine(Site site) {
  co_await io::Checkpoint();
  for (bool more = true; more && pending.findLineEnd() == std::string_view::npos;) {
    more = co_await awaitMore(site);
  }
  const std::string_view bytes = pending.bytes();
  if (bytes.empty()) {
    co_return None{};
  }
  const size_t end = pending.findLineEnd();
  co_return Some<String>{end == std::string_view::npos ? pending.take(bytes.size()) : pending.takeLine(end)};
}

Task<Option<String>> readKey(Site site) {
  co_await io::Checkpoint();
  for (bool more = true; more && pending.bytes().empty();) {
    more = co_await awaitMore(site);
  }
  const std::string_view bytes = pending.bytes();
  if (bytes.empty()) {
    co_return None{};
  }
  const bool escape = bytes[0] == '\033';
  const size_t size =
      escape ? escapeSize(bytes) : std::find_if_not(bytes.begin() + 1, bytes.end(), isContinuationByte) - bytes.begin();
  // Outside raw mode a key arrives only with the Enter after it, which is not meant as a key.
  const std::string_view after = terminal::isRaw() ? "" : bytes.substr(size);
  String key = pending.take(size, after.starts_with("\r\n") ? 2 : static_cast<size_t>(after.starts_with('\n')));
  if (escape) {
    co_return None{};
  }
  co_return Some<String>{std::move(key)};
}

} // namespace sigil::input
