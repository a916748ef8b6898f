// A list that one loop builds only for the next loop to read is never made: the reader's body takes the place of the
// statement that added to the list. Library functions such as `zip` and `sum` are inlined when that brings two such
// loops together. Only pure code is interleaved, so all that can differ is which of two faults comes first.
#include "ir/inline.h"
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sigilc::ir {
namespace {

constexpr unsigned maxProducerStatements = 64;
constexpr unsigned maxInlinedStatements = 32;
constexpr std::size_t maxStatementsBetween = 12;
/// What is inlined is fused in turn, and may be recursive.
constexpr unsigned maxDepth = 6;

bool hasEffects(const Expr& expr) {
  switch (expr.op) {
  case Op::Call: return expr.function->effects != 0;
  case Op::CallValue: return expr.number != 0;
  case Op::CallNative: return expr.native->hasEffects;
  default: return expr.is(Op::RegionStep) || expr.is(Op::NewRegion) || expr.is(Op::PrintResult);
  }
}

bool isPure(const Block& block) {
  bool holds = true;
  walkExprs(block, [&](const Expr& expr) { holds &= !hasEffects(expr); });
  return holds;
}

/// The one statement with which `loop` adds to the list that `start` began empty, if it does nothing else with it.
const Stmt* findAddition(const Stmt& start, const Stmt& loop) {
  if (!startsEmptyList(start) || !loop.is(StmtKind::ForEach) || !isWithin(loop.body, maxProducerStatements))
    return nullptr;
  const Stmt* addition = nullptr;
  unsigned uses = 0;
  walkStmts(loop.body, [&](const Stmt& stmt) {
    const bool assigns = stmt.is(StmtKind::Assign) && stmt.var == start.var;
    if (assigns && stmt.value.isVar(start.var))
      return;
    if (assigns && (stmt.value.is(Op::Append) || stmt.value.is(Op::Join)) && stmt.value.operands[0].isVar(start.var))
      addition = &stmt;
    uses += assigns ? 1 : 0;
    forEachOwnExpr(stmt, [&](const Expr& expr) {
      walkExpr(expr, [&](const Expr& part) { uses += part.isVar(start.var) ? 1 : 0; });
    });
  });
  return uses == 2 && isPure(loop.body) ? addition : nullptr;
}

/// Functions that the user wrote stay as they are, for readers of the C++.
bool mayDissolve(const Function& caller, const Stmt& call) {
  return mayInline(caller, call, maxInlinedStatements) && runsStraight(*call.value.function) &&
         !hasEffects(call.value) && (call.value.function->isLibrary || !call.value.function->suffix.empty());
}

bool returnsBuiltList(const Function& function) {
  const auto last = function.body.rbegin();
  return function.body.size() >= 3 && last->value.isVar(last[2].var) && findAddition(last[2], last[1]);
}

bool onlyLoopsOver(const Function& function, VarId list) {
  const auto loops = [&](const Stmt& stmt) { return stmt.is(StmtKind::ForEach) && stmt.value.isVar(list); };
  return llvm::any_of(function.body, loops) && countReads(function)[static_cast<unsigned>(list)] == 1;
}

class Fuser {
public:
  Fuser(Function& function, TypeTable& types) : function_(function), types_(types), reads_(countReads(function)) {}

  void fuseIn(Block& block) {
    Block done;
    for (Stmt& stmt : block) {
      forEachOwnBlock(stmt, [&](Block& inner) { fuseIn(inner); });
      add(std::move(stmt), done);
    }
    block = std::move(done);
  }

private:
  void add(Stmt stmt, Block& done) {
    const llvm::SaveAndRestore<unsigned> deeper(depth_, depth_ + 1);
    Block expansion = depth_ <= maxDepth ? expandReader(stmt, done) : Block();
    for (Stmt& part : expansion)
      add(std::move(part), done);
    if (expansion.empty() && !(depth_ <= maxDepth && stmt.is(StmtKind::ForEach) && fuse(stmt, done)))
      done.push_back(std::move(stmt));
  }

  /// Spells out the loop in a call or a length that reads a built list. Nothing for any other statement.
  Block expandReader(const Stmt& stmt, Block& done) {
    const Expr& value = stmt.value;
    if (value.is(Op::Length))
      if (const Stmt* source = findSource(value.operands[0], done); source && !isRangeCall(source->value))
        return replace(stmt, countItems(stmt));
    if (value.is(Op::Call))
      for (const auto [operand, parameter] : llvm::zip(value.operands, value.function->parameters))
        if (findSource(operand, done) && mayDissolve(function_, stmt) && onlyLoopsOver(*value.function, parameter))
          return replace(stmt, inlineCall(function_, stmt));
    return {};
  }

  /// Keeps the counts of reads true.
  Block replace(const Stmt& old, Block replacement) {
    reads_.resize(function_.variables.size());
    walkExpr(old.value, [&](const Expr& expr) {
      if (expr.is(Op::Var))
        --reads_[expr.number];
    });
    walkExprs(replacement, [&](const Expr& expr) {
      if (expr.is(Op::Var))
        ++reads_[expr.number];
    });
    return replacement;
  }

  Block countItems(Stmt stmt) {
    const Expr list = stmt.value.operands[0];
    const Type* intType = stmt.value.type;
    const VarId count = function_.addTemporary("count", intType);
    function_[count].isAssigned = true;
    const Expr one{.op = Op::Int, .type = intType, .number = 1};
    const Expr site{.op = Op::Site, .type = types_.get(TypeKind::Site), .position = stmt.position};
    const auto make = [&](StmtKind kind, VarId var, Expr value) {
      return Stmt{.kind = kind, .var = var, .value = std::move(value), .position = stmt.position};
    };
    stmt.value = function_.read(count);
    Stmt loop = make(StmtKind::ForEach, function_.addTemporary("item", list.type->element()), list);
    loop.body = {make(StmtKind::Assign, count, {.op = Op::Add, .type = intType, .operands = {stmt.value, one, site}})};
    return {make(StmtKind::Let, count, {.op = Op::Int, .type = intType}), loop, stmt};
  }

  /// The recent statement that begins `list`, if a loop builds that list for just one reader.
  Stmt* findSource(const Expr& list, Block& done) const {
    if (!list.is(Op::Var) || !list.type->is(TypeKind::List))
      return nullptr;
    const auto recent = llvm::MutableArrayRef<Stmt>(done).take_back(maxStatementsBetween);
    Stmt* source = llvm::find_if(recent, [&](const Stmt& s) { return s.is(StmtKind::Let) && s.var == list.var(); });
    if (source == recent.end())
      return nullptr;
    const unsigned reads = reads_[list.number];
    if (!function_[source->var].isAssigned) {
      const bool isBuiltByCall = mayDissolve(function_, *source) && returnsBuiltList(*source->value.function);
      return reads == 1 && (isBuiltByCall || isRangeCall(source->value)) ? source : nullptr;
    }
    if (source + 1 == recent.end() || !findAddition(source[0], source[1]))
      return nullptr;
    unsigned readsInLoop = 0;
    walkExprs(source[1].body, [&](const Expr& expr) { readsInLoop += expr.isVar(source->var) ? 1 : 0; });
    return reads == readsInLoop + 1 ? source : nullptr;
  }

  bool fuse(Stmt& reader, Block& done) {
    Stmt* source = findSource(reader.value, done);
    if (!source || isRangeCall(source->value) || !isPure(reader.body))
      return false;
    auto start = done.begin() + (source - done.data());
    if (source->value.is(Op::Call)) {
      const Block body = replace(*source, inlineCall(function_, *source));
      start = done.insert(done.erase(start), body.begin(), body.end()) + (std::ssize(body) - 2);
    }
    if (!std::all_of(start + 2, done.end(), [&](const Stmt& stmt) { return mayComeBefore(stmt, start[1]); }))
      return false;
    Stmt loop = std::move(start[1]);
    done.erase(start, start + 2);
    feed(reader, loop.body);
    done.push_back(std::move(loop));
    return true;
  }

  bool mayComeBefore(const Stmt& stmt, const Stmt& loop) const {
    if (!stmt.is(StmtKind::Let) || hasEffects(stmt.value))
      return false;
    const Variable& defined = function_[stmt.var];
    const bool belongsToReader = defined.isTemporary || defined.isAssigned;
    if (stmt.value.isOrdered() && !belongsToReader)
      return false;
    if (stmt.value.is(Op::Closure) || stmt.value.is(Op::Length) || (stmt.value.isReference() && !defined.isAssigned))
      return true;
    // What the loop had yet to read could no longer be updated in place.
    const auto isShared = [&](const Expr& operand) { return operand.isAtom() && mayRead(loop, *operand.type); };
    return stmt.value.isAtom() ? !isShared(stmt.value) : llvm::none_of(stmt.value.operands, isShared);
  }

  /// Whether the loop's body reads something from outside that may share storage with a value of `type`.
  static bool mayRead(const Stmt& loop, const Type& type) {
    llvm::DenseSet<std::int64_t> own{static_cast<unsigned>(loop.var)};
    walkStmts(loop.body, [&](const Stmt& stmt) {
      if (stmt.hasVar())
        own.insert(static_cast<unsigned>(stmt.var));
    });
    bool reads = false;
    walkExprs(loop.body, [&](const Expr& expr) {
      // A closure or an opaque value may hold anything.
      if (expr.is(Op::Var) && !own.contains(expr.number))
        reads |= mayShare(expr.type->mayHoldItself ? type : *expr.type, type);
    });
    return reads;
  }

  /// Puts the reader's body where `block` adds to the list that it reads.
  void feed(Stmt& reader, Block& block) {
    for (Stmt& stmt : block)
      forEachOwnBlock(stmt, [&](Block& inner) { feed(reader, inner); });
    if (block.empty() || !block.back().is(StmtKind::Assign) || !reader.value.isVar(block.back().var))
      return;
    Stmt addition = std::move(block.back());
    block.pop_back();
    if (addition.value.is(Op::Var))
      return;
    Stmt moved{.kind = StmtKind::ForEach,
               .var = reader.var,
               .value = std::move(addition.value.operands[1]),
               .position = reader.position,
               .body = std::move(reader.body)};
    if (addition.value.is(Op::Join))
      return add(std::move(moved), block);
    bindItem(moved, block);
    for (Stmt& stmt : moved.body)
      add(std::move(stmt), block);
  }

  /// Gives the reader's variable its one value.
  void bindItem(Stmt& reader, Block& before) {
    const Expr& item = reader.value;
    if (!item.is(Op::Var)) {
      before.push_back({.kind = StmtKind::Let, .var = reader.var, .value = item, .position = reader.position});
      return;
    }
    reads_[item.number] += reads_[static_cast<unsigned>(reader.var)] - 1;
    walkExprs(reader.body, [&](Expr& expr) {
      if (expr.isVar(reader.var))
        expr = item;
    });
    if (Variable& variable = function_[item.var()]; variable.isTemporary && !function_[reader.var].isTemporary) {
      variable.name = function_[reader.var].name;
      variable.isTemporary = false;
    }
  }

  Function& function_;
  TypeTable& types_;
  std::vector<unsigned> reads_;
  unsigned depth_ = 0;
};

} // namespace

void fuseLoops(Program& program) {
  if (program.hasUndeclaredEffects)
    return;
  for (const std::vector<Function*>& cycle : findCallCycles(program, [](const Stmt&) { return true; }))
    for (Function* function : cycle)
      Fuser(*function, program.types).fuseIn(function->body);
}

} // namespace sigilc::ir
