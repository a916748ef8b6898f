#include "driver/compilation.h"

#include "check/check.h"
#include "check/style/style.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/terminal.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace sigilc::driver {

bool Compilation::load(llvm::ArrayRef<std::string> paths) {
  modules::Options loading;
  loading.stdlibDir = Installation::get().stdlibFolder;
  loading.env = options_.environment;
  graph_ = modules::load(paths, loading, sources_, diagnostics_);
  return graph_.has_value();
}

bool Compilation::check() {
  program_ =
      check::checkProgram(*graph_, sources_, diagnostics_, {.needsEnvironment = options_.command != Command::Check});
  if (options_.canonical)
    check::checkCanonicalForm(*graph_, program_.get(), diagnostics_);
  return program_ && !diagnostics_.hasErrors();
}

bool Compilation::requireMain() {
  if (hasMain())
    return true;
  diagnostics_.error(Code::NoMain, graph_->entries.front()->source->start(), "this file has no `main` to run")
      .help("add one, such as `λmain()=>Unit=()`, or use `sigilc check` or `sigilc test`");
  return false;
}

std::optional<CppProgram> Compilation::generate(emit::Entry entry) {
  emit::Options emitting;
  emitting.entry = entry;
  emitting.lineDirectives = options_.toolchain.debugInfo;
  emitting.optimize = !options_.skipPasses;
  emitting.scheduler = options_.scheduler;
  emitting.maxUnits = options_.emitCpp ? 1 : 256;
  std::optional<emit::Output> output = emit::compile(*program_, emitting, sources_, diagnostics_);
  if (!output)
    return std::nullopt;
  std::vector<std::string> bridges = options_.emitCpp ? std::vector<std::string>() : findBridges(output->bridges);
  if (diagnostics_.hasErrors())
    return std::nullopt;
  return CppProgram{std::move(*output), std::move(bridges)};
}

std::vector<std::string> Compilation::findBridges(llvm::ArrayRef<std::string> names) {
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    const check::ExternMember& member = **llvm::find_if(program_->externs, [&](const check::ExternMember* each) {
      return each->kind == check::ExternKind::Bridge && each->provider == name;
    });
    const modules::Module& module = *member.module->source;
    const std::string home =
        module.project ? module.project->root : llvm::sys::path::parent_path(module.filePath).str();
    paths.push_back(joinPath(home, "bridges/" + name + ".cpp"));
    if (!llvm::sys::fs::is_regular_file(paths.back()))
      diagnostics_.error(Code::MissingBridge, member.nameRange, "there is no C++ source for this bridge")
          .help("define it in " + paths.back());
  }
  return paths;
}

void Compilation::report() const {
  if (options_.json)
    diagnostics_.printJson(llvm::outs());
  else
    diagnostics_.print(llvm::errs(), wantsColour(llvm::errs()));
}

void Compilation::refuse() const {
  report();
  throw Failure{ExitStatus::WrongProgram, ""};
}

std::vector<const check::Module*> Compilation::entries() const {
  std::vector<const check::Module*> checked(graph_->modules.size());
  for (const check::Module& module : program_->modules)
    checked[module.source->index] = &module;
  std::vector<const check::Module*> found;
  for (const modules::Module* entry : graph_->entries)
    found.push_back(checked[entry->index]);
  return found;
}

std::vector<std::string> Compilation::inputs() const {
  std::vector<std::string> paths;
  for (const auto& module : graph_->modules)
    paths.push_back(module->filePath);
  for (const auto& project : graph_->projects)
    paths.push_back(joinPath(project->root, "sigil.json"));
  return paths;
}

} // namespace sigilc::driver
