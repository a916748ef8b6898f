// C++ destroys a variable at the end of its scope. Until then, a dead one still counts as a holder of whatever it
// shares with values made from it, and updating those would copy. So it is emptied just before such an update.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SparseBitVector.h>

namespace sigilc::ir {
namespace {

using Roots = llvm::SmallSetVector<unsigned, 4>;
using LiveRoots = llvm::SparseBitVector<>;

/// Only the nearest few are followed, so that a long chain of bindings stays linear.
constexpr std::size_t maxSharers = 4;

class Releaser {
public:
  explicit Releaser(Function& function) : function_(function), definedAt_(function.variables.size()) {}

  void run() {
    unsigned order = 0;
    walkStmts(function_.body, [&](const Stmt& stmt) {
      const auto var = static_cast<unsigned>(stmt.var);
      if (stmt.is(StmtKind::Let) || stmt.is(StmtKind::Declare))
        definedAt_[var] = ++order;
      if ((stmt.is(StmtKind::Let) || stmt.is(StmtKind::Assign)) && !function_[stmt.var].isAlias)
        noteSharers(var, stmt.value);
    });
    LiveRoots live;
    if (!sharers_.empty())
      visit(function_.body, live);
  }

private:
  unsigned rootOf(VarId var) const { return static_cast<unsigned>(function_[var].root); }

  /// The variables that `value` reads and leaves whole may share with `var`, and so may their own sharers.
  void noteSharers(unsigned var, const Expr& value) {
    const auto add = [&](unsigned root) {
      const Variable& holder = function_.variables[root];
      const bool isCandidate =
          root != var && holder.use != Use::Read && !holder.isAlias && definedAt_[root] < definedAt_[var];
      if (isCandidate && sharers_.lookup(var).size() < maxSharers && mayShare(*holder.type, *value.type))
        sharers_[var].insert(root);
    };
    const bool isCopy = value.isReference() || value.is(Op::Move) || value.is(Op::Retain);
    for (const Expr& source : isCopy ? llvm::ArrayRef(value) : llvm::ArrayRef(value.operands)) {
      if (!source.type->isCounted || source.isLiteral() || source.is(Op::Constant) || source.is(Op::Unchanged))
        continue;
      const unsigned root = rootOf(variableUnder(source));
      if (!isMoved(source))
        add(root);
      if (isCopy || useOfOperand(value, &source - value.operands.data()) != Use::Update)
        llvm::for_each(sharers_.lookup(root), add);
    }
  }

  static bool isMoved(const Expr& expr) {
    return expr.is(Op::Move) || (expr.is(Op::Rest) && isMoved(expr.operands[0]));
  }

  void markReads(const Expr& expr, LiveRoots& live) const {
    walkExpr(expr, [&](const Expr& part) {
      if (part.is(Op::Var))
        live.set(rootOf(part.var()));
    });
  }

  void visit(Block& block, LiveRoots& live) {
    Block reversed;
    for (Stmt& stmt : llvm::reverse(block)) {
      visitInside(stmt, live);
      if (stmt.hasValue())
        markReads(stmt.value, live);
      const Roots dead = deadSharers(stmt, live);
      const Position position = stmt.position;
      reversed.push_back(std::move(stmt));
      for (const unsigned root : dead)
        reversed.push_back({.kind = StmtKind::Assign,
                            .var = static_cast<VarId>(root),
                            .value = {.op = Op::Empty, .type = function_.variables[root].type},
                            .position = position});
    }
    block.assign(std::make_move_iterator(reversed.rbegin()), std::make_move_iterator(reversed.rend()));
  }

  void visitInside(Stmt& stmt, LiveRoots& live) {
    if (stmt.is(StmtKind::Assign))
      live.reset(static_cast<unsigned>(stmt.var));
    if (stmt.is(StmtKind::ForEach)) {
      markReads(stmt.value, live);
      walkExprs(stmt.body, [&](const Expr& expr) { markReads(expr, live); });
      LiveRoots beforeBody = live;
      visit(stmt.body, beforeBody);
    }
    if (!stmt.is(StmtKind::Branch))
      return;
    LiveRoots laterArms;
    for (Arm& arm : llvm::reverse(stmt.arms)) {
      LiveRoots before = live;
      visit(arm.body, before);
      laterArms |= before;
      if (arm.guard)
        markReads(*arm.guard, laterArms);
      visit(arm.setup, laterArms);
      if (arm.test)
        markReads(*arm.test, laterArms);
    }
    live = std::move(laterArms);
  }

  Roots deadSharers(const Stmt& stmt, const LiveRoots& live) const {
    Roots dead;
    const auto release = [&](const Expr& updated) {
      for (const unsigned root : sharers_.lookup(rootOf(variableUnder(updated))))
        if (!live.test(root))
          dead.insert(root);
    };
    const std::vector<Expr>& operands = stmt.value.operands;
    if (stmt.is(StmtKind::Store))
      release(operands[0]);
    // Starting the loop again overwrites every parameter and ends every local.
    for (std::size_t index = 0; index < operands.size() && !stmt.is(StmtKind::Repeat); ++index)
      if (isMoved(operands[index]) && useOfOperand(stmt.value, index) == Use::Update)
        release(operands[index]);
    return dead;
  }

  Function& function_;
  std::vector<unsigned> definedAt_;
  llvm::DenseMap<unsigned, Roots> sharers_;
};

} // namespace

void releaseDeadSharers(Function& function) { Releaser(function).run(); }

} // namespace sigilc::ir
