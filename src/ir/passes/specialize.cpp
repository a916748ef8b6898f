// A function value whose code is known needs no closure and no indirect call. Knowledge flows out of a small function
// that makes such a value by inlining that function, and into a function that takes one by copying it. So combinators
// such as a parser's `bind` and `orElse` turn into plain functions that call one another.
#include "ir/inline.h"
#include "ir/passes/passes.h"
#include "ir/shapes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

// All of these bound the C++ compile time. Recursion that wraps its callback could ask for copies without end.
constexpr unsigned maxCopyDepth = 12;
constexpr unsigned maxCopiedStatements = 120;
constexpr unsigned maxParameters = 16;
constexpr unsigned maxMakerStatements = 24;
constexpr unsigned maxForwarderStatements = 3;
constexpr unsigned maxInlinedCalls = 48;
constexpr std::size_t spareStatements = 3000;

/// Whether `function` is small, calls or hands on the parameter, and keeps it the same when it recurses.
bool gainsFromKnowing(const Function& function, std::size_t index) {
  if (!isWithin(function.body, maxCopiedStatements))
    return false;
  const VarId parameter = function.parameters[index];
  const auto isParameter = [&](const Expr& expr) { return expr.isVar(parameter); };
  bool isUsed = false;
  bool isFixed = true;
  walkStmts(function.body, [&](const Stmt& stmt) {
    const Expr& value = stmt.value;
    if (value.calls(function))
      isFixed &= isParameter(value.operands[index]);
    else if (value.is(Op::Call) || value.is(Op::CallValue) || value.is(Op::Closure) || value.is(Op::Field))
      isUsed |= containsExpr(value, isParameter);
  });
  return isUsed && isFixed;
}

/// How a copy came to be.
struct Origin {
  const Function* source = nullptr; ///< Not itself a copy.
  const Function* requester = nullptr;
  unsigned depth = 0; ///< Of the copies within copies among its callbacks.
};

class Specializer {
public:
  explicit Specializer(Program& program) : program_(program) {
    for (const auto& function : program.functions)
      budget_ += countStatements(function->body);
  }

  void run() {
    // Copies join the list as it is walked, so the budget goes to the shallow ones first.
    for (std::size_t next = 0; next < program_.functions.size(); ++next) {
      function_ = program_.functions[next].get();
      known_.shrink_and_clear();
      inlinedCalls_ = 0;
      rewrite(function_->body);
      if (!known_.empty())
        removeDeadValues(*function_);
    }
  }

private:
  /// Works in place, so that the function may be copied meanwhile.
  void rewrite(Block& block) {
    for (auto stmt = block.begin(); stmt != block.end();) {
      forEachOwnBlock(*stmt, [&](Block& inner) { rewrite(inner); });
      Expr& value = stmt->value;
      walkExpr(value, [&](Expr& expr) { readLeafDirectly(expr); });
      if (const Expr* closure = value.is(Op::CallValue) ? shapeOf(value.operands[0]) : nullptr) {
        value.operands.erase(value.operands.begin());
        llvm::append_range(value.operands, closure->operands);
        value.op = Op::Call;
        value.function = closure->function;
      }
      if (shouldInline(*stmt)) {
        ++inlinedCalls_;
        stmt = inlineCall(*function_, block, stmt);
        continue;
      }
      for (bool changed = value.is(Op::Call) || value.is(Op::Closure); changed;)
        changed = specialize(value);
      if (stmt->is(StmtKind::Let) && !(*function_)[stmt->var].isAssigned)
        learn(stmt->var, value);
      ++stmt;
    }
  }

  bool shouldInline(const Stmt& stmt) {
    const Expr& call = stmt.value;
    if (!call.is(Op::Call) || inlinedCalls_ == maxInlinedCalls)
      return false;
    const bool isMaker = holdsFunction(*call.type);
    const bool takesShape = llvm::any_of(call.operands, [&](const Expr& operand) { return shapeOf(operand); });
    return (isMaker || takesShape) &&
           mayInline(*function_, stmt, isMaker ? maxMakerStatements : maxForwarderStatements) &&
           runsStraight(*call.function) && (isMaker || call.function->body.back().value.is(Op::CallValue)) &&
           spend(*call.function);
  }

