#include "check/style/style.h"

#include "check/style/rules.h"

namespace sigilc::check {
namespace {

bool isUsers(const modules::Module& module) {
  return module.isEntry || (!module.isLibrary() && module.root != syntax::Root::Package);
}

} // namespace

void checkCanonicalForm(const modules::Graph& graph, const Program* program, Diagnostics& diagnostics) {
  for (const auto& module : graph.modules) {
    if (isUsers(*module)) {
      style::checkLayout(*module, diagnostics);
      style::checkOrder(*module->file, diagnostics);
      style::checkNames(*module, diagnostics);
      style::checkPlacement(*module, diagnostics);
      style::checkUnusedDeclarations(*module, diagnostics);
      style::checkRecursion(*module->file, diagnostics);
      style::checkLibraryUse(*module->file, diagnostics);
    }
  }
  if (program == nullptr) {
    return;
  }
  for (const Module& module : program->modules) {
    if (isUsers(*module.source)) {
      style::checkTyped(*program, module, diagnostics);
    }
  }
}

} // namespace sigilc::check
