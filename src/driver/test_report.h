#pragma once

#include "base/source.h"
#include "driver/jobs.h"

#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace sigilc::driver {

enum class TestStatus { Pass, Fail, Error };

struct TestResult {
  std::string file;
  std::string name;
  LineColumn location;
  TestStatus status = TestStatus::Error;
  Seconds elapsed{};
  std::string failure{};
  std::string output{};
};

struct TestRun {
  std::vector<TestResult> results;
  size_t files = 0;
  size_t discovered = 0;
  size_t selected = 0;
  Seconds elapsed{};

  size_t count(TestStatus status) const;
  bool passed() const { return count(TestStatus::Pass) == results.size(); }
};

void printFailure(llvm::raw_ostream& out, const TestResult& result);
/// Prints a line for the results of one file, and the details of those that failed.
void printFileResults(llvm::raw_ostream& out, llvm::ArrayRef<TestResult> results);
void printWrongFile(llvm::raw_ostream& out, llvm::StringRef path);
void printSummary(llvm::raw_ostream& out, const TestRun& run);
void printJson(llvm::raw_ostream& out, const TestRun& run);
std::string junitReport(const TestRun& run);

} // namespace sigilc::driver
