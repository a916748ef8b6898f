#include "driver/commands.h"
#include "driver/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <ctime>

namespace sigilc::driver {
namespace {

constexpr const char* librarySource = R"(λgreeting(name:String)=>String="Hello, "
  ++name
  ++"!"
)";

constexpr const char* mainSource = R"(λmain()=>String=•greetings.greeting("Sigil")
)";

constexpr const char* testSource = R"(λmain()=>Unit=()

test "greets by name" {
  •greetings.greeting("Ada")="Hello, Ada!"
}
)";

/// A project's name is lowerCamel and starts with a letter: `url-audit` gives `urlAudit`.
std::string projectName(llvm::StringRef folderName) {
  std::string name;
  bool startsWord = false;
  for (const char character : folderName.drop_until(llvm::isAlpha)) {
    if (llvm::isAlnum(character))
      name += name.empty() ? llvm::toLower(character) : startsWord ? llvm::toUpper(character) : character;
    startsWord = !llvm::isAlnum(character);
  }
  return name.empty() ? "project" : name;
}

/// A project's version is the moment of its release.
std::string versionNow() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H-%M-%SZ", std::gmtime(&now));
  return text.data();
}

} // namespace

ExitStatus initCommand(const Options& options) {
  namespace fs = llvm::sys::fs;
  const std::string folder = options.paths.empty() ? "" : options.paths.front();
  const std::string manifest = joinPath(folder, "sigil.json");
  if (fs::exists(manifest))
    throw Failure{ExitStatus::WrongUsage, manifest + " already exists, so this is a project"};
  const auto create = [](const std::string& path, llvm::StringRef text) {
    const llvm::StringRef parent = llvm::sys::path::parent_path(path);
    if (const std::error_code error = parent.empty() ? std::error_code() : fs::create_directories(parent))
      throw Failure{ExitStatus::MachineFailed, "cannot create " + parent.str() + ": " + error.message()};
    writeOutput(path, text);
    llvm::outs() << "Created " << path << '\n';
  };

  // The samples refer to each other, so a folder that already has sources gets none of them.
  if (!fs::exists(joinPath(folder, "src")) && !fs::exists(joinPath(folder, "tests"))) {
    create(joinPath(folder, "src/greetings.lib.sigil"), librarySource);
    create(joinPath(folder, "src/main.sigil"), mainSource);
    create(joinPath(folder, "tests/greetings.sigil"), testSource);
  }
  llvm::SmallString<256> realFolder;
  fs::real_path(absolutePath(folder), realFolder);
  const std::string name = projectName(llvm::sys::path::filename(realFolder));
  create(manifest, "{\n  \"name\": \"" + name + "\",\n  \"version\": \"" + versionNow() + "\"\n}\n");
  return ExitStatus::Fine;
}

} // namespace sigilc::driver
