// `[x]⧺self(rest)` and `"("++self(left)++self(right)++")"` build a result around their own. Such a function gets a twin
// with one more parameter, the result so far, to which it adds its pieces. No partial result is copied, and a call that
// came last but for the joining becomes a turn of a loop.
#include "ir/passes/passes.h"
#include "ir/places.h"
#include "ir/walk.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

/// A longer chain of joins is taken as one piece.
constexpr unsigned maxJoinDepth = 16;

/// One item of a list, or a whole list or string.
struct Piece {
  Expr atom;
  bool isItem;
};

bool isJoin(const Expr& value) {
  return value.is(Op::Concat) || value.is(Op::Join) || value.is(Op::Append) || value.is(Op::Prepend) ||
         (value.is(Op::MakeList) && value.operands.size() <= 1);
}

template <class Visit>
void forEachEnding(Block& block, const Visit& visit) {
  for (Arm& arm : block.back().arms)
    forEachEnding(arm.body, visit);
  if (block.back().is(StmtKind::Return) || block.back().is(StmtKind::Repeat))
    visit(block);
}

/// The value that a block returns, taken apart.
class Ending {
public:
  Ending(const Function& function, const Block& block, const std::vector<unsigned>& reads)
      : function_(function), block_(block), reads_(reads) {
    for (std::size_t index = 0; index < block.size(); ++index) {
      const llvm::ArrayRef<Stmt> whole(block[index]);
      walkStmts(whole, [&](const Stmt& stmt) {
        if (stmt.hasVar())
          lastWrites_[static_cast<unsigned>(stmt.var)] = index;
      });
    }
    collect(block.back().value, 0);
    // A call can be handed the result so far only if every earlier piece exists by then.
    std::size_t readyAt = 0;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      const Expr& atom = pieces[piece].atom;
      const std::optional<std::size_t> index = atom.isAtom() ? lastWriteOf(atom) : block.size() - 1;
      if (!index)
        continue;
      const Expr* value = atom.isAtom() ? valueUsedOnlyAs(atom) : &atom;
      if (value && value->calls(function) && !pieces[piece].isItem && *index >= readyAt)
        ownCalls[*index] = piece;
      readyAt = std::max(readyAt, *index + 1);
    }
  }

  /// All are atoms, unless there is just one.
  std::vector<Piece> pieces;
  /// The statements that only joined pieces.
  llvm::SmallDenseSet<std::size_t> joins;
  /// For each statement that calls the function itself to get a piece: which one.
  llvm::SmallDenseMap<std::size_t, std::size_t> ownCalls;

private:
  std::optional<std::size_t> lastWriteOf(const Expr& atom) const {
    if (atom.isLiteral())
      return std::nullopt;
    const auto found = lastWrites_.find(static_cast<unsigned>(variableUnder(atom)));
    return found == lastWrites_.end() ? std::nullopt : std::optional(found->second);
  }

  const Expr* valueUsedOnlyAs(const Expr& atom) const {
    if (!atom.is(Op::Var) || reads_[atom.number] != 1 || function_[atom.var()].isAssigned)
      return nullptr;
    const std::optional<std::size_t> index = lastWriteOf(atom);
    return index ? &block_[*index].value : nullptr;
  }

  void collect(const Expr& value, unsigned depth) {
    if (const Expr* named = valueUsedOnlyAs(value); named && isJoin(*named) && depth < maxJoinDepth) {
      joins.insert(lastWrites_[value.number]);
      return collect(*named, depth + 1);
    }
    if (!isJoin(value)) {
      if (!value.is(Op::String) || !value.text.empty())
        pieces.push_back({value, false});
      return;
    }
    for (const Expr& operand : value.operands) {
      if (operand.type == value.type)
        collect(operand, depth);
      else
        pieces.push_back({operand, true});
    }
  }

  const Function& function_;
  const Block& block_;
  const std::vector<unsigned>& reads_;
  llvm::SmallDenseMap<unsigned, std::size_t> lastWrites_;
};

bool buildsAroundItself(Function& function, const std::vector<unsigned>& reads) {
  bool gains = false;
  bool losesTailCall = false;
  forEachEnding(function.body, [&](const Block& block) {
    gains |= llvm::any_of(Ending(function, block, reads).ownCalls, [](const auto& call) { return call.second > 0; });
    // With effects, a chain of tail calls that comes back through a function value must take no space either.
    const Stmt& last = block.back();
    losesTailCall |=
        function.effects != 0 && last.is(StmtKind::Return) && (last.value.is(Op::Call) || last.value.is(Op::CallValue));
  });
  return gains && !losesTailCall;
}

