#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace sigilc::driver {

using Seconds = std::chrono::duration<double>;

/// A process to run. No shell is involved, and its standard input is empty.
struct Job {
  std::vector<std::string> command;
  std::vector<std::string> environment{}; ///< NAME=VALUE settings over sigilc's own.
  std::string directory{};
  std::optional<Seconds> timeout{};
  std::optional<size_t> lane{}; ///< Jobs of one lane run one after another.
};

struct JobResult {
  int exitCode = -1;
  int signal = 0;
  bool timedOut = false;
  Seconds elapsed{};
  std::string output; ///< Of a very long stream, only the end is kept.
  std::string errors;

  bool succeeded() const { return exitCode == 0 && !timedOut; }
  /// Such as "exited with status 1" or "was killed by signal 9 (Killed)".
  std::string ending() const;
};

/// Runs at most `width` jobs at a time, and calls `finished` with the index and result of each.
/// No job or child of one outlives the call, also when `finished` throws or sigilc is told to stop.
void runJobs(llvm::ArrayRef<Job> jobs, unsigned width, llvm::function_ref<void(size_t, JobResult)> finished);

} // namespace sigilc::driver
