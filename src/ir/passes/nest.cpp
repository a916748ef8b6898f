// A-normal form names every value, which nobody wants to read. This pass puts a temporary back where it is used,
// unless C++ might then evaluate things in another order, or read a value after its move.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallSet.h>

namespace sigilc::ir {
namespace {

/// Larger expressions are hard to read, and deep ones strain C++ compilers.
constexpr unsigned maxFoldedSize = 40;

unsigned sizeOf(const Expr& expr) {
  unsigned size = 0;
  walkExpr(expr, [&](const Expr&) { ++size; });
  return size;
}

bool isSmall(const Expr& expr) { return sizeOf(expr) <= maxFoldedSize && expr.await != Await::Suspend; }

/// Whether C++ evaluates the operands from left to right.
bool isSequenced(const Expr& expr) {
  return expr.is(Op::Construct) || expr.is(Op::MakeList) || expr.is(Op::Update) || expr.is(Op::And) ||
         expr.is(Op::Or) || expr.is(Op::Select);
}

bool isConditional(const Expr& expr, std::size_t operand) {
  return operand > 0 && (expr.is(Op::And) || expr.is(Op::Or) || expr.is(Op::Select));
}

/// What evaluating an expression touches.
struct Footprint {
  llvm::SmallSet<VarId, 4> read;
  llvm::SmallSet<VarId, 4> moved;
  bool isOrdered = false;

  Footprint(const Function& function, const Expr& expr) {
    walkExpr(expr, [&](const Expr& part) {
      isOrdered |= part.isOrdered();
      if (part.is(Op::Var))
        read.insert(function[part.var()].root);
      if (part.is(Op::Move))
        moved.insert(function[variableUnder(part)].root);
    });
  }

  bool movesWhatIsReadBy(const Footprint& other) const {
    return llvm::any_of(moved, [&](VarId root) { return other.read.contains(root); });
  }
  bool commutesWith(const Footprint& other) const {
    return !(isOrdered && other.isOrdered) && !movesWhatIsReadBy(other) && !other.movesWhatIsReadBy(*this);
  }
};

class Nester {
public:
  explicit Nester(Function& function) : function_(function), reads_(countReads(function)), writes_(reads_.size()) {
    walkStmts(function.body, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::Assign) || stmt.is(StmtKind::Store))
        ++writesOf(stmt.var);
    });
  }

  void nest(Block& block) {
    Block done;
    for (Stmt& stmt : block) {
      forEachOwnBlock(stmt, [&](Block& inner) { nest(inner); });
      for (Arm& arm : stmt.arms)
        nestGuard(arm);
      if (stmt.hasValue())
        foldInto(stmt.value, &stmt, done);
      if (stmt.is(StmtKind::Branch) && stmt.arms[0].test)
        foldInto(*stmt.arms[0].test, nullptr, done);
      if (!mergeIntoDefinition(stmt, done))
        done.push_back(std::move(stmt));
    }
    block = std::move(done);
  }

