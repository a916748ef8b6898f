// In continuation-passing style, tail calls go round through function values, which C++ would nest on the stack. The
// whole program is known, so such a function type can be a sum with a variant for each lambda, and calling it a match
// ("Definitional Interpreters for Higher-Order Programming Languages", Reynolds, 1972). The round is then a loop.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <array>
#include <utility>

namespace sigilc::ir {
namespace {

/// Each call tests for them in turn.
constexpr std::size_t maxLambdas = 64;

/// The functions that become values of one type, each with the number of its captures.
using Lambdas = llvm::MapVector<Function*, std::size_t>;
using LambdasByType = llvm::MapVector<const Type*, Lambdas>;
using TypeSet = llvm::DenseSet<const Type*>;

LambdasByType findLambdas(const Program& program) {
  LambdasByType lambdas;
  for (const auto& function : program.functions)
    walkStmts(function->body, [&](const Stmt& stmt) {
      if (stmt.value.is(Op::Closure))
        lambdas[stmt.value.type][stmt.value.function] = stmt.value.operands.size();
    });
  return lambdas;
}

/// The types that are made and called within one round of tail calls.
TypeSet findContinuations(const Program& program, const LambdasByType& lambdas) {
  llvm::DenseMap<const void*, unsigned> nodes;
  for (const auto& function : program.functions)
    nodes.try_emplace(function.get(), nodes.size());
  for (const Type& type : program.types)
    nodes.try_emplace(&type, nodes.size());
  Adjacency next(nodes.size());
  for (const auto& function : program.functions)
    walkStmts(function->body, [&](const Stmt& stmt) {
      if (isTailCall(stmt))
        next[nodes[function.get()]].push_back(nodes[stmt.value.function]);
      else if (stmt.is(StmtKind::Return) && stmt.value.is(Op::CallValue))
        next[nodes[function.get()]].push_back(nodes[stmt.value.operands[0].type]);
    });
  for (const auto& [type, ofType] : lambdas)
    for (const auto& [lambda, captures] : ofType)
      next[nodes[type]].push_back(nodes[lambda]);

  std::vector<unsigned> rounds(nodes.size());
  for (const Component& component : findComponents(next))
    for (const unsigned node : component.nodes)
      rounds[node] = component.nodes.front();
  TypeSet continuations;
  for (const auto& function : program.functions)
    walkStmts(function->body, [&](const Stmt& stmt) {
      if (stmt.value.is(Op::Closure) && rounds[nodes[stmt.value.type]] == rounds[nodes[function.get()]])
        continuations.insert(stmt.value.type);
    });
  return continuations;
}

/// The types that must stay as they are, because code other than the program's own may meet their values.
TypeSet findExposed(const Program& program) {
  std::vector<const Type*> pending;
  for (const Native& native : program.natives) {
    pending.push_back(native.result);
    for (const Native::Parameter& parameter : native.parameters)
      pending.push_back(parameter.type);
  }
  for (const Function* function : program.exported) {
    pending.push_back(function->result);
    for (const VarId parameter : function->parameters)
      pending.push_back((*function)[parameter].type);
  }
  for (const auto& function : program.functions)
    walkExprs(function->body, [&](const Expr& expr) {
      if (llvm::is_contained(
              std::array{Op::Equal, Op::NotEqual, Op::LiteralText, Op::PrintResult, Op::MapSet, Op::RegionStep},
              expr.op))
        for (const Expr& operand : expr.operands)
          pending.push_back(operand.type);
    });
  TypeSet exposed;
  while (!pending.empty()) {
    const Type* type = pending.back();
    pending.pop_back();
    if (exposed.insert(type).second)
      llvm::append_range(pending, type->is(TypeKind::Function) ? type->arguments : type->parts());
  }
  return exposed;
}

/// Turns the type into a sum, and gives the function that calls its values.
Function& replaceWithSum(Type& type, const Lambdas& lambdas, Program& program) {
  const Function& first = *lambdas.front().first;
  Function& resume = program.addFunction();
  resume.name = "resume";
  resume.position = first.position;
  resume.comment = "Calls a continuation.";
  resume.isLibrary = first.isLibrary;
  resume.result = type.result();
  const Expr value = resume.read(resume.add({.name = "continuation", .type = &type}));
  for (const Type* parameter : llvm::ArrayRef(type.arguments).drop_back())
    resume.parameters.push_back(resume.add({.name = "argument", .type = parameter}));
  const std::vector<Expr> arguments = resume.readParameters();
  resume.parameters.insert(resume.parameters.begin(), value.var());

  type.kind = TypeKind::Sum;
  type.name = "Continuation";
  type.arguments.clear();
  Stmt branch{.kind = StmtKind::Branch, .position = first.position};
  for (const auto& [lambda, captures] : lambdas) {
    const unsigned variant = type.variants.size();
    type.variants.emplace_back().name = "Then_" + lambda->name + lambda->suffix;
    Expr call = lambda->call(arguments);
    for (const VarId capture : llvm::ArrayRef(lambda->parameters).take_back(captures)) {
      std::vector<Field>& fields = type.variants.back().fields;
      fields.push_back({positionalName(fields.size()), (*lambda)[capture].type});
      call.operands.push_back(fieldOf(value, variant, fields.size() - 1));
    }
    Arm& arm = branch.arms.emplace_back();
    arm.test = {
        .op = Op::IsVariant, .type = program.types.get(TypeKind::Bool), .operands = {value}, .variant = variant};
    arm.body = {{.kind = StmtKind::Return, .value = std::move(call), .position = lambda->position}};
  }
  branch.arms.back().test.reset();
  resume.body = {std::move(branch)};
  return resume;
}

} // namespace

void convertContinuations(Program& program) {
  const LambdasByType lambdas = findLambdas(program);
  const TypeSet continuations = lambdas.empty() ? TypeSet() : findContinuations(program, lambdas);
  if (continuations.empty())
    return;
  const TypeSet exposed = findExposed(program);
  llvm::DenseMap<const Type*, Function*> callers;
  for (const auto& [type, ofType] : lambdas) {
    // One that might wait would make every caller a coroutine.
    const bool isPure = llvm::all_of(ofType, [](const auto& lambda) { return lambda.first->effects == 0; });
    if (continuations.contains(type) && !exposed.contains(type) && isPure && ofType.size() <= maxLambdas)
      callers[type] = &replaceWithSum(program.types[type->id], ofType, program);
  }
  for (auto& function : program.functions)
    walkStmts(function->body, [&](Stmt& stmt) {
      Expr& value = stmt.value;
      if (value.is(Op::Closure) && callers.count(value.type) != 0) {
        const Lambdas& ofType = lambdas.find(value.type)->second;
        value.op = Op::Construct;
        value.variant = ofType.find(std::exchange(value.function, nullptr)) - ofType.begin();
      } else if (value.is(Op::CallValue) && callers.count(value.operands[0].type) != 0) {
        Function& resume = *callers[value.operands[0].type];
        value = resume.call(std::move(value.operands));
      }
    });
}

} // namespace sigilc::ir
