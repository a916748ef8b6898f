#pragma once

#include "support/folder.h"

#include <cstdio>
#include <string>

namespace iotest {

using sigilc::testing::contains;

struct Ran {
  int status;
  std::string output; ///< Standard output and standard error.
};

/// The executable of a Sigil file, named from the top of the source tree. Each is built once.
std::string built(const std::string& source);

/// A shell script, run in the background with a time limit.
class Script {
public:
  explicit Script(const std::string& text);
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script();

  std::string readLine();
  Ran finish();

private:
  FILE* output_;
};

/// A fresh directory in which scripts run, with a program as `$P`.
class Workspace : public sigilc::testing::Folder {
public:
  explicit Workspace(const std::string& source) : program_(built(source)) {}

  [[nodiscard]] Script start(const std::string& script) const;
  [[nodiscard]] Ran run(const std::string& script) const { return start(script).finish(); }
  /// The output of a script that must succeed.
  [[nodiscard]] std::string out(const std::string& script) const;

private:
  std::string program_;
};

} // namespace iotest
