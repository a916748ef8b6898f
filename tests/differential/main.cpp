// Compares compiled programs with the evaluator. tests/README.md describes it.
#include "generator.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/jobs.h"
#include "support/sanitizer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/raw_ostream.h>

namespace differential {
namespace {

namespace cl = llvm::cl;
namespace driver = sigilc::driver;
using Programs = std::vector<Program>;

cl::OptionCategory category("Options");
cl::opt<unsigned> firstSeed("seed", cl::desc("The first program's seed"), cl::init(0), cl::cat(category));
cl::opt<unsigned> count("count", cl::desc("How many programs to test"), cl::init(1), cl::cat(category));
cl::opt<unsigned> batchSize("batch", cl::desc("Programs in one executable"), cl::init(20), cl::cat(category));
cl::opt<unsigned> jobLimit("jobs", cl::desc("Processes to run at once"),
                           cl::init(llvm::hardware_concurrency().compute_thread_count()), cl::cat(category));
cl::opt<std::string> compiler("sigilc", cl::desc("The compiler to test"), cl::init(SIGIL_BINARY_DIR "/bin/sigilc"),
                              cl::cat(category));
cl::opt<bool> printOnly("print", cl::desc("Print the source instead of testing it"), cl::cat(category));
cl::opt<bool> printExpected("expected", cl::desc("Print what the evaluator expects instead"), cl::cat(category));

/// One file whose first argument says which program to run. With `isolatesFaults` a program that faults goes on to
/// exit normally, so that LSan checks its unwinding.
std::string sourceOf(const Programs& programs, bool isolatesFaults = false) {
  std::string source;
  std::string arms;
  for (const Program& program : programs) {
    source += (source.find(program.types) == std::string::npos ? program.types : "") + program.source;
    arms += "[\"" + program.entry + "\"]=>" + program.entry + "()|\n";
  }
  source += "λrunChosen()=>!Clock!Log!Process!Timer Unit={\nl _=(match §process.argv() {\n" + arms +
            "_=>§time.sleepMs(0)\n});\n§io.println(\"\"+§time.now().epochMillis+\" ms\")\n}\n";
  if (!isolatesFaults)
    return source + "λmain()=>!Clock!Log!Process!Timer Unit=runChosen()\n";
  return source + "λmain()=>!Clock!Log!Process!Task!Timer Unit match §fiber.isolate(runChosen){Ok(_)=>()|\n"
                  "Err(fault)=>§io.eprintln(fault.location++\": runtime error: \"++fault.message)}\n";
}

/// Both ends of the compiler, one of them sanitized. Over four batches, each end meets both C++ compilers, with and
/// without sanitizers.
std::vector<Words> configurationsFor(unsigned batch) {
  std::vector<Words> both{{"-O0", "--no-passes", "--cxx=g++"}, {"-O2", "--cxx=clang++-22"}};
  if (batch % 2 == 1)
    std::swap(both[0].back(), both[1].back());
  llvm::append_range(both[batch / 2 % 2], sigilc::testing::sanitizerOptions);
  return both;
}

bool isSanitized(const Words& flags) { return llvm::is_contained(flags, sigilc::testing::sanitizerOptions.front()); }

/// An isolated fault's message does not name its region.
llvm::StringRef withoutRegions(llvm::StringRef message) { return message.split(" (in region ").first.rtrim(); }

std::string differenceFrom(const Program& program, const driver::JobResult& result, const Words& flags) {
  const bool fuses = !llvm::is_contained(flags, "--no-passes");
  if (result.timedOut || result.exitCode != (program.fault && !isSanitized(flags) ? 70 : 0))
    return result.ending() + "\n" + result.errors;
  if (result.output != program.output)
    return "printed\n" + result.output + "instead of\n" + program.output;
  if (!program.fault)
    return result.errors;
  const std::string expected =
      isSanitized(flags) ? withoutRegions(program.fault->message).str() : program.fault->message;
  const std::string message = fuses && program.fault->mayBeAnother ? "" : expected + "\n";
  return llvm::StringRef(result.errors).contains(": runtime error: " + message)
             ? ""
             : "reported\n" + result.errors + "instead of\n" + message;
}

/// Returns the number of differences and failed builds.
unsigned testBatch(const Programs& programs, unsigned batch) {
  const driver::ScratchFolder folder;
  const std::vector<Words> configurations = configurationsFor(batch);
  unsigned problems = 0;
  const auto report = [&](const std::string& what, size_t configuration, const std::string& problem) {
    llvm::errs() << "== " << what << " with " << join(configurations[configuration], " ") << ": " << problem << "\n";
    ++problems;
  };

  std::vector<driver::Job> builds;
  for (const Words& flags : configurations) {
    // Both sources have one name, which faults print.
    const std::string directory = folder.file("source" + std::to_string(builds.size()));
    llvm::sys::fs::create_directory(directory);
    driver::writeOutput(directory + "/programs.sigil", sourceOf(programs, isSanitized(flags)));
    Words command{driver::absolutePath(compiler), directory + "/programs.sigil", "-o", std::to_string(builds.size())};
    llvm::append_range(command, Words{"-j1", "-X-Wall", "-X-Wextra", "-X-Werror"});
    llvm::append_range(command, flags);
    builds.push_back(
        {command, {"SIGIL_CACHE_DIR=" SIGIL_BINARY_DIR "/tests/cache"}, folder.path(), driver::Seconds(900)});
  }
  std::vector<size_t> built;
  driver::runJobs(builds, jobLimit, [&](size_t index, const driver::JobResult& result) {
    if (result.succeeded())
      built.push_back(index);
    else
      report(programs.front().entry + " to " + programs.back().entry, index,
             "sigilc " + result.ending() + "\n" + result.errors);
  });

  std::vector<driver::Job> runs;
  for (const Program& program : programs)
    for (const size_t index : built)
      runs.push_back(
          {{folder.file(std::to_string(index)), program.entry}, {"SIGIL_TIME=virtual"}, "", driver::Seconds(60)});
  std::map<const Program*, std::string> faultPlaces;
  driver::runJobs(runs, jobLimit, [&](size_t index, const driver::JobResult& result) {
    const Program& program = programs[index / built.size()];
    std::string problem = differenceFrom(program, result, configurations[built[index % built.size()]]);
    if (problem.empty() && program.fault && !program.fault->mayBeAnother)
      if (const std::string& other = faultPlaces.try_emplace(&program, result.errors).first->second;
          withoutRegions(other) != withoutRegions(result.errors))
        problem = "reported\n" + result.errors + "but the other build\n" + other;
    if (!problem.empty())
      report(program.entry, built[index % built.size()], problem);
  });
  return problems;
}

bool run() {
  unsigned problems = 0;
  for (unsigned done = 0; done < count;) {
    const unsigned batch = (firstSeed + done) / batchSize;
    Programs programs;
    for (; done < count && programs.size() < batchSize; ++done)
      programs.push_back(generateProgram(firstSeed + done));
    if (printOnly)
      llvm::outs() << sourceOf(programs);
    else if (printExpected)
      for (const Program& program : programs)
        llvm::outs() << program.output << (program.fault ? "runtime error: " + program.fault->message + "\n" : "");
    else
      problems += testBatch(programs, batch);
  }
  if (!printOnly && !printExpected)
    llvm::outs() << count << " programs, " << problems << " problems\n";
  return problems == 0;
}

} // namespace
} // namespace differential

int main(int argc, char** argv) {
  llvm::cl::HideUnrelatedOptions(differential::category);
  llvm::cl::ParseCommandLineOptions(argc, argv, "Compares generated programs, compiled, with an evaluator.\n");
  try {
    return differential::run() ? 0 : 1;
  } catch (const sigilc::driver::Failure& failure) {
    llvm::errs() << failure.message << '\n';
    return 2;
  }
}
