#include "driver/installation.h"

#include "driver/failure.h"
#include "driver/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace sigilc::driver {
namespace {

[[noreturn]] void missing(const std::string& path) {
  throw Failure{ExitStatus::MachineFailed, "this installation of sigilc is incomplete: cannot read " + path};
}

Installation locate() {
  using llvm::sys::path::parent_path;
  const std::string executable = llvm::sys::fs::getMainExecutable("sigilc", nullptr);
  const llvm::StringRef prefix = parent_path(parent_path(executable));
  Installation found{joinPath(prefix, "include"), joinPath(prefix, "lib/sigil"),
                     joinPath(prefix, "share/sigil/stdlib")};
  if (!llvm::sys::fs::is_directory(found.stdlibFolder))
    missing(found.stdlibFolder);
  return found;
}

std::vector<std::string> splitFlags(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> flags;
  llvm::SplitString(text, flags);
  return {flags.begin(), flags.end()};
}

struct NativeModule {
  std::string name;
  std::vector<std::string> linkFlags;
};

std::vector<NativeModule> readModules(const std::string& libraryFolder) {
  const std::string path = joinPath(libraryFolder, "modules.txt");
  const std::optional<std::string> table = readFile(path);
  if (!table)
    missing(path);
  std::vector<NativeModule> modules;
  for (llvm::StringRef line : llvm::split(*table, '\n')) {
    if (const auto [name, flags] = line.split(' '); !name.empty())
      modules.push_back({name.str(), splitFlags(flags)});
  }
  return modules;
}

} // namespace

const Installation& Installation::get() {
  static const Installation installation = locate();
  return installation;
}

std::vector<std::string> Installation::compileFlags() const {
  std::vector<std::string> flags = splitFlags(SIGILC_PROGRAM_FLAGS);
  flags.push_back("-I" + includeFolder);
  return flags;
}

std::vector<std::string> Installation::linkFlags(llvm::ArrayRef<std::string> nativeModules) const {
  const std::vector<NativeModule> modules = readModules(libraryFolder);
  std::vector<std::string> flags{"-L" + libraryFolder, "-Wl,--as-needed"};
  // An archive must follow all that use it, so of a repeated flag the last one stays.
  auto addFlagsOf = [&](llvm::StringRef name) {
    const auto module = llvm::find_if(modules, [&](const NativeModule& each) { return each.name == name; });
    if (module == modules.end())
      return;
    for (const std::string& flag : module->linkFlags) {
      std::erase(flags, flag);
      flags.push_back(flag);
    }
  };
  llvm::for_each(nativeModules, addFlagsOf);
  addFlagsOf("*");
  flags.append_range(splitFlags(SIGILC_STATIC_RUNTIME_FLAGS));
  return flags;
}

bool Installation::catchesFaults(llvm::ArrayRef<std::string> nativeModules) const {
  return llvm::is_contained(linkFlags(nativeModules), "-fexceptions");
}

std::vector<std::string> Installation::allNativeModules() const {
  std::vector<std::string> names;
  for (const NativeModule& module : readModules(libraryFolder))
    names.push_back(module.name);
  return names;
}

} // namespace sigilc::driver
