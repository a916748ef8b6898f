#include "sigil/native/file.h"

#include "sigil/io/file_copy.h"
#include "sigil/io/file_stream.h"
#include "sigil/native/encodings.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace sigil::file {
namespace {

using Operation = std::function<int(const std::string& path)>;

using io::errnoUnless;

Task<int> onPath(const String& path, Operation operation) {
  return io::offload([path = encodeUtf8(path), operation = std::move(operation)](const std::atomic<bool>&) {
    return io::holdsNul(path) ? EINVAL : operation(path);
  });
}

Task<Outcome<Unit>> change(String path, Operation operation) {
  const Task<int> changing = onPath(path, std::move(operation));
  const int error = co_await changing;
  co_return io::unlessErrno(error, Unit{});
}

} // namespace

Task<Outcome<Unit>> copy(bool recursive, bool replace, Option<String> sandbox, String source, String target) {
  flushOutput(); // The target may be standard output.
  const io::CopyOptions options{
      .isRecursive = recursive, .replacesFiles = replace, .sandbox = io::encodeOption(sandbox)};
  return change(std::move(source), [=, to = encodeUtf8(target)](const std::string& from) {
    return io::holdsNul(to) ? EINVAL : io::copyTree(from, to, options);
  });
}

Task<bool> exists(String path) {
  const Task<int> looking =
      onPath(path, [](const std::string& name) { return errnoUnless(::access(name.c_str(), F_OK)); });
  const int error = co_await looking;
  co_return error == 0;
}

Task<Outcome<List<String>>> listDir(String path) {
  std::vector<std::string> names;
  const Task<int> listing = onPath(path, [&names](const std::string& name) { return io::listDirectory(name, names); });
  const int error = co_await listing;
  List<String> texts;
  for (const std::string& name : names) {
    texts.push(decodeUtf8(name));
  }
  co_return io::unlessErrno(error, std::move(texts));
}

Task<Outcome<Unit>> makeDir(String path) {
  return change(std::move(path), [](const std::string& name) { return errnoUnless(::mkdir(name.c_str(), 0777)); });
}

Task<Outcome<Unit>> makeDirs(String path) { return change(std::move(path), io::makeDirectories); }

Task<Outcome<String>> makeTempDir(Option<String> base, String prefix) {
  const std::string parent = io::encodeOption(base).value_or("");
  std::string made;
  const Task<int> making =
      onPath(prefix, [&](const std::string& start) { return io::makeTempDirectory(parent, start, made); });
  const int error = co_await making;
  co_return io::unlessErrno(error, decodeUtf8(made));
}

Task<Outcome<String>> readText(String path) {
  io::Bytes bytes;
  const Task<int> reading = io::readInto(bytes, encodeUtf8(path));
  int error = co_await reading;
  if (error == 0 && !fitsInString(bytes.view())) {
    error = io::textTooLargeError;
  }
  co_return io::unlessErrno(error, error == 0 ? decodeUtf8(withoutByteOrderMark(bytes.view())) : String());
}

Task<Outcome<Unit>> remove(String path) {
  return change(std::move(path), [](const std::string& name) { return errnoUnless(::unlink(name.c_str())); });
}

Task<Outcome<Unit>> removeTree(String path) { return change(std::move(path), io::removeTree); }

Task<Outcome<Unit>> rename(String source, String target) {
  return change(std::move(source), [to = encodeUtf8(target)](const std::string& from) {
    return io::holdsNul(to) ? EINVAL : io::movePath(from, to);
  });
}

Task<Outcome<Unit>> writeText(bool append, String content, String path) {
  const EncodedText encoded(content);
  const Task<int> writing = io::writeFrom(encoded.bytes(), encodeUtf8(path), append);
  const int error = co_await writing;
  co_return io::unlessErrno(error, Unit{});
}

} // namespace sigil::file
