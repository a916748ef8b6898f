// The commands that compile nothing.
#include "base/diagnostics.h"
#include "driver/cache.h"
#include "driver/commands.h"
#include "driver/installation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace sigilc::driver {
namespace {

/// As pkg-config does it, so that Make and `eval` read the word back whole.
std::string escapedForShell(llvm::StringRef word) {
  std::string escaped;
  for (const char character : word) {
    if (llvm::StringRef(" \t\"#$&'()*;<>?[\\]`{|}").contains(character))
      escaped += '\\';
    escaped += character;
  }
  return escaped;
}

} // namespace

ExitStatus configCommand(const Options& options) {
  const Installation& installation = Installation::get();
  std::vector<std::string> flags;
  if (options.printCompileFlags)
    flags = installation.compileFlags();
  if (options.printLinkFlags)
    llvm::append_range(flags, installation.linkFlags(installation.allNativeModules()));
  if (flags.empty())
    throw Failure{ExitStatus::WrongUsage, "`sigilc config` needs --cflags, --libs or both"};
  llvm::interleave(llvm::map_range(flags, escapedForShell), llvm::outs(), " ");
  llvm::outs() << '\n';
  return ExitStatus::Fine;
}

ExitStatus cleanCommand() {
  const Cache cache;
  const double megabytes = static_cast<double>(cache.clear()) / (1 << 20);
  llvm::outs() << "Removed " << llvm::format("%.1f", megabytes) << " MB from " << cache.folder() << '\n';
  return ExitStatus::Fine;
}

ExitStatus explainCommand(const Options& options) {
  const std::string wanted = llvm::StringRef(options.diagnosticCode).upper();
  const auto shortName = [](llvm::StringRef id) { return id.consume_front("SIGIL-"), id; };
  const CodeInfo* nearest = nullptr;
  const auto distanceTo = [&](const CodeInfo& code) { return shortName(code.id).edit_distance(shortName(wanted)); };
  for (const CodeInfo& code : allCodes()) {
    if (wanted.empty())
      llvm::outs() << code.id << '\n';
    else if (!nearest || distanceTo(code) < distanceTo(*nearest))
      nearest = &code;
  }
  if (nearest && distanceTo(*nearest) > 0)
    throw Failure{ExitStatus::WrongUsage, "there is no code " + options.diagnosticCode + "; the nearest is " +
                                              nearest->id.str() + ", and `sigilc explain` lists them all"};
  if (nearest)
    llvm::outs() << nearest->id << "\n\n" << nearest->explanation << '\n';
  return ExitStatus::Fine;
}

} // namespace sigilc::driver