  bool spend(const Function& duplicated) {
    const std::size_t cost = countStatements(duplicated.body);
    const bool isAffordable = cost <= budget_;
    budget_ -= isAffordable ? cost : 0;
    return isAffordable;
  }

  /// The part of a known shape that the atom names, if any.
  const Expr* partNamedBy(const Expr& atom) const {
    if (const Expr* whole = atom.is(Op::Field) ? shapeOf(atom.operands[0]) : nullptr)
      return &whole->operands[atom.number];
    const auto found = atom.is(Op::Var) ? known_.find(atom.number) : known_.end();
    return found == known_.end() ? nullptr : &found->second;
  }

  const Expr* shapeOf(const Expr& atom) const {
    const Expr* part = partNamedBy(atom);
    return part && isShape(*part) ? part : nullptr;
  }

  /// So that the record around it, and its closures, may never be built.
  void readLeafDirectly(Expr& expr) const {
    if (const Expr* part = partNamedBy(expr); part && !isShape(*part))
      expr = *part;
  }

  void learn(VarId var, const Expr& value) {
    const Expr* source = value.is(Op::Closure) ? &value : shapeOf(value);
    if (!source && !(value.is(Op::Construct) && holdsFunction(*value.type)))
      return;
    Expr shape = source ? *source : value;
    if (!source)
      for (Expr& field : shape.operands)
        if (const Expr* inner = field.type->is(TypeKind::Function) ? shapeOf(field) : nullptr)
          field = *inner;
    if (source || llvm::any_of(shape.operands, isShape))
      known_[static_cast<unsigned>(var)] = std::move(shape);
  }

  /// Points a call or closure at a copy that takes the leaves of one operand's shape in place of that operand.
  bool specialize(Expr& call) {
    for (std::size_t index = 0; index < call.operands.size(); ++index)
      if (const Expr* shape = shapeOf(call.operands[index]))
        if (Function* copy = copyFor(call, index, *shape)) {
          call.operands.erase(call.operands.begin() + static_cast<std::ptrdiff_t>(index));
          collectLeaves(*shape, call.operands);
          call.function = copy;
          return true;
        }
    return false;
  }

  /// Whether the function at hand stems from a copy of `source` for a simpler callback.
  bool wrapsInRecursion(const Function* source, unsigned depth) const {
    for (Origin origin = origins_.lookup(function_); origin.source; origin = origins_.lookup(origin.requester))
      if (origin.source == source && origin.depth < depth)
        return true;
    return false;
  }

  Function* copyFor(const Expr& call, std::size_t operand, const Expr& shape) {
    const Function& original = *call.function;
    const std::size_t index = original.parameters.size() - call.operands.size() + operand;
    llvm::FoldingSetNodeID key;
    key.AddPointer(&original);
    key.AddInteger(index);
    describeShape(shape, key);
    const auto [entry, isNew] = copies_.try_emplace(key, nullptr);
    if (!isNew)
      return entry->second;
    std::vector<Expr> leaves;
    collectLeaves(shape, leaves);
    Origin origin = origins_.lookup(&original);
    origin = {origin.source ? origin.source : &original, function_, origin.depth};
    walkExpr(shape, [&](const Expr& part) {
      origin.depth = std::max(origin.depth, origins_.lookup(part.function).depth + 1);
    });
    const bool takesTooMany = leaves.size() > 1 && original.parameters.size() + leaves.size() > maxParameters;
    if (origin.depth > maxCopyDepth || (call.is(Op::Call) && wrapsInRecursion(origin.source, origin.depth)) ||
        takesTooMany || !gainsFromKnowing(original, index) || !spend(original))
      return nullptr;

    Function& copy = program_.addFunction(original);
    origins_[&copy] = origin;
    const Function& code = firstCodeIn(shape);
    copy.suffix += "_" + code.name + (origins_.count(&code) != 0 ? "" : code.suffix);
    bindToShape(copy, index, shape);
    return entry->second = &copy;
  }

  Program& program_;
  std::size_t budget_ = spareStatements;
  std::map<llvm::FoldingSetNodeID, Function*> copies_;
  llvm::DenseMap<const Function*, Origin> origins_;
  Function* function_ = nullptr;
  llvm::DenseMap<unsigned, Expr> known_;
  unsigned inlinedCalls_ = 0;
};

} // namespace

void specializeCallbacks(Program& program) { Specializer(program).run(); }

} // namespace sigilc::ir
