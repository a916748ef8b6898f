#pragma once

#include "sigil/io/bytes.h"
#include "sigil/io/handles.h"

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace sigil::io {

struct Command {
  std::vector<std::string> argv;
  std::optional<std::string> directory;
  std::vector<std::pair<std::string, std::string>> variables; ///< Laid over this program's environment.
  std::optional<std::string_view> input;                      ///< Must outlast the child.
};

/// A child process and its output. It leads a session of its own, so that ending it also ends what it started.
class Child : Pinned {
public:
  /// `onFinished` runs from the loop once the process is reaped and every writer has closed its output pipes; not if
  /// it never starts.
  Child(const Command& command, std::function<void()> onFinished);
  ~Child();

  /// Sends SIGTERM.
  void askToEnd() const;
  /// Sends SIGTERM, and SIGKILL to whatever is left after a grace period.
  void end();

  [[nodiscard]] bool finished() const { return finished_; }
  /// Not positive if it never started.
  [[nodiscard]] pid_t pid() const { return pid_; }
  /// -1 if it never started or a signal ended it.
  [[nodiscard]] int code() const { return code_; }
  [[nodiscard]] std::string_view out() const { return out_.bytes.view(); }
  [[nodiscard]] std::string_view err() const { return err_.bytes.view(); }

private:
  struct Pipe {
    explicit Pipe(std::function<void(int)> onReady) : watch(std::move(onReady)) {}
    void close();

    Descriptor end;
    Watch watch;
    Bytes bytes;
  };

  int start(const Command& command);
  void signalGroup(int signal) const;
  void feed();
  void drain(Pipe& pipe);
  void onExit(int status);
  void onTimer();
  void finishIfQuiet();
  void finish();

  static void watchForExits();
  static void reapExited();
  static void endAll();

  std::function<void()> onFinished_;
  Pipe in_{[this](int) { feed(); }};
  Pipe out_{[this](int) {
    drain(out_);
    finishIfQuiet();
  }};
  Pipe err_{[this](int) {
    drain(err_);
    finishIfQuiet();
  }};
  Timer timer_{[this] { onTimer(); }};
  std::string_view unfed_;
  pid_t pid_ = -1;
  int code_ = -1;
  int lostOutput_ = 0; ///< An errno value.
  bool reaped_ = false;
  bool ending_ = false;
  bool killed_ = false;
  bool finished_ = false;
  // The unfinished children form a list that a signal handler can walk.
  Child* previous_ = nullptr;
  Child* next_ = nullptr;
};

} // namespace sigil::io
