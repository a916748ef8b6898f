// What a single loop can do without: the list of the numbers that it counts through, and the growing of its result.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

constexpr std::size_t maxStatementsBeforeJoin = 8;

void countRanges(Function& function, TypeTable& types) {
  std::vector<unsigned> otherReads = countReads(function);
  walkStmts(function.body, [&](const Stmt& stmt) {
    if (stmt.is(StmtKind::ForEach) && stmt.value.is(Op::Var))
      --otherReads[stmt.value.number];
  });
  llvm::DenseMap<unsigned, Expr> ranges;
  walkStmts(function.body, [&](Stmt& stmt) {
    const Expr& value = stmt.value;
    const auto var = static_cast<unsigned>(stmt.var);
    if (stmt.is(StmtKind::Let) && isRangeCall(value) && otherReads[var] == 0 && !function[stmt.var].isAssigned) {
      stmt.value = ranges[var] = {
          .op = Op::Range, .type = types.get(TypeKind::Range), .operands = {value.operands[0], value.operands[1]}};
    } else if (stmt.is(StmtKind::ForEach) && value.is(Op::Var) && ranges.count(value.number) != 0) {
      stmt.value = ranges[value.number];
    }
  });
}

/// Whether each turn adds one item to `list`, and nothing else can get hold of it meanwhile.
bool addsOneItemEachTurn(const Stmt& loop, VarId list) {
  if (!loop.is(StmtKind::ForEach) || loop.body.empty())
    return false;
  const Stmt& last = loop.body.back();
  if (!last.is(StmtKind::Assign) || last.var != list || !last.value.is(Op::Append) ||
      !last.value.operands[0].isVar(list))
    return false;
  unsigned reads = 0;
  walkExprs(loop.body, [&](const Expr& expr) { reads += expr.isVar(list) ? 1 : 0; });
  return reads == 1;
}

/// The statement soon after `loop` that puts its list after a variable which has not changed since before the loop.
Stmt* findJoin(const Stmt& loop, llvm::MutableArrayRef<Stmt> after, VarId list) {
  after = after.take_front(maxStatementsBeforeJoin);
  Stmt* join = llvm::find_if(after, [&](const Stmt& stmt) {
    return !stmt.is(StmtKind::Let) || containsExpr(stmt.value, [&](const Expr& part) { return part.isVar(list); });
  });
  if (join == after.end() || !join->value.is(Op::Join) || !join->value.operands[1].isVar(list))
    return nullptr;
  const Expr& front = join->value.operands[0];
  const auto writesFront = [&](const Stmt& stmt) { return stmt.hasVar() && front.isVar(stmt.var); };
  bool changes = std::any_of(after.begin(), join, writesFront);
  walkStmts(loop.body, [&](const Stmt& stmt) { changes |= writesFront(stmt); });
  return front.is(Op::Var) && !changes ? join : nullptr;
}

/// Has the loop of `front⧺(items map f)` write straight after `front`, so that the join copies nothing. Its additions
/// stay checked, as others may grow the front into the same room. Returns the statement that makes that room.
Stmt buildInPlace(Function& function, Stmt& start, Stmt& loop, Stmt& join, const Expr& size) {
  const Expr front = join.value.operands[0];
  const VarId roomy = function.addTemporary("front", front.type);
  const auto rename = [&](Expr& expr) {
    if (expr.isVar(front.var()))
      expr = function.read(roomy);
  };
  walkExpr(loop.value, rename);
  walkExprs(loop.body, rename);
  rename(join.value.operands[0]);
  start.value = {.op = Op::RoomAfter, .type = front.type, .operands = {function.read(roomy)}};
  const Expr withRoom{.op = Op::WithRoom, .type = front.type, .operands = {front, size}};
  return {.kind = StmtKind::Let, .var = roomy, .value = withRoom, .position = loop.position};
}

void reserveResults(Function& function, Block& block, const std::vector<unsigned>& reads, TypeTable& types) {
  Block result;
  for (std::size_t index = 0; index < block.size(); ++index) {
    Stmt& stmt = block[index];
    forEachOwnBlock(stmt, [&](Block& inner) { reserveResults(function, inner, reads, types); });
    if (!result.empty() && startsEmptyList(result.back()) && addsOneItemEachTurn(stmt, result.back().var)) {
      Stmt start = std::move(result.back());
      const Expr list = function.read(start.var);
      const Expr length{.op = Op::Length, .type = types.get(TypeKind::Int), .operands = {stmt.value}};
      const Expr size = function.read(function.addTemporary("length", length.type));
      result.back() = {.kind = StmtKind::Let, .var = size.var(), .value = length, .position = stmt.position};
      // Any third reader would keep the front's buffer shared.
      const bool mayShareBuffer = reads[list.number] == 2 && !list.type->mayHoldItself;
      const auto after = llvm::MutableArrayRef<Stmt>(block).drop_front(index + 1);
      if (Stmt* join = mayShareBuffer ? findJoin(stmt, after, start.var) : nullptr) {
        result.push_back(buildInPlace(function, start, stmt, *join, size));
        result.push_back(std::move(start));
      } else {
        const Expr reserve{.op = Op::Reserve, .type = list.type, .operands = {list, size}};
        result.push_back(std::move(start));
        result.push_back({.kind = StmtKind::Assign, .var = list.var(), .value = reserve, .position = stmt.position});
        stmt.body.back().value.op = Op::AppendReserved;
      }
    }
    result.push_back(std::move(stmt));
  }
  block = std::move(result);
}

} // namespace

void tightenLoops(Function& function, TypeTable& types) {
  countRanges(function, types);
  reserveResults(function, function.body, countReads(function), types);
}

} // namespace sigilc::ir
