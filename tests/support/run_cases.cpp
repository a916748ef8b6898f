// Runs the file cases. tests/README.md describes them.
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/jobs.h"
#include "sanitizer.h"
#include "triggered.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

namespace {

using namespace sigilc::driver;
namespace cl = llvm::cl;
using Words = std::vector<std::string>;

cl::OptionCategory category("Options");
cl::list<std::string> paths(cl::Positional, cl::desc("[FILE or FOLDER...]"), cl::cat(category));
cl::opt<bool> update("update", cl::desc("Rewrite the expected results instead of comparing"), cl::cat(category));
cl::opt<bool> useClang("clang", cl::desc("Build with clang++"), cl::cat(category));
cl::opt<bool> sanitize("sanitize", cl::desc("Build at -O0 with ASan, LSan and UBSan"), cl::cat(category));
cl::opt<unsigned> oneIn("one-in", cl::desc("Take only about one in N of the programs that run"), cl::init(1),
                        cl::cat(category));

const std::string sigilcPath = SIGIL_BINARY_DIR "/bin/sigilc";
constexpr Seconds timeout{180};

struct Case {
  std::string path;
  std::string folder{}; ///< Where its executable is written and run.
  std::string problem{};

  std::string beside(const char* suffix) const {
    return llvm::StringRef(path).drop_back(sizeof "sigil").str() + suffix;
  }
  bool has(const char* suffix) const { return llvm::sys::fs::exists(beside(suffix)); }
  std::string text(const char* suffix) const { return readFile(beside(suffix)).value_or(""); }
  bool isStyle() const { return llvm::sys::path::filename(getDirectory()) == "style"; }
  std::string getFileName() const { return llvm::sys::path::filename(path).str(); }
  std::string getDirectory() const { return llvm::sys::path::parent_path(path).str(); }
  std::string program() const { return joinPath(folder, "program"); }
};

Words linesOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n', -1, /*KeepEmpty=*/false);
  return {lines.begin(), lines.end()};
}

std::string firstDifference(llvm::StringRef expected, llvm::StringRef actual) {
  const auto same =
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first - expected.begin();
  const size_t start = expected.rfind('\n', static_cast<size_t>(same)) + 1;
  const auto lineIn = [&](llvm::StringRef text) {
    return text.drop_front(start).split('\n').first.take_front(2000).str();
  };
  return "line " + std::to_string(expected.take_front(start).count('\n') + 1) +
         " differs\n  expected: " + lineIn(expected) + "\n  actual:   " + lineIn(actual);
}

std::string missingFromErrors(const Case& each, const JobResult& result) {
  for (const std::string& line : linesOf(each.text(".stderr")))
    if (!llvm::StringRef(result.errors).contains(line))
      return "stderr lacks '" + line + "'\n" + result.errors;
  return "";
}

Words buildCommand(const Case& each) {
  Words command{sigilcPath, each.getFileName(), "-o", each.program(), "-j1", "-X-Wall", "-X-Wextra", "-X-Werror"};
  if (each.isStyle())
    command = {sigilcPath, "check", "--canonical", each.getFileName()};
  else if (sanitize)
    llvm::append_range(command, llvm::concat<const std::string>(Words{"-O0"}, sigilc::testing::sanitizerOptions));
  if (useClang && !each.isStyle())
    command.push_back("--cxx=clang++-22");
  llvm::append_range(command, linesOf(each.text(".flags")));
  return command;
}

/// Compares `actual` with the case's file of that suffix, which --update rewrites first.
std::string compareWithGolden(const Case& each, const char* suffix, const std::string& actual) {
  if (update)
    writeOutput(each.beside(suffix), actual);
  return actual == each.text(suffix) ? "" : suffix + (": " + firstDifference(each.text(suffix), actual));
}

std::string checkRejection(const Case& each, const JobResult& result) {
  sigilc::testing::noteTriggered(result.errors);
  if (result.exitCode != 1 || !result.errors.contains(": error[SIGIL-"))
    return "should be rejected, but sigilc " + result.ending() + "\n" + result.errors;
  return compareWithGolden(each, ".err", result.errors);
}

