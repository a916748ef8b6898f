// The commands that compile one program, or check many.
#include "driver/commands.h"
#include "driver/compilation.h"
#include "driver/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>
#include <unistd.h>

namespace sigilc::driver {
namespace {

CppProgram translate(Compilation& compilation, const Options& options) {
  const std::string& path = options.paths.front();
  if (options.paths.size() > 1)
    throw Failure{ExitStatus::WrongUsage, "name only the program's main file; sigilc finds the modules that it uses"};
  if (llvm::sys::fs::is_directory(path))
    throw Failure{ExitStatus::WrongUsage, path + " is a directory; name the program's main file"};
  if (!compilation.load(findSources(path)) || !compilation.check() || !(options.emitCpp || compilation.requireMain()))
    compilation.refuse();
  std::optional<CppProgram> program =
      compilation.generate(compilation.hasMain() ? emit::Entry::Main : emit::Entry::Library);
  if (!program)
    compilation.refuse();
  return std::move(*program);
}

std::string escapedForMake(llvm::StringRef path) {
  std::string escaped;
  for (const char character : path) {
    if (character == ' ' || character == '#' || character == '$')
      escaped += character == '$' ? '$' : '\\';
    escaped += character;
  }
  return escaped;
}

void writeDepfile(const std::string& path, const std::string& output, llvm::ArrayRef<std::string> inputs) {
  std::string rule = escapedForMake(output) + ":";
  for (const std::string& input : inputs)
    rule += " \\\n  " + escapedForMake(input);
  writeOutput(path, rule + "\n");
}

void writeCpp(const emit::Output& generated, const std::string& output, llvm::ArrayRef<std::string> inputs) {
  if (output == "-") {
    llvm::outs() << generated.units.front().text;
    return;
  }
  for (const emit::File& header : generated.headers) {
    const std::string path = joinPath(llvm::sys::path::parent_path(output), header.name);
    llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
    checkOutputPath(path, inputs);
    writeOutput(path, header.text);
  }
  writeOutput(output, generated.units.front().text);
}

std::string outputPath(const Options& options) {
  if (options.output == "-" && !options.emitCpp)
    throw Failure{ExitStatus::WrongUsage, "`-o -` is for --emit-cpp; name a file for the executable"};
  if (!options.output.empty())
    return options.output;
  return options.emitCpp ? "-" : llvm::sys::path::stem(options.paths.front()).str();
}

} // namespace

ExitStatus buildCommand(const Options& options) {
  const std::string output = outputPath(options);
  Compilation compilation(options);
  const CppProgram program = translate(compilation, options);
  std::vector<std::string> inputs = compilation.inputs();
  llvm::append_range(inputs, program.bridgeSources);
  const auto checkOutputs = [&] {
    for (const std::string& path : {output, options.depfile})
      if (!path.empty() && path != "-")
        checkOutputPath(path, inputs);
  };
  checkOutputs();

  if (options.emitCpp) {
    writeCpp(program.generated, output, inputs);
  } else {
    const Executable executable = std::move(buildExecutables(program, options.toolchain).front());
    llvm::append_range(inputs, executable.bridgeInputs);
    checkOutputs();
    writeOutput(output, executable.contents, FileMode::Executable);
  }
  if (!options.depfile.empty())
    writeDepfile(options.depfile, output, inputs);
  if (options.json && output != "-")
    compilation.report();
  return ExitStatus::Fine;
}

ExitStatus runCommand(const Options& options) {
  Compilation compilation(options);
  const std::string path = buildExecutables(translate(compilation, options), options.toolchain).front().runnablePath();
  std::vector<char*> arguments{const_cast<char*>(options.paths.front().c_str())};
  for (const std::string& argument : options.programArguments)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  // The program takes this process over, so its exit status, signals and terminal are its own.
  execv(path.c_str(), arguments.data());
  throw Failure{ExitStatus::MachineFailed, "cannot run " + path + ": " + std::strerror(errno)};
}

ExitStatus checkCommand(const Options& options) {
  Compilation compilation(options);
  const bool fine = compilation.load(findSources(options.paths)) && compilation.check();
  compilation.report();
  return fine ? ExitStatus::Fine : ExitStatus::WrongProgram;
}

} // namespace sigilc::driver
