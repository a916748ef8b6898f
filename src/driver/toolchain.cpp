#include "driver/toolchain.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/jobs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

namespace sigilc::driver {
namespace {

namespace fs = llvm::sys::fs;
using Words = Toolchain::Words;

constexpr const char* advice = "\nInstall GCC 16 or clang 22 or later, or name one with --cxx or $CXX.";

std::optional<std::string> findProgram(llvm::StringRef name) {
  if (name.empty())
    return std::nullopt;
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  return path && fs::can_execute(*path) ? std::optional(*path) : std::nullopt;
}

/// Splits as a shell would, unless the whole text names a program: its path may hold spaces.
Words splitCommand(const std::string& command) {
  if (findProgram(command))
    return {command};
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

Words findCompiler(const std::string& chosen) {
  if (Words words = splitCommand(chosen); !words.empty()) {
    if (!findProgram(words.front()))
      throw Failure{ExitStatus::MachineFailed, "cannot find the C++ compiler '" + words.front() + "'" + advice};
    return words;
  }
  for (const char* name : {"g++", "g++-16", "clang++", "clang++-22", "c++"})
    if (findProgram(name))
      return {name};
  throw Failure{ExitStatus::MachineFailed, std::string("cannot find a C++ compiler") + advice};
}

bool namesLibrary(llvm::StringRef flag) {
  return flag.starts_with("-l") || flag.starts_with("-L") || flag.starts_with("-Wl,") || flag.ends_with(".a") ||
         flag.ends_with(".o") || flag.ends_with(".so");
}

bool onlyForLinking(llvm::StringRef flag) {
  return namesLibrary(flag) || flag.starts_with("-fuse-ld") || flag.starts_with("-static") || flag == "-s";
}

void stampFilesUnder(const std::string& folder, CacheKey& key) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end && !error; entry.increment(error))
    if (entry->type() != fs::file_type::directory_file && !llvm::StringRef(entry->path()).ends_with(".sigil"))
      paths.push_back(entry->path());
  llvm::sort(paths);
  for (const std::string& path : paths)
    key.addStamp(path);
}

} // namespace

Toolchain::Toolchain(const ToolchainOptions& options) : options_(options), compiler_(findCompiler(options.compiler)) {
  const auto choosesLinker = [](llvm::StringRef flag) { return flag.starts_with("-fuse-ld"); };
  if (findProgram("ld.mold") && llvm::none_of(compiler_, choosesLinker))
    linker_ = {"-fuse-ld=mold"};
}

CacheKey Toolchain::identity() const {
  CacheKey key;
  for (const Words& words : {compileUnit("", "", "", false), link({}, {}, "")})
    for (const std::string& word : words)
      key.add(word);
  // Every word, so that `ccache g++` follows g++ too.
  for (const std::string& word : llvm::concat<const std::string>(compiler_, options_.extraFlags))
    key.addStamp(findProgram(word).value_or(word));
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
    key.add(std::getenv(name) ? std::getenv(name) : "");
  stampFilesUnder(joinPath(Installation::get().includeFolder, "sigil"), key);
  stampFilesUnder(Installation::get().libraryFolder, key);
  return key;
}

bool Toolchain::linksUserLibraries() const {
  return llvm::any_of(llvm::concat<const std::string>(compiler_, options_.extraFlags), namesLibrary);
}

bool Toolchain::setsRunPath() const {
  return std::getenv("LD_RUN_PATH") != nullptr ||
         llvm::any_of(llvm::concat<const std::string>(compiler_, options_.extraFlags),
                      [](llvm::StringRef flag) { return flag.contains("-rpath") || flag.starts_with("-Wl,-R"); });
}

void Toolchain::checkVersion() const {
  // Without the flags of a build, which an old compiler rejects before it reads the header.
  Words command = compiler_;
  llvm::append_range(command, options_.extraFlags);
  llvm::append_range(
      command, Words{"-E", "-x", "c++", joinPath(Installation::get().includeFolder, "sigil/core/compiler_check.h")});
  runJobs(Job{std::move(command)}, 1, [&](size_t, const JobResult& result) {
    if (llvm::SmallVector<llvm::StringRef> groups;
        llvm::Regex("error: (.* is too old.*)", llvm::Regex::Newline).match(result.errors, &groups))
      throw Failure{ExitStatus::MachineFailed, name() + ": " + groups[1].str() + advice};
  });
}

Words Toolchain::compile(const std::string& folder, const Words& ending) const {
  Words command{compiler_.front()};
  const auto addUsersFlags = [&](llvm::ArrayRef<std::string> flags) {
    llvm::copy_if(flags, std::back_inserter(command), std::not_fn(onlyForLinking));
  };
  addUsersFlags(llvm::ArrayRef(compiler_).drop_front());
  llvm::append_range(command, Installation::get().compileFlags());
  llvm::append_range(command, Words{"-O" + std::to_string(options_.optimization), "-pipe", "-I" + folder});
  if (options_.debugInfo)
    llvm::append_range(command, Words{"-g", "-fdebug-prefix-map=" + folder + "=" + absolutePath(".")});
  addUsersFlags(options_.extraFlags);
  llvm::append_range(command, ending);
  return command;
}

Words Toolchain::compileUnit(const std::string& folder, const std::string& source, const std::string& object,
                             bool usesExceptions) const {
  Words command = compile(folder, {usesExceptions ? "-fexceptions" : "-fno-exceptions", "-c", source, "-o", object});
  // g++ does not notice every flag that should change a precompiled header, -fsanitize=undefined for one.
  const auto changesCode = [](llvm::StringRef word) { return word.starts_with("-") && !word.starts_with("-W"); };
  if (llvm::none_of(llvm::concat<const std::string>(compiler_, options_.extraFlags), changesCode))
    command.insert(llvm::find(command, "-I" + Installation::get().includeFolder),
                   "-I" + joinPath(Installation::get().libraryFolder, "precompiled"));
  return command;
}

// A bridge is ordinary C++, and may catch what the libraries that it calls throw.
Words Toolchain::compileBridge(const std::string& folder, const std::string& source, const std::string& object) const {
  return compile(folder, {"-frtti", "-c", source, "-o", object});
}

Words Toolchain::preprocessBridge(const std::string& folder, const std::string& source,
                                  const std::string& output) const {
  return compile(folder, {"-frtti", "-E", source, "-o", output});
}

Words Toolchain::link(llvm::ArrayRef<std::string> objects, llvm::ArrayRef<std::string> nativeModules,
                      const std::string& executable) const {
  Words command = compiler_;
  llvm::append_range(command, linker_);
  // Most of the static C++ runtime is unused, and its debug information is ten times the size of a small program.
  command.emplace_back("-Wl,--gc-sections");
  const auto usesDebugInfo = [](llvm::StringRef flag) {
    return flag.starts_with("-g") || flag.starts_with("-fsanitize");
  };
  if (!options_.debugInfo &&
      llvm::none_of(llvm::concat<const std::string>(compiler_, options_.extraFlags), usesDebugInfo))
    command.emplace_back("-Wl,--strip-debug");
  llvm::append_range(command, objects);
  llvm::append_range(command, options_.extraFlags);
  llvm::append_range(command, Installation::get().linkFlags(nativeModules));
  llvm::append_range(command, Words{"-o", executable});
  return command;
}

} // namespace sigilc::driver
