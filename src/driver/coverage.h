#pragma once

#include "check/program.h"
#include "driver/options.h"
#include "driver/test_report.h"

#include <map>

namespace sigilc::driver {

/// `sigilc test --coverage`. Each function of a project's library modules is a numbered point that the tests must
/// reach, and so is each variant of a sum that it returns.
class Coverage {
public:
  /// Throws Failure if the project's modules are wrong.
  Coverage(const std::string& projectFolder, const Options& options);

  /// Makes the program's functions report the points that they reach.
  void instrument(check::Program& program) const;
  /// Takes what one test reported: a point on each line.
  void addReached(llvm::StringRef lines);
  /// A failure for each function that falls short, grouped by file.
  std::vector<TestResult> shortfalls() const;

private:
  struct Target {
    TestResult result;
    size_t point; ///< Those of its variants follow.
    std::vector<std::string> variants;
  };

  /// By the file's absolute path, and the function's offset in it.
  std::map<std::pair<std::string, size_t>, Target> targets_;
  std::vector<bool> reached_;
};

} // namespace sigilc::driver
