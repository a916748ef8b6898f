#pragma once

#include "driver/files.h"
#include "driver/jobs.h"
#include "support/folder.h"
#include "support/triggered.h"

#include <doctest/doctest.h>

namespace sigilc::testing {

using Words = std::vector<std::string>;

inline const std::string sigilcPath = SIGIL_BINARY_DIR "/bin/sigilc";

/// A user's folder with a cache and a temporary folder of its own, in which commands are run.
class Workspace : public Folder {
public:
  Workspace() { std::filesystem::create_directory(path("tmp")); }

  /// In a shell script, `sigilc` is the one under test.
  driver::Job job(Words command) const {
    return {.command = std::move(command),
            .environment = {"SIGIL_CACHE_DIR=" + path("cache"), "TMPDIR=" + path("tmp"),
                            "PATH=" SIGIL_BINARY_DIR "/bin:" + std::string(std::getenv("PATH"))},
            .directory = root(),
            .timeout = driver::Seconds(180)};
  }

  driver::JobResult run(Words command) const {
    driver::JobResult result;
    driver::runJobs(job(std::move(command)), 1, [&](size_t, driver::JobResult ended) { result = std::move(ended); });
    noteTriggered(result.errors);
    return result;
  }

  driver::JobResult sigilc(Words arguments) const {
    arguments.insert(arguments.begin(), sigilcPath);
    return run(std::move(arguments));
  }

  driver::JobResult shell(const std::string& script) const { return run({"sh", "-c", script}); }

  /// The output of a script that must succeed.
  std::string output(const std::string& script) const {
    const driver::JobResult result = shell("set -e; " + script);
    CHECK_MESSAGE(result.succeeded(), script, "\n", result.output, result.errors);
    return result.output;
  }

  /// Checks that a script ends with this status and says this on stderr.
  void expectFailure(const std::string& script, int status, const std::string& message) const {
    const driver::JobResult result = shell(script);
    INFO(script, "\n", result.errors);
    CHECK(result.exitCode == status);
    CHECK_MESSAGE(contains(result.errors, message), "expected: ", message);
  }
};

} // namespace sigilc::testing
