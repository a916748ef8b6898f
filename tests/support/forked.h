#pragma once

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <functional>
#include <string>

namespace sigilc::testing {

struct Ending {
  int status;         ///< Negative for a signal.
  std::string output; ///< Standard output and standard error.
};

/// Runs `main` in a child process, with both of its streams on one pipe.
inline Ending runForked(const std::function<int()>& main) {
  int ends[2] = {};
  REQUIRE(pipe(ends) == 0);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    // A failed REQUIRE must not unwind into the test runner, which would then run the remaining tests a second time.
    [&]() noexcept { _exit(main()); }();
  }
  close(ends[1]);
  std::string output;
  char block[4096];
  for (ssize_t size = 0; (size = read(ends[0], block, sizeof block)) > 0;)
    output.append(block, size);
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), output};
}

} // namespace sigilc::testing