std::string judgeRun(const Case& each, const JobResult& result) {
  if (result.timedOut || result.exitCode != (each.has(".status") ? std::stoi(each.text(".status")) : 0))
    return result.ending() + "\n" + result.errors;
  if (result.exitCode == 70 && !llvm::StringRef(result.errors).contains("runtime error"))
    return "the fault has no message";
  const std::string difference = compareWithGolden(each, ".out", result.output);
  return difference.empty() ? missingFromErrors(each, result) : difference;
}

std::vector<Case> findCases() {
  const Words everything{SIGIL_SOURCE_DIR "/tests/cases", SIGIL_SOURCE_DIR "/docs/examples"};
  std::vector<Case> cases;
  for (const std::string& path : findSources(paths.empty() ? everything : Words(paths.begin(), paths.end()))) {
    const Case each{absolutePath(path)};
    const bool chosen = llvm::xxh3_64bits(llvm::sys::path::filename(path)) % oneIn == 0;
    if (each.has(".err") ? oneIn == 1 : each.has(".out") && chosen)
      cases.push_back(each);
  }
  return cases;
}

/// Runs a job for each case that is still sound and has one, and notes what `judge` finds wrong.
void runStage(std::vector<Case>& cases, llvm::function_ref<std::optional<Job>(const Case&)> jobFor,
              llvm::function_ref<std::string(const Case&, const JobResult&)> judge) {
  std::vector<Job> jobs;
  std::vector<Case*> owners;
  for (Case& each : cases) {
    if (std::optional<Job> job = each.problem.empty() ? jobFor(each) : std::nullopt) {
      job->timeout = timeout;
      jobs.push_back(std::move(*job));
      owners.push_back(&each);
    }
  }
  runJobs(jobs, llvm::hardware_concurrency().compute_thread_count(), [&](size_t index, const JobResult& result) {
    Case& each = *owners[index];
    each.problem = judge(each, result);
    if (!each.problem.empty())
      llvm::errs() << each.path << ": " << each.problem << "\n\n";
  });
}

std::string expectSuccess(const Case&, const JobResult& result) {
  return result.succeeded() ? "" : "sigilc " + result.ending() + "\n" + result.errors;
}

bool runCases() {
  const ScratchFolder scratch;
  std::vector<Case> cases = findCases();
  for (size_t index = 0; index < cases.size(); ++index) {
    cases[index].folder = scratch.file(std::to_string(index));
    llvm::sys::fs::create_directory(cases[index].folder);
  }
  const auto onlyIf = [](bool condition, Job job) { return condition ? std::optional(std::move(job)) : std::nullopt; };
  runStage(
      cases, [&](const Case& each) { return onlyIf(each.isStyle(), {{sigilcPath, "check", each.path}}); },
      expectSuccess);
  runStage(
      cases,
      [](const Case& each) {
        // From the case's directory, so that diagnostics contain no absolute path.
        return Job{buildCommand(each), {"SIGIL_CACHE_DIR=" SIGIL_BINARY_DIR "/tests/cache"}, each.getDirectory()};
      },
      [](const Case& each, const JobResult& result) {
        return each.has(".err") ? checkRejection(each, result) : expectSuccess(each, result);
      });
  runStage(
      cases,
      [&](const Case& each) {
        return onlyIf(!each.has(".err"), {{each.program()}, linesOf(each.text(".env")), each.folder});
      },
      judgeRun);
  runStage(
      cases, [&](const Case& each) { return onlyIf(each.has(".cxx"), {{sigilcPath, each.path, "--emit-cpp"}}); },
      [](const Case& each, const JobResult& result) { return compareWithGolden(each, ".cxx", result.output); });

  const auto failed = llvm::count_if(cases, [](const Case& each) { return !each.problem.empty(); });
  llvm::outs() << std::ssize(cases) - failed << " passed, " << failed << " failed\n";
  return failed == 0 && !cases.empty();
}

} // namespace

int main(int argc, char** argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Runs Sigil programs against the results that lie beside them.\n");
  try {
    return runCases() ? 0 : 1;
  } catch (const Failure& failure) {
    llvm::errs() << failure.message << '\n';
    return 2;
  }
}
