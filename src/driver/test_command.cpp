// `sigilc test`: builds one executable for each folder of test files, and starts it once for each test.
#include "driver/commands.h"
#include "driver/compilation.h"
#include "driver/coverage.h"
#include "driver/files.h"
#include "driver/test_report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <map>

namespace sigilc::driver {
namespace {

namespace fs = llvm::sys::fs;

/// The folder of the nearest sigil.json at or above `start`, as a path from the current folder.
std::optional<std::string> projectAround(llvm::StringRef start) {
  const std::string absolute = absolutePath(start);
  for (llvm::StringRef folder = absolute; !folder.empty(); folder = llvm::sys::path::parent_path(folder))
    if (fs::exists(joinPath(folder, "sigil.json")))
      return std::filesystem::path(folder.str()).lexically_proximate(absolutePath("."));
  return std::nullopt;
}

std::vector<std::string> testPaths(const Options& options) {
  if (!options.paths.empty())
    return options.paths;
  const std::optional<std::string> project = projectAround(".");
  return {project ? joinPath(*project, "tests") : "."};
}

bool declaresTests(const modules::Module* module) {
  return llvm::any_of(module->file->decls,
                      [](const syntax::Decl* decl) { return decl->kind == syntax::DeclKind::Test; });
}

/// Reads how a test ended. The runtime's verdict is "pass", or "fail" and a line break before the reasons.
void judge(TestResult& result, const JobResult& job, llvm::StringRef verdict, double timeoutSeconds) {
  result.elapsed = job.elapsed;
  llvm::StringRef errors = job.errors;
  const auto takeErrorsFrom = [&](size_t inFirstLine) {
    const size_t start = errors.rfind('\n', inFirstLine) + 1;
    result.failure = errors.drop_front(start).rtrim().str();
    errors = errors.take_front(start);
  };
  constexpr int faultStatus = 70;
  if (job.timedOut) {
    llvm::raw_string_ostream(result.failure) << llvm::format("it did not end within %g s", timeoutSeconds);
  } else if (job.succeeded() && verdict == "pass") {
    result.status = TestStatus::Pass;
  } else if (job.succeeded() && verdict.consume_front("fail\n")) {
    result.status = TestStatus::Fail;
    result.failure = verdict.str();
  } else if (job.exitCode == faultStatus && errors.contains("runtime error")) {
    takeErrorsFrom(errors.rfind("runtime error"));
  } else if (job.exitCode == 1 && verdict.empty() && !errors.empty()) {
    result.status = TestStatus::Fail; // An unhandled §fiber.fail, whose message may span lines.
    takeErrorsFrom(0);
  } else {
    result.failure = "it " + job.ending() + (verdict.empty() ? " before giving a result" : "");
  }
  result.output = job.output + errors.str();
}

class TestSession {
public:
  explicit TestSession(const Options& options) : options_(options) {}

  TestRun run(llvm::ArrayRef<std::string> files) {
    const auto start = std::chrono::steady_clock::now();
    if (options_.test.coverage)
      startCoverage(files.front());
    std::map<llvm::StringRef, std::vector<std::string>> folders;
    for (const std::string& file : files)
      folders[llvm::sys::path::parent_path(file)].push_back(file);
    for (const auto& [folder, paths] : folders)
      prepare(paths);
    if (run_.results.empty())
      throw Failure{ExitStatus::WrongUsage,
                    run_.discovered == 0 ? "found no tests" : "no test's name contains '" + options_.test.match + "'"};
    execute();
    if (coverage_)
      addShortfalls();
    run_.elapsed = std::chrono::steady_clock::now() - start;
    return std::move(run_);
  }

private:
  /// A test to start, as a case of one of the programs.
  struct Launch {
    size_t program;
    size_t caseIndex;
    size_t result;
    size_t lane;
  };

  /// Compiles the files together. If they are wrong it halves them, so that the sound ones still run.
  void prepare(llvm::ArrayRef<std::string> paths) {
    Compilation compilation(options_);
    if (compilation.load(paths)) {
      std::vector<std::string> withTests;
      for (const auto& [path, module] : llvm::zip(paths, compilation.graph().entries))
        if (declaresTests(module))
          withTests.push_back(path);
      if (withTests.empty())
        return;
      if (withTests.size() < paths.size())
        return prepare(withTests);
      if (std::optional<CppProgram> program = translate(compilation))
        return addProgram(compilation, std::move(*program));
    }
    if (paths.size() == 1)
      return addWrongFile(compilation, paths.front());
    prepare(paths.take_front(paths.size() / 2));
    prepare(paths.drop_front(paths.size() / 2));
  }

  std::optional<CppProgram> translate(Compilation& compilation) const {
    if (!compilation.check())
      return std::nullopt;
    if (coverage_)
      coverage_->instrument(compilation.program());
    return compilation.generate(emit::Entry::Tests);
  }

