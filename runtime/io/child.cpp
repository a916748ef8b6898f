#include "sigil/io/child.h"

#include "sigil/core/program.h"
#include "sigil/core/text.h"
#include "sigil/io/file_ops.h"
#include "sigil/io/spawn.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <unordered_map>

namespace sigil::io {
namespace {

constexpr uint64_t graceMs = 1000;
constexpr int graceAtExitMs = 100;

Child* firstUnfinished = nullptr;

std::unordered_map<pid_t, Child*>& unreaped() {
  static auto* const children = new std::unordered_map<pid_t, Child*>;
  return *children;
}

int openPipe(Descriptor& readEnd, Descriptor& writeEnd) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    return errno;
  }
  readEnd = Descriptor(ends[0]);
  writeEnd = Descriptor(ends[1]);
  return 0;
}

} // namespace

void Child::Pipe::close() {
  watch.reset();
  end.close();
}

Child::Child(const Command& command, std::function<void()> onFinished) : onFinished_(std::move(onFinished)) {
  watchForExits();
  // Listed first, because a signal that came during the spawn is handled the moment that `pid_` is set.
  next_ = firstUnfinished;
  if (next_ != nullptr) {
    next_->previous_ = this;
  }
  firstUnfinished = this;
  countBackground(1);
  if (const int error = start(command)) {
    finish();
    err_.bytes.add(describeSpawnError(command, error));
    return;
  }
  unreaped().emplace(pid_, this);
  out_.watch.start(out_.end.get(), UV_READABLE);
  err_.watch.start(err_.end.get(), UV_READABLE);
  if (command.input) {
    unfed_ = *command.input;
    in_.watch.start(in_.end.get(), UV_WRITABLE);
  }
}

Child::~Child() {
  if (!finished_) {
    signalGroup(SIGKILL);
    if (!reaped_) {
      ::waitpid(pid_, nullptr, 0);
      unreaped().erase(pid_);
    }
    finish();
  }
}

int Child::start(const Command& command) {
  Descriptor in;
  Descriptor out;
  Descriptor err;
  int error = command.input ? openPipe(in, in_.end) : 0;
  error = error != 0 ? error : openPipe(out_.end, out);
  error = error != 0 ? error : openPipe(err_.end, err);
  return error != 0 ? error : spawn(command, {in.get(), out.get(), err.get()}, pid_);
}

void Child::signalGroup(int signal) const {
  if (pid_ > 0 && !finished_) {
    ::kill(-pid_, signal);
  }
}

void Child::askToEnd() const { signalGroup(SIGTERM); }

void Child::end() {
  if (!finished_ && !std::exchange(ending_, true)) {
    askToEnd();
    timer_.start(graceMs);
  }
}

void Child::feed() {
  // A program may stop reading, as `head` does; its code says whether that was a failure.
  if (writeSome(in_.end.get(), unfed_) != 0 || unfed_.empty()) {
    in_.close();
  }
}

void Child::drain(Pipe& pipe) {
  bool ended = false;
  const int error = readSome(pipe.end.get(), pipe.bytes, ended);
  if (error != 0) {
    lostOutput_ = error;
    end();
  }
  if (error != 0 || ended) {
    pipe.close();
  }
}

void Child::onExit(int status) {
  reaped_ = true;
  code_ = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  if (killed_) {
    timer_.start(0);
  }
  finishIfQuiet();
}

void Child::onTimer() {
  if (!reaped_) {
    killed_ = true;
    signalGroup(SIGKILL);
    return;
  }
  // A process outside the group may keep the pipes open, so take only what they contain: at most 1 MiB each.
  for (Pipe* pipe : {&out_, &err_}) {
    for (int reads = 0; reads < 16 && pipe->end; ++reads) {
      drain(*pipe);
    }
    pipe->close();
  }
  finishIfQuiet();
}

void Child::finishIfQuiet() {
  if (!reaped_ || out_.end || err_.end) {
    return;
  }
  if (ending_) {
    signalGroup(SIGKILL);
  }
  if (lostOutput_ == 0 && !(fitsInString(out()) && fitsInString(err()))) {
    lostOutput_ = textTooLargeError;
  }
  if (lostOutput_ != 0) {
    code_ = -1;
    out_.bytes.clear();
    err_.bytes.clear();
    err_.bytes.add("cannot collect the command's output: " + describeErrno(lostOutput_));
  }
  finish();
  onFinished_();
}

void Child::finish() {
  finished_ = true;
  countBackground(-1);
  timer_.stop();
  in_.close();
  (previous_ != nullptr ? previous_->next_ : firstUnfinished) = next_;
  if (next_ != nullptr) {
    next_->previous_ = previous_;
  }
}

void Child::watchForExits() {
  static uv_signal_t exits;
  if (exits.loop == nullptr) {
    uv_signal_init(loop(), &exits);
    uv_signal_start(&exits, [](uv_signal_t*, int) { reapExited(); }, SIGCHLD);
    atProgramEnd(endAll);
  }
}

void Child::reapExited() {
  const auto reap = [](pid_t pid) {
    int status = 0;
    if (::waitpid(pid, &status, WNOHANG) == pid) {
      unreaped().extract(pid).mapped()->onExit(status);
    }
  };
  for (;;) {
    siginfo_t exited{};
    if (::waitid(P_ALL, 0, &exited, WEXITED | WNOHANG | WNOWAIT) != 0 || exited.si_pid == 0) {
      return;
    }
    if (!unreaped().contains(exited.si_pid)) {
      break;
    }
    reap(exited.si_pid);
  }
  // A process that a bridge started is in the way, and is not ours to reap.
  for (const auto& entry : std::unordered_map(unreaped())) {
    reap(entry.first);
  }
}

void Child::endAll() {
  for (const Child* child = firstUnfinished; child != nullptr; child = child->next_) {
    child->signalGroup(SIGTERM);
  }
  int waitedMs = 0;
  for (const Child* child = firstUnfinished; child != nullptr; child = child->next_) {
    const bool running = child->pid_ > 0 && !child->reaped_;
    for (; running && waitedMs < graceAtExitMs && ::waitpid(child->pid_, nullptr, WNOHANG) == 0; ++waitedMs) {
      ::poll(nullptr, 0, 1); // A millisecond's sleep that a signal handler may take.
    }
    child->signalGroup(SIGKILL);
  }
  firstUnfinished = nullptr;
}

} // namespace sigil::io
