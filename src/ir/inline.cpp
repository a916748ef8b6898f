#include "ir/inline.h"

#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

class Inliner {
public:
  Inliner(Function& caller, const Function& callee) : caller_(caller), callee_(callee) {}

  Block expand(Stmt call) {
    Block block = bindArguments(call);
    const Expr& result = callee_.body.back().value;
    // A result that the callee has named needs no second variable.
    const bool adoptsResult = call.is(StmtKind::Let) && !caller_[call.var].isAssigned && result.is(Op::Var) &&
                              atoms_.try_emplace(result.number, caller_.read(call.var)).second;
    if (adoptsResult)
      caller_[call.var].isAssigned = callee_[result.var()].isAssigned;

    Block body = callee_.body;
    walkStmts(body, [&](Stmt& stmt) {
      if (stmt.hasVar())
        stmt.var = atomFor(stmt.var).var();
    });
    walkExprs(body, [&](Expr& expr) {
      if (expr.is(Op::Var))
        expr = atomFor(expr.var());
    });
    llvm::move(body, std::back_inserter(block));
    if (adoptsResult) {
      block.pop_back();
    } else if (!call.is(StmtKind::Return)) {
      call.value = std::move(block.back().value);
      block.back() = std::move(call);
    }
    return block;
  }

private:
  Block bindArguments(const Stmt& call) {
    Block bindings;
    for (const auto [parameter, argument] : llvm::zip(callee_.parameters, call.value.operands)) {
      if (argument.isProjection())
        bindings.push_back(
            {.kind = StmtKind::Let, .var = atomFor(parameter).var(), .value = argument, .position = call.position});
      else
        atoms_[static_cast<unsigned>(parameter)] = argument;
    }
    return bindings;
  }

  const Expr& atomFor(VarId var) {
    const auto [entry, isNew] = atoms_.try_emplace(static_cast<unsigned>(var));
    if (isNew) {
      Variable variable = callee_[var];
      variable.isImplicit = false;
      variable.isTemporary |= callee_.isLibrary;
      entry->second = caller_.read(caller_.add(std::move(variable)));
    }
    return entry->second;
  }

  Function& caller_;
  const Function& callee_;
  llvm::DenseMap<unsigned, Expr> atoms_;
};

} // namespace

bool runsStraight(const Function& function) { return function.body.back().is(StmtKind::Return); }

bool mayInline(const Function& caller, const Stmt& stmt, std::size_t maxStatements) {
  const Expr& call = stmt.value;
  return call.is(Op::Call) && call.await == Await::No && call.function != &caller && !stmt.is(StmtKind::Repeat) &&
         (stmt.is(StmtKind::Return) || runsStraight(*call.function)) && isWithin(call.function->body, maxStatements);
}

Block inlineCall(Function& caller, Stmt stmt) {
  const Function& callee = *stmt.value.function;
  return Inliner(caller, callee).expand(std::move(stmt));
}

Block::iterator inlineCall(Function& caller, Block& block, Block::iterator stmt) {
  Block body = inlineCall(caller, std::move(*stmt));
  return block.insert(block.erase(stmt), std::move_iterator(body.begin()), std::move_iterator(body.end()));
}

} // namespace sigilc::ir
