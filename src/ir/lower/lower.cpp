#include "ir/lower/lower.h"

#include "ir/lower/body.h"
#include "modules/modules.h"

namespace sigilc::ir {
namespace {

const Instantiation noArguments;

/// A function that the runtime calls. It may do anything, and gives nothing.
Function& declareEntry(LoweringContext& context, const check::Declaration& declaration, std::string name) {
  Function& entry = context.declare(declaration);
  entry.name = std::move(name);
  entry.effects = ~Effects{0};
  entry.result = context.basic(TypeKind::Unit);
  return entry;
}

void addMain(LoweringContext& context, const check::Function& main) {
  Function& source = context.instanceOf(main, {}, main.nameRange);
  context.program.main = &source;
  if (source.result->is(TypeKind::Unit) && !hasWorld(context.checked, *main.module))
    return;
  context.program.main = &declareEntry(context, main, "start");
  BodyLowering(context, *context.program.main, noArguments).lowerEntry(main);
}

void addTest(LoweringContext& context, const check::Test& test) {
  std::vector<Test>& tests = context.program.tests;
  Function& entry = declareEntry(context, test, "test" + std::to_string(tests.size() + 1));
  tests.push_back({test.name.str(), &entry});
  BodyLowering(context, entry, noArguments).lowerTest(test);
}

void addRoots(LoweringContext& context, const check::Module& module, Entry entry) {
  if (entry == Entry::Main && module.main && !context.program.main)
    addMain(context, *module.main);
  if (entry == Entry::Tests)
    for (const check::Test* test : module.tests)
      addTest(context, *test);
  if (entry == Entry::Library)
    for (const check::Function* function : module.functions)
      if (function->generics.empty())
        context.program.exported.push_back(&context.instanceOf(*function, {}, function->nameRange));
}

} // namespace

std::unique_ptr<Program> lower(const check::Program& checked, Entry entry, const SourceManager& sources,
                               Diagnostics& diagnostics) {
  auto program = std::make_unique<Program>();
  LoweringContext context(checked, *program, sources, diagnostics);
  program->hasUndeclaredEffects = checked.hasUndeclaredEffects;
  for (const check::Module& module : checked.modules) {
    if (!module.isEntry)
      continue;
    program->entryFile = context.positionOf(module.source->source->start()).file;
    addRoots(context, module, entry);
  }
  // Newest first, so that a generic which grows its types without end reaches the limit at once.
  while (!context.pending.empty() && !context.failed()) {
    const LoweringContext::Pending next = std::move(context.pending.back());
    context.pending.pop_back();
    BodyLowering body(context, *next.target, next.instantiation);
    if (next.function)
      body.lowerFunction(*next.function);
    else
      body.lowerConstant(*next.constant);
  }
  return context.failed() ? nullptr : std::move(program);
}

} // namespace sigilc::ir