/// Rewrites one ending of the twin.
class Builder {
public:
  Builder(Function& twin, const Ending& ending, Position position)
      : twin_(twin), ending_(ending), position_(position), built_(twin.read(twin.parameters.back())) {}

  Block rebuild(Block old) {
    for (std::size_t index = 0; index < old.size(); ++index) {
      Stmt& stmt = old[index];
      if (const auto call = ending_.ownCalls.find(index); call != ending_.ownCalls.end()) {
        addPiecesBefore(call->second);
        ++added_;
        stmt.value.function = &twin_;
        stmt.value.operands.push_back(named(std::move(built_)));
        built_ = std::move(stmt.value);
      } else if (index + 1 < old.size() && !ending_.joins.contains(index)) {
        if (built_.is(Op::Call))
          built_ = named(std::move(built_));
        block_.push_back(std::move(stmt));
      }
    }
    addPiecesBefore(ending_.pieces.size());
    const StmtKind kind = built_.is(Op::Call) ? StmtKind::Repeat : StmtKind::Return;
    block_.push_back({.kind = kind, .value = std::move(built_), .position = position_});
    return std::move(block_);
  }

private:
  Expr named(Expr value) {
    if (value.isAtom())
      return value;
    const VarId var = twin_.addTemporary("part", value.type);
    block_.push_back({.kind = StmtKind::Let, .var = var, .value = std::move(value), .position = position_});
    return twin_.read(var);
  }

  void addPiecesBefore(std::size_t end) {
    for (; added_ < end; ++added_) {
      const Piece& piece = ending_.pieces[added_];
      const Op op = piece.isItem ? Op::Append : built_.type->is(TypeKind::String) ? Op::Concat : Op::Join;
      if (!built_.is(Op::Concat))
        built_ = {.op = op, .type = twin_.result, .operands = {named(built_)}};
      built_.operands.push_back(named(piece.atom));
    }
  }

  Function& twin_;
  const Ending& ending_;
  Position position_;
  Block block_;
  Expr built_;
  std::size_t added_ = 0;
};

/// The list parameter with which the function's result may end, as in inserting an item. Such a result is about as
/// long.
std::optional<VarId> findEditedList(Function& function, const std::vector<unsigned>& reads) {
  std::optional<VarId> edited;
  Places places(function);
  forEachEnding(function.body, [&](const Block& block) {
    const Ending ending(function, block, reads);
    const bool endsInList = !ending.pieces.empty() && !ending.pieces.back().isItem;
    const Reference last = endsInList ? places.resolve(ending.pieces.back().atom) : Reference();
    if (last && last.access != Access::Item && !last.place->parent &&
        llvm::is_contained(function.parameters, last.place->root))
      edited = last.place->root;
  });
  return function.result->is(TypeKind::List) ? edited : std::nullopt;
}

void splitOffTwin(Function& function, Program& program, const std::vector<unsigned>& reads) {
  Function& twin = program.addFunction(function);
  twin.suffix += "_onto";
  twin.comment = "As " + function.name + ", with its result added to `built`.";
  twin.parameters.push_back(twin.add({.name = "built", .type = twin.result}));
  forEachEnding(twin.body, [&](Block& block) {
    const Ending ending(function, block, reads);
    Builder builder(twin, ending, block.back().position);
    block = builder.rebuild(std::move(block));
  });

  const VarId empty = function.addTemporary("empty", function.result);
  std::vector<Expr> arguments = function.readParameters();
  arguments.push_back(function.read(empty));
  Expr nothing{.op = Op::Empty, .type = function.result};
  if (const std::optional<VarId> edited = findEditedList(function, reads))
    nothing = {.op = Op::RoomLike, .type = function.result, .operands = {function.read(*edited)}};
  function.body = {{.kind = StmtKind::Let, .var = empty, .value = nothing, .position = function.position},
                   {.kind = StmtKind::Return, .value = twin.call(std::move(arguments)), .position = function.position}};
}

} // namespace

void accumulateResults(Program& program) {
  for (std::size_t index = 0, count = program.functions.size(); index < count; ++index) {
    Function& function = *program.functions[index];
    if (!function.result->is(TypeKind::List) && !function.result->is(TypeKind::String))
      continue;
    if (const std::vector<unsigned> reads = countReads(function); buildsAroundItself(function, reads))
      splitOffTwin(function, program, reads);
  }
}

} // namespace sigilc::ir
