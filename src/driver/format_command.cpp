#include "driver/commands.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/terminal.h"
#include "modules/modules.h"
#include "syntax/format.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

namespace sigilc::driver {
namespace {

/// The new file keeps the old one's permissions.
void rewrite(const std::string& path, llvm::StringRef text) {
  const llvm::ErrorOr<llvm::sys::fs::perms> permissions = llvm::sys::fs::getPermissions(path);
  writeOutput(path, text, FileMode::Private);
  if (permissions)
    llvm::sys::fs::setPermissions(path, *permissions);
}

/// Whether the file was canonical already or, unless `checkOnly`, is now.
bool formatFile(const std::string& path, bool checkOnly, SourceManager& sources, Diagnostics& diagnostics) {
  modules::Options loading;
  loading.stdlibDir = Installation::get().stdlibFolder;
  loading.followImports = false;
  const std::optional<modules::Graph> graph = modules::load(path, loading, sources, diagnostics);
  if (!graph)
    return false;
  const modules::Module& module = *graph->entries.front();
  const std::optional<std::string> text = syntax::format(*module.file, module.effectsFile(), diagnostics);
  if (!text || *text == module.source->text())
    return text.has_value();
  if (!checkOnly)
    rewrite(path, *text);
  llvm::outs() << (checkOnly ? "would format " : "formatted ") << path << '\n';
  return !checkOnly;
}

} // namespace

ExitStatus formatCommand(const Options& options) {
  SourceManager sources;
  Diagnostics diagnostics(sources);
  bool allFine = true;
  for (const std::string& path : findSources(options.paths))
    allFine &= formatFile(path, options.checkOnly, sources, diagnostics);
  diagnostics.print(llvm::errs(), wantsColour(llvm::errs()));
  return allFine ? ExitStatus::Fine : ExitStatus::WrongProgram;
}

} // namespace sigilc::driver
