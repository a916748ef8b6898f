#include "sigil/core/output.h"

#include "sigil/core/fault.h"
#include "sigil/core/program.h"
#include "sigil/core/text.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <unistd.h>

namespace sigil {
namespace {

char buffer[std::size_t{1} << 16];
std::size_t buffered = 0;
void (*beforeWrite)() = nullptr;

/// Gives 0 or the error.
int writeAll(int descriptor, std::string_view bytes) {
  if (beforeWrite != nullptr && !bytes.empty())
    beforeWrite();
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd waiting{descriptor, POLLOUT, 0};
      poll(&waiting, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

void writeOrEnd(std::string_view bytes) {
  const int error = writeAll(STDOUT_FILENO, bytes);
  if (error == EPIPE)
    exitProgram(128 + SIGPIPE);
  if (error != 0)
    faultFormatted(nullptr, "cannot write to standard output: %s", std::strerror(error));
}

std::string_view takeBuffered() { return {buffer, std::exchange(buffered, 0)}; }

void bufferBytes(std::string_view bytes) {
  if (bytes.size() > sizeof buffer - buffered)
    flushOutput();
  if (bytes.size() > sizeof buffer) {
    writeOrEnd(bytes);
    return;
  }
  std::memcpy(buffer + buffered, bytes.data(), bytes.size());
  buffered += bytes.size();
}

void bufferText(const String& text) { bufferBytes(EncodedText(text).bytes()); }

void flushIfWatched() {
  static const bool terminal = isatty(STDOUT_FILENO) != 0;
  if (terminal)
    flushOutput();
}

} // namespace

void writeOutput(const String& text) {
  bufferText(text);
  flushIfWatched();
}

void writeOutputLine(const String& text) {
  bufferText(text);
  bufferBytes("\n");
  flushIfWatched();
}

void writeError(const String& text) {
  flushOutput();
  writeAll(STDERR_FILENO, encodeUtf8(text));
}

void flushOutput() { writeOrEnd(takeBuffered()); }
void setBeforeWrite(void (*hook)()) { beforeWrite = hook; }

void detail::flushOutputOrDrop() { writeAll(STDOUT_FILENO, takeBuffered()); }
void detail::writeErrorBytes(const char* bytes, std::size_t size) { writeAll(STDERR_FILENO, {bytes, size}); }

} // namespace sigil
