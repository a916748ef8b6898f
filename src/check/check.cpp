#include "check/check.h"

#include "check/boundaries/boundaries.h"
#include "check/declarations.h"
#include "check/json_codecs.h"
#include "check/proof/proof.h"
#include "check/proof/totality.h"
#include "check/resources/affinity.h"
#include "check/resources/escape.h"

#include <llvm/Support/Path.h>

namespace sigilc::check {
namespace {

std::string prefixOf(const modules::Module& source, const modules::Graph& graph) {
  if (&source == graph.prelude || !source.isLibFile() || (!source.project && !source.isLibrary())) {
    return "";
  }
  return source.root == syntax::Root::Source && source.path == "types" ? "µ" : source.name() + ".";
}

void checkModule(Context& context, const modules::Module& source) {
  const size_t errors = context.diagnostics.errorCount();
  Program& program = context.program;
  Module& module = program.modules.emplace_back();
  module.source = &source;
  module.name = llvm::sys::path::filename(source.filePath).split('.').first;
  module.prefix = program.arena.save(prefixOf(source, context.graph));
  module.isLibrary = source.isLibrary();
  module.isEntry = source.isEntry;

  ModuleScope& scope = context.scopes[source.index];
  scope.module = &module;
  declareTypes(context, scope);
  if (&source == context.graph.prelude) {
    program.option = scope.types.lookup("Option");
    program.result = scope.types.lookup("Result");
    program.concurrentOutcome = scope.types.lookup("ConcurrentOutcome");
  }
  declareProtocols(context, scope);
  declareValues(context, scope, *source.file);
  checkConstraints(context, scope);
  deriveCodecs(context, scope);
  checkBodies(context, scope);
  checkConstantCycles(context, module);
  scope.isSound =
      context.diagnostics.errorCount() == errors && llvm::all_of(source.imports, [&](const modules::Module* used) {
        return !used || used == &source || context.scopeOf(*used).isSound;
      });
  if (scope.isSound) {
    checkTransitions(context, scope);
  }
}

} // namespace

std::unique_ptr<Program> checkProgram(const modules::Graph& graph, SourceManager& sources, Diagnostics& diagnostics,
                                      const Options& options) {
  auto program = std::make_unique<Program>();
  Context context{graph, sources, diagnostics, *program, std::vector<ModuleScope>(graph.modules.size())};
  const size_t errors = diagnostics.errorCount();
  for (const auto& module : graph.modules) {
    checkModule(context, *module);
  }
  checkTopology(context, options.needsEnvironment);
  checkLabels(context);
  const bool hasProtocols = llvm::any_of(program->typeDecls, [](const TypeDecl* decl) { return decl->protocol; });
  const Multiplicities multiplicities =
      !program->types.getOwnedTypes().empty() || hasProtocols ? checkAffinity(context) : Multiplicities();
  checkEscapes(context);
  checkTotality(context);
  proveProgram(context, multiplicities, options.proveLibrary);
  return diagnostics.errorCount() == errors ? std::move(program) : nullptr;
}

} // namespace sigilc::check
