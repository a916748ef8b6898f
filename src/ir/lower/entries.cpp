// What runs around `main` and each test: their worlds, and what becomes of their values.
#include "ir/lower/body.h"

#include "modules/modules.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

template <class Declaration>
const Declaration* findNamed(const std::vector<const Declaration*>& declarations, llvm::StringRef name) {
  const auto found = llvm::find_if(declarations, [&](const Declaration* each) { return each->name == name; });
  return found == declarations.end() ? nullptr : *found;
}

const check::Module* findModule(const check::Program& program, llvm::function_ref<bool(const modules::Module&)> is) {
  const auto found = llvm::find_if(program.modules, [&](const check::Module& module) { return is(*module.source); });
  return found == program.modules.end() ? nullptr : &*found;
}

const check::Module* worldRuntime(const check::Program& program) {
  return findModule(program, [](const modules::Module& module) { return module.name() == "†runtime"; });
}

/// The selected environment's `world`, or else the file's own.
const check::Constant* worldOf(const check::Program& program, const check::Module& module) {
  const check::Module* runtime = worldRuntime(program);
  if (!runtime)
    return nullptr;
  const check::Type* worldType = program.types.erase(findNamed(runtime->functions, "install")->type->parts[0]);
  const modules::Project* project = module.source->project;
  const check::Module* config =
      findModule(program, [&](const modules::Module& each) { return project && &each == project->config; });
  for (const check::Module* holder : {config, &module})
    if (const check::Constant* world = holder ? findNamed(holder->constants, "world") : nullptr)
      if (program.types.erase(world->type) == worldType)
        return world;
  return nullptr;
}

const char* spelling(check::BinaryOperator op) {
  switch (op) {
  case check::BinaryOperator::Equal: return "=";
  case check::BinaryOperator::NotEqual: return "≠";
  case check::BinaryOperator::Less: return "<";
  case check::BinaryOperator::LessEqual: return "≤";
  case check::BinaryOperator::Greater: return ">";
  case check::BinaryOperator::GreaterEqual: return "≥";
  default: return nullptr;
  }
}

} // namespace

bool hasWorld(const check::Program& program, const check::Module& module) {
  return worldOf(program, module) != nullptr;
}

void BodyLowering::installWorld(const check::Module& module) {
  const check::Module* runtime = worldRuntime(context_.checked);
  if (const check::Constant* world = worldOf(context_.checked, module)) {
    Function& constant = context_.instanceOf(*world);
    const Expr value = bind({.op = Op::Constant, .type = constant.result, .function = &constant});
    bind(callFunction(*findNamed(runtime->functions, "install"), {}, {value}, world->nameRange));
  }
}

/// An entry of type `†log.LogEntry` goes to `†log.installLogEntry`, and a list of them to `installLogEntryList`.
void BodyLowering::installEntry(const check::Binding& entry) {
  addBindings(entry);
  const check::Local& local = *entry.pattern->local;
  const bool isList = local.type->is(check::TypeKind::List);
  const check::TypeDecl* decl = (isList ? local.type->element() : local.type)->decl;
  if (!decl || !decl->module->isLibrary)
    return;
  const std::string installer = "install" + decl->name.str() + (isList ? "List" : "");
  if (const check::Function* install = findNamed(decl->module->functions, installer))
    bind(callFunction(*install, {}, {read(local)}, local.range));
}

void BodyLowering::lowerEntry(const check::Function& main) {
  range_ = main.nameRange;
  installWorld(*main.module);
  const Expr value = bind(callFunction(main, {}, {}, range_));
  if (!value.is(Op::Unit))
    bind({.op = Op::PrintResult, .type = basic(TypeKind::Unit), .operands = {value}});
  add(StmtKind::Return, unit());
}

void BodyLowering::lowerTest(const check::Test& test) {
  range_ = test.range;
  installWorld(*test.module);
  for (const check::Binding& entry : test.world)
    installEntry(entry);
  findDecisiveComparisons(*test.body);
  isPure_ = test.effects.empty();
  bind(callRuntime("test", "finish", {atom(*test.body)}));
  add(StmtKind::Return, unit());
}

void BodyLowering::findDecisiveComparisons(const check::Expr& root) {
  for (std::vector<const check::Expr*> pending{&root}; !pending.empty();) {
    const check::Expr& expr = check::withoutAscriptions(*pending.back());
    pending.pop_back();
    if (const auto* block = llvm::dyn_cast<check::BlockExpr>(&expr)) {
      pending.push_back(block->result);
    } else if (const auto* scope = llvm::dyn_cast<check::UsingExpr>(&expr)) {
      pending.push_back(scope->body);
    } else if (const auto* match = llvm::dyn_cast<check::MatchExpr>(&expr)) {
      for (const check::Arm& arm : match->arms)
        pending.push_back(arm.body);
    } else if (const auto* binary = llvm::dyn_cast<check::BinaryExpr>(&expr)) {
      if (binary->op == check::BinaryOperator::And)
        pending.insert(pending.end(), {binary->left, binary->right});
      else if (spelling(binary->op))
        decisive_.insert(binary);
    }
  }
}

Expr BodyLowering::reportIfFalse(Expr comparison, const check::BinaryExpr& source) {
  const std::vector<Expr> sides = comparison.operands;
  Expr holds = bind(std::move(comparison));
  addIf({.op = Op::Not, .type = holds.type, .operands = {holds}}, [&] {
    const auto shown = [&](const Expr& side) {
      return bind({.op = Op::LiteralText, .type = basic(TypeKind::String), .operands = {side}});
    };
    bind(callRuntime("test", "mismatch",
                     {shown(sides[0]), label(spelling(source.op)), shown(sides[1]), siteOf(source.operatorRange)}));
  });
  return holds;
}

} // namespace sigilc::ir