  void startCoverage(llvm::StringRef testFile) {
    const std::optional<std::string> project = projectAround(testFile);
    if (!project)
      throw Failure{ExitStatus::WrongUsage,
                    "--coverage is for a project, and there is no sigil.json above " + testFile.str()};
    coverage_.emplace(*project, options_);
  }

  void addShortfalls() {
    for (const TestResult& result : coverage_->shortfalls()) {
      run_.results.push_back(result);
      if (!options_.json)
        printFailure(llvm::outs(), result);
    }
  }

  void addProgram(const Compilation& compilation, CppProgram program) {
    const size_t launchesBefore = launches_.size();
    size_t caseIndex = 0;
    for (const check::Module* module : compilation.entries()) {
      const SourceFile& source = *module->source->source;
      for (const check::Test* test : module->tests) {
        if (test->name.contains(options_.test.match)) {
          launches_.push_back({programs_.size(), caseIndex, run_.results.size(), run_.files});
          run_.results.push_back({source.path(), test->name.str(), source.lineColumn(test->range.begin)});
        }
        ++caseIndex;
      }
      ++run_.files;
    }
    run_.discovered += caseIndex;
    run_.selected = launches_.size();
    if (launches_.size() > launchesBefore)
      programs_.push_back(std::move(program));
    llvm::append_range(inputs_, compilation.inputs());
  }

  void addWrongFile(const Compilation& compilation, const std::string& path) {
    TestResult result{path, "the file compiles", {1, 1}};
    llvm::raw_string_ostream errors(result.failure);
    compilation.diagnostics().print(errors, /*colour=*/false);
    // Every file that uses a wrong module has that module's errors.
    if (!options_.json && shownErrors_.insert(result.failure).second)
      compilation.report();
    if (!options_.json)
      printWrongFile(llvm::outs(), path);
    run_.results.push_back(std::move(result));
    ++run_.files;
  }

  void execute() {
    if (!options_.test.junitPath.empty())
      checkOutputPath(options_.test.junitPath, inputs_);
    if (programs_.empty())
      return;
    const std::vector<Executable> executables = buildExecutables(programs_, options_.toolchain);
    const ScratchFolder scratch;
    // Copies, since a long run could outlast the cache's.
    const auto programPath = [&](size_t index) { return scratch.file("tests" + std::to_string(index)); };
    const auto verdictPath = [&](size_t index) { return scratch.file("verdict" + std::to_string(index)); };
    for (size_t index = 0; index < executables.size(); ++index)
      writeOutput(programPath(index), executables[index].contents, FileMode::Executable);

    std::vector<Job> jobs;
    for (const Launch& launch : launches_)
      jobs.push_back(
          {.command = {programPath(launch.program), std::to_string(launch.caseIndex), verdictPath(jobs.size())},
           .timeout = Seconds(options_.test.timeoutSeconds),
           .lane = launch.lane});
    finished_.resize(jobs.size());
    runJobs(jobs, options_.toolchain.jobs, [&](size_t index, const JobResult& job) {
      judge(run_.results[launches_[index].result], job, readFile(verdictPath(index)).value_or(""),
            options_.test.timeoutSeconds);
      if (coverage_)
        coverage_->addReached(readFile(verdictPath(index) + ".coverage").value_or(""));
      finished_[index] = true;
      printFinishedFiles();
    });
  }

  /// Files run side by side, but are reported in order.
  void printFinishedFiles() {
    while (printed_ < launches_.size() && !options_.json) {
      const Launch& first = launches_[printed_];
      const size_t count = llvm::ArrayRef(launches_)
                               .drop_front(printed_)
                               .take_while([&](const Launch& each) { return each.lane == first.lane; })
                               .size();
      if (!finished_[printed_ + count - 1])
        return;
      printFileResults(llvm::outs(), llvm::ArrayRef(run_.results).slice(first.result, count));
      printed_ += count;
    }
  }

  const Options& options_;
  TestRun run_;
  std::optional<Coverage> coverage_;
  std::vector<CppProgram> programs_;
  std::vector<std::string> inputs_;
  llvm::StringSet<> shownErrors_;
  std::vector<Launch> launches_;
  std::vector<bool> finished_;
  size_t printed_ = 0;
};

} // namespace

ExitStatus testCommand(const Options& options) {
  const TestRun run = TestSession(options).run(findSources(testPaths(options)));
  if (options.json)
    printJson(llvm::outs(), run);
  else
    printSummary(llvm::outs(), run);
  if (!options.test.junitPath.empty())
    writeOutput(options.test.junitPath, junitReport(run));
  return run.passed() ? ExitStatus::Fine : ExitStatus::WrongProgram;
}

} // namespace sigilc::driver
