// LLVM's ExecuteAndWait offers no process groups, pipes or waiting for whichever ends first.
#include "driver/jobs.h"

#include "driver/failure.h"
#include "driver/signals.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstring>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace sigilc::driver {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t keptOutput = size_t{4} << 20;
/// The time between asking a job to end and killing it.
constexpr Seconds grace{1.5};

[[noreturn]] void failToRun(const std::string& what, int error) {
  throw Failure{ExitStatus::MachineFailed, "cannot run " + what + ": " + std::strerror(error)};
}

class Descriptor {
public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() { reset(); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }
  void reset(int number = -1) {
    if (const int old = std::exchange(number_, number); old >= 0)
      close(old);
  }

private:
  int number_;
};

struct Capture {
  Descriptor reader;
  Descriptor writer;
  std::string text;

  Capture() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      failToRun("a process", errno);
    reader.reset(ends[0]);
    writer.reset(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
  }

  /// Takes what the pipe holds now; its capacity is no more than this buffer.
  void drain() {
    static std::array<char, size_t{1} << 20> buffer;
    const ssize_t count = read(reader.number(), buffer.data(), buffer.size());
    if (count == 0)
      reader.reset();
    if (count > 0)
      text.append(buffer.data(), static_cast<size_t>(count));
    if (text.size() > 2 * keptOutput)
      text.replace(0, text.size() - keptOutput, "[earlier output dropped]\n");
  }
};

std::vector<char*> pointersTo(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words)
    pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

std::vector<char*> environmentOf(const Job& job) {
  std::vector<char*> settings = pointersTo(job.environment);
  for (char** inherited = environ; *inherited; ++inherited) {
    const llvm::StringRef name = llvm::StringRef(*inherited).split('=').first;
    if (llvm::none_of(job.environment, [&](llvm::StringRef setting) { return setting.split('=').first == name; }))
      settings.push_back(*inherited);
  }
  settings.push_back(nullptr);
  return settings;
}

/// A job under way, in a process group of its own.
class Process {
public:
  Process(const Job& job, size_t index) : job_(job), index_(index), deadline_(job.timeout) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output_.writer.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.writer.number(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!job.directory.empty())
      posix_spawn_file_actions_addchdir_np(&actions, job.directory.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    std::vector<char*> arguments = pointersTo(job.command);
    arguments.push_back(nullptr);
    const int error =
        posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environmentOf(job).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0)
      failToRun(job.command.front(), error);
    output_.writer.reset();
    errors_.writer.reset();
  }

  /// The leader is reaped last, so the group's number cannot have passed to a stranger.
  ~Process() {
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  size_t index() const { return index_; }
  bool holds(std::optional<size_t> lane) const { return lane && lane == job_.lane; }
  std::optional<Seconds> timeLeft() const { return deadline_ ? std::optional(*deadline_ - elapsed()) : std::nullopt; }

  void watch(std::vector<pollfd>& watched) const {
    watched.push_back({output_.reader.number(), POLLIN, 0});
    watched.push_back({errors_.reader.number(), POLLIN, 0});
  }

  void stop() {
    kill(-id_, stopping_ ? SIGKILL : SIGTERM);
    stopping_ = true;
    deadline_ = elapsed() + grace;
  }

  /// Collects output and enforces the deadline. Gives the result once the process has ended.
  std::optional<JobResult> advance() {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT);
    output_.drain();
    errors_.drain();
    if (info.si_pid == 0) {
      if (deadline_ && elapsed() >= *deadline_)
        stop();
      return std::nullopt;
    }
    const bool exited = info.si_code == CLD_EXITED;
    return JobResult{.exitCode = exited ? info.si_status : -1,
                     .signal = exited ? 0 : info.si_status,
                     .timedOut = stopping_,
                     .elapsed = elapsed(),
                     .output = std::move(output_.text),
                     .errors = std::move(errors_.text)};
  }

private:
  Seconds elapsed() const { return Clock::now() - start_; }

  const Job& job_;
  size_t index_;
  std::optional<Seconds> deadline_;
  Clock::time_point start_ = Clock::now();
  Capture output_;
  Capture errors_;
  pid_t id_ = 0;
  bool stopping_ = false;
};

sigset_t childSignal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  return signals;
}

class Pool {
public:
  Pool(llvm::ArrayRef<Job> jobs, unsigned width) : jobs_(jobs), width_(width) {
    std::signal(SIGCHLD, SIG_DFL); // Were it ignored, children would vanish without a status.
    for (size_t index = 0; index < jobs.size(); ++index)
      waiting_.push_back(index);
  }

  void run(llvm::function_ref<void(size_t, JobResult)> finished) {
    for (startJobs(); !running_.empty(); startJobs()) {
      waitForNews();
      running_.remove_if([&](Process& process) {
        std::optional<JobResult> result = process.advance();
        if (result && !interrupted_)
          finished(process.index(), std::move(*result));
        return result.has_value();
      });
    }
    // The signal is still pending, and ends sigilc once unwinding has cleaned up.
    if (interrupted_)
      throw Failure{ExitStatus::MachineFailed, ""};
  }

private:
  void startJobs() {
    for (auto next = waiting_.begin(); next != waiting_.end() && running_.size() < width_;) {
      const Job& job = jobs_[*next];
      if (llvm::any_of(running_, [&](const Process& process) { return process.holds(job.lane); })) {
        ++next;
        continue;
      }
      running_.emplace_back(job, *next);
      next = waiting_.erase(next);
    }
  }

  void waitForNews() {
    std::vector<pollfd> watched{{interrupted_ ? -1 : stops_.number(), POLLIN, 0}, {children_.number(), POLLIN, 0}};
    Seconds patience{1000};
    for (const Process& process : running_) {
      process.watch(watched);
      patience = std::clamp(process.timeLeft().value_or(patience), Seconds{0}, patience);
    }
    poll(watched.data(), watched.size(), static_cast<int>(patience.count() * 1000) + 1);
    for (signalfd_siginfo info; read(children_.number(), &info, sizeof info) > 0;) {
    }
    if (watched.front().revents != 0) {
      interrupted_ = true;
      waiting_.clear();
      for (Process& process : running_)
        process.stop();
    }
  }

  llvm::ArrayRef<Job> jobs_;
  unsigned width_;
  sigset_t stopSet_ = stopSignals();
  sigset_t childSet_ = childSignal();
  HeldSignals heldStops_{stopSet_};
  HeldSignals heldChildren_{childSet_};
  Descriptor stops_{signalfd(-1, &stopSet_, SFD_CLOEXEC)};
  Descriptor children_{signalfd(-1, &childSet_, SFD_CLOEXEC | SFD_NONBLOCK)};
  std::list<size_t> waiting_;
  std::list<Process> running_;
  bool interrupted_ = false;
};

} // namespace

std::string JobResult::ending() const {
  if (timedOut)
    return "ran out of time";
  if (signal != 0)
    return "was killed by signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
  return "exited with status " + std::to_string(exitCode);
}

void runJobs(llvm::ArrayRef<Job> jobs, unsigned width, llvm::function_ref<void(size_t, JobResult)> finished) {
  Pool(jobs, width).run(finished);
}

} // namespace sigilc::driver
