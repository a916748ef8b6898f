// Two function values are equal if they come from the same function or lambda and their captures are equal. Later
// passes copy lambdas and drop captures, so this one first records both as a key, in the values of the types that are
// compared.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

using TypeSet = llvm::DenseSet<const Type*>;

TypeSet findComparedFunctionTypes(const Program& program) {
  std::vector<const Type*> pending;
  llvm::DenseMap<const Type*, std::vector<const Type*>> captureTypes;
  for (const Type& type : program.types)
    if (type.is(TypeKind::Map))
      pending.push_back(type.arguments.front());
  for (const auto& function : program.functions)
    walkExprs(function->body, [&](const Expr& expr) {
      if (expr.is(Op::Equal) || expr.is(Op::NotEqual))
        pending.push_back(expr.operands.front().type);
      if (expr.is(Op::Closure))
        for (const Expr& capture : expr.operands)
          captureTypes[expr.type].push_back(capture.type);
    });
  TypeSet visited;
  TypeSet functionTypes;
  while (!pending.empty()) {
    const Type* type = pending.back();
    pending.pop_back();
    if (type->is(TypeKind::Opaque) || !visited.insert(type).second)
      continue;
    if (type->is(TypeKind::Function))
      functionTypes.insert(type);
    llvm::append_range(pending, type->is(TypeKind::Function) ? captureTypes[type] : type->parts());
  }
  return functionTypes;
}

class KeyAttacher {
public:
  KeyAttacher(Program& program, const TypeSet& comparedTypes) : program_(program), comparedTypes_(comparedTypes) {}

  void rewriteBlock(Function& function, Block& block) {
    Block rewritten;
    const auto bindTemporary = [&](const char* name, Expr value, Position position) {
      const VarId var = function.addTemporary(name, value.type);
      rewritten.push_back({.kind = StmtKind::Let, .var = var, .value = std::move(value), .position = position});
      return function.read(var);
    };
    for (Stmt& stmt : block) {
      forEachOwnBlock(stmt, [&](Block& inner) { rewriteBlock(function, inner); });
      if (stmt.value.is(Op::Closure) && comparedTypes_.contains(stmt.value.type)) {
        Expr key = bindTemporary("key", makeKey(stmt.value), stmt.position);
        stmt.value = callAttachKey(std::move(key), bindTemporary("unkeyed", stmt.value, stmt.position));
      }
      rewritten.push_back(std::move(stmt));
    }
    block = std::move(rewritten);
  }

private:
  Expr makeKey(const Expr& closure) {
    const std::int64_t id = ids_.try_emplace(closure.function, ids_.size()).first->second;
    std::vector<Expr> members{{.op = Op::Int, .type = program_.types.get(TypeKind::Int), .number = id}};
    llvm::copy_if(closure.operands, std::back_inserter(members),
                  [](const Expr& capture) { return !capture.type->is(TypeKind::Site); });
    if (members.size() == 1)
      return members.front();
    const auto types = llvm::map_range(members, [](const Expr& member) { return member.type; });
    const Type* tuple = program_.types.get(TypeKind::Tuple, {types.begin(), types.end()});
    return {.op = Op::Construct, .type = tuple, .operands = std::move(members)};
  }

  Expr callAttachKey(Expr key, Expr closure) {
    const Native& native =
        program_.natives.emplace_back(Native{.module = "function",
                                             .name = "attachKey",
                                             .typeArguments = {key.type, closure.type},
                                             .parameters = {{key.type, true, false}, {closure.type, true, false}},
                                             .result = closure.type,
                                             .comparesTypeArguments = true});
    return {.op = Op::CallNative,
            .type = native.result,
            .operands = {std::move(key), std::move(closure)},
            .native = &native};
  }

  Program& program_;
  const TypeSet& comparedTypes_;
  llvm::DenseMap<const Function*, std::int64_t> ids_;
};

} // namespace

void attachClosureKeys(Program& program) {
  const TypeSet comparedTypes = findComparedFunctionTypes(program);
  if (comparedTypes.empty())
    return;
  KeyAttacher attacher(program, comparedTypes);
  for (auto& function : program.functions)
    attacher.rewriteBlock(*function, function->body);
}

} // namespace sigilc::ir