private:
  unsigned& readsOf(VarId var) { return reads_[static_cast<unsigned>(var)]; }
  unsigned& writesOf(VarId var) { return writes_[static_cast<unsigned>(var)]; }

  void nestGuard(Arm& arm) {
    if (!arm.guard)
      return;
    foldInto(*arm.guard, nullptr, arm.setup);
    if (!arm.setup.empty())
      return;
    arm.test = arm.test ? join(Op::And, std::move(*arm.test), std::move(*arm.guard)) : std::move(*arm.guard);
    arm.guard.reset();
  }

  static Expr join(Op op, Expr left, Expr right) {
    Expr joined{.op = op, .type = left.type};
    for (Expr* side : {&left, &right}) {
      if (side->is(op))
        llvm::move(side->operands, std::back_inserter(joined.operands));
      else
        joined.operands.push_back(std::move(*side));
    }
    return joined;
  }

  /// Folds as many of the last statements of `before` as it can into `user`, which is the value of `stmt` if any.
  void foldInto(Expr& user, const Stmt* stmt, Block& before) {
    while (!before.empty() && isFoldable(before.back()) && suits(before.back().value, user, stmt)) {
      Stmt& definition = before.back();
      const Footprint footprint(function_, definition.value);
      const bool isLoopStep = stmt && stmt->is(StmtKind::Repeat);
      Expr* hole = findHole(user, definition.var, footprint, isLoopStep);
      if (!hole)
        return;
      *hole = std::move(definition.value);
      before.pop_back();
    }
  }

  bool isFoldable(const Stmt& definition) {
    return definition.is(StmtKind::Let) && function_[definition.var].isTemporary && readsOf(definition.var) == 1 &&
           writesOf(definition.var) == 0 && isSmall(definition.value);
  }

  bool suits(const Expr& value, const Expr& user, const Stmt* stmt) const {
    if (!stmt || !value.type->isCounted || value.isReference())
      return true;
    // A reference must not outlive the temporary that it points into.
    if (stmt->is(StmtKind::ForEach))
      return user.is(Op::Var);
    return !stmt->is(StmtKind::Let) || !function_[stmt->var].isAlias;
  }

  /// The use of `var` within `expr`, if a value with this footprint may be computed there.
  Expr* findHole(Expr& expr, VarId var, const Footprint& footprint, bool isLoopStep) const {
    if (expr.is(Op::Move))
      return expr.operands[0].isVar(var) ? &expr : nullptr;
    if (expr.isVar(var))
      return &expr;
    for (std::size_t index = 0; index < expr.operands.size() && !isConditional(expr, index); ++index)
      if (Expr* hole = findHole(expr.operands[index], var, footprint, false))
        return passesSiblings(expr, index, footprint, isLoopStep) ? hole : nullptr;
    return nullptr;
  }

  bool passesSiblings(const Expr& parent, std::size_t index, const Footprint& footprint, bool isLoopStep) const {
    const std::size_t earlier = isLoopStep || isSequenced(parent) ? index : parent.operands.size();
    for (std::size_t sibling = parent.is(Op::Update) ? 1 : 0; sibling < earlier; ++sibling) {
      const Expr& other = parent.operands[sibling];
      if (sibling == index || other.is(Op::Unchanged))
        continue;
      // An earlier store has already changed the base.
      if (parent.is(Op::Update) && footprint.read.contains(parent.operands[0].var()))
        return false;
      if (!footprint.commutesWith(Footprint(function_, other)))
        return false;
    }
    return true;
  }

  /// The value that the arm assigns to `var`, if that is all it does.
  static Expr* soleAssignment(Arm& arm, VarId var) {
    const bool isSole = !arm.guard && arm.body.size() == 1 && arm.body[0].is(StmtKind::Assign) &&
                        arm.body[0].var == var && isSmall(arm.body[0].value);
    return isSole ? &arm.body[0].value : nullptr;
  }

  /// Rewrites a variable's definition and the small branch that follows it as `a ? b : c`, `a && b` or `a || b`.
  bool mergeIntoDefinition(Stmt& stmt, Block& before) {
    if (before.empty() || stmt.arms.size() != 2 || !stmt.arms[0].test)
      return false;
    Stmt& definition = before.back();
    if (!definition.is(StmtKind::Let) && !definition.is(StmtKind::Declare))
      return false;
    const VarId var = definition.var;
    Expr* first = soleAssignment(stmt.arms[0], var);
    if (!first || !first->type->isScalar())
      return false;
    Expr& test = *stmt.arms[0].test;
    if (definition.is(StmtKind::Declare)) {
      Expr* second = soleAssignment(stmt.arms[1], var);
      if (!second)
        return false;
      definition.kind = StmtKind::Let;
      definition.value = {.op = Op::Select, .type = first->type, .operands = {test, *first, *second}};
      writesOf(var) -= 2;
      foldIntoLast(before);
      return true;
    }
    const bool isOr = test.is(Op::Not) && test.operands[0].isVar(var);
    if (!(isOr || test.isVar(var)) || !stmt.arms[1].body.empty() || !isSmall(definition.value))
      return false;
    definition.value = join(isOr ? Op::Or : Op::And, std::move(definition.value), std::move(*first));
    --writesOf(var);
    --readsOf(var);
    return true;
  }

  void foldIntoLast(Block& block) {
    Stmt last = std::move(block.back());
    block.pop_back();
    foldInto(last.value, &last, block);
    block.push_back(std::move(last));
  }

  Function& function_;
  std::vector<unsigned> reads_;
  std::vector<unsigned> writes_;
};

} // namespace

void nestExpressions(Function& function) { Nester(function).nest(function.body); }

} // namespace sigilc::ir
