#pragma once

// Reading and writing whole files from a fiber. Each gives 0 or an errno value.

#include "sigil/io/convert.h"
#include "sigil/io/file_ops.h"
#include "sigil/io/wait.h"

namespace sigil::io {

/// The system would cut such a path short, and reach another file.
inline bool holdsNul(const std::string& path) { return path.find('\0') != std::string::npos; }

Task<int> readInto(Sink& sink, std::string path);
Task<int> writeFrom(std::string_view bytes, std::string path, bool append);

/// `value`, or the name and description of `error`.
template <typename T>
Fallible<T> unlessErrno(int error, T value) {
  if (error != 0) {
    return problem(errnoName(error), describeErrno(error));
  }
  return Ok<T>{std::move(value)};
}

} // namespace sigil::io
