// C++ does not promise tail calls. A function that calls itself last becomes a loop. Functions that call one another
// last become the arms of one such function. They share its parameters, the last of which is a sum that says which call
// to make and holds any arguments that found no room.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

/// Renumbers a body's variables for its move into another function.
void renumber(Block& body, const std::vector<VarId>& numbers) {
  walkStmts(body, [&](Stmt& stmt) {
    if (stmt.hasVar())
      stmt.var = numbers[static_cast<unsigned>(stmt.var)];
  });
  walkExprs(body, [&](Expr& expr) {
    if (expr.is(Op::Var))
      expr.number = static_cast<unsigned>(numbers[expr.number]);
  });
}

/// Every jump within the loop sets them all.
constexpr std::size_t maxSharedParameters = 12;

/// For each parameter of a function in a group, the index of the loop's parameter that takes its place, if any.
using Slots = std::vector<std::optional<std::size_t>>;

class GroupMerger {
public:
  GroupMerger(Program& program, std::vector<Function*> members)
      : members_(std::move(members)), calls_(program.types.create(TypeKind::Sum)), loop_(program.addFunction()),
        boolType_(program.types.get(TypeKind::Bool)) {}

  void merge() {
    declareLoop();
    Stmt dispatch{.kind = StmtKind::Branch};
    for (Function* member : members_)
      dispatch.arms.push_back(absorb(*member));
    dispatch.arms.back().test.reset();
    loop_.body.push_back(std::move(dispatch));
  }

private:
  void declareLoop() {
    const Function& first = *members_.front();
    loop_.module = first.module;
    loop_.name = first.name;
    loop_.typeArguments = first.typeArguments;
    loop_.suffix = first.suffix + "_group";
    loop_.position = first.position;
    loop_.comment = "The functions that " + first.name + " trades tail calls with, as one loop.";
    loop_.isLibrary = first.isLibrary;
    loop_.result = first.result;
    calls_.name = "Call_" + first.name + "_group";
    calls_.isCallFrame = true;
    for (const Function* member : members_) {
      variantOf_[member] = calls_.variants.size();
      Variant& variant = calls_.variants.emplace_back();
      variant.name = "Call_" + member->name;
      slots_.push_back(claimSlots(*member));
      for (const auto [parameter, slot] : llvm::zip(member->parameters, slots_.back()))
        if (!slot)
          variant.fields.push_back({positionalName(variant.fields.size()), (*member)[parameter].type});
      loop_.effects |= member->effects;
    }
    loop_.parameters.push_back(loop_.add({.name = "call", .type = &calls_}));
  }

  /// Takes slots of the same name first, then any of the same type, then new ones.
  Slots claimSlots(const Function& member) {
    Slots slots(member.parameters.size());
    for (const bool needsSameName : {true, false})
      for (auto [parameter, slot] : llvm::zip(member.parameters, slots)) {
        const Variable& wanted = member[parameter];
        for (std::size_t index = 0; index < loop_.parameters.size() && !slot; ++index) {
          Variable& offered = loop_[loop_.parameters[index]];
          if (offered.type == wanted.type && (!needsSameName || offered.name == wanted.name) &&
              !llvm::is_contained(slots, index)) {
            slot = index;
            offered.name = needsSameName ? offered.name : "shared";
          }
        }
        if (!slot && !needsSameName && loop_.parameters.size() < maxSharedParameters) {
          slot = loop_.parameters.size();
          loop_.parameters.push_back(loop_.add({.name = wanted.name, .type = wanted.type}));
        }
      }
    return slots;
  }

  /// Moves the member's body into an arm, and leaves it a call of the loop.
  Arm absorb(Function& member) {
    const Expr call = loop_.read(loop_.parameters.back());
    const unsigned variant = variantOf_[&member];
    std::vector<VarId> numbers;
    numbers.reserve(member.variables.size());
    for (const Variable& variable : member.variables)
      numbers.push_back(loop_.add(variable));
    Arm arm;
    arm.test = Expr{.op = Op::IsVariant, .type = boolType_, .operands = {call}, .variant = variant};
    std::size_t packed = 0;
    for (const auto [parameter, slot] : llvm::zip(member.parameters, slots_[variant])) {
      VarId& var = numbers[static_cast<unsigned>(parameter)];
      const Expr value = slot ? loop_.read(loop_.parameters[*slot]) : fieldOf(call, variant, packed++);
      if (slot && loop_[value.var()].name == member[parameter].name)
        var = value.var();
      else
        arm.body.push_back({.kind = StmtKind::Let, .var = var, .value = value, .position = member.position});
    }
    renumber(member.body, numbers);
    llvm::move(member.body, std::back_inserter(arm.body));
    redirectTailCalls(arm.body, slots_[variant]);
    member.body.clear();
    enterLoop(member, member.body, member.call(member.readParameters()), member.position, nullptr);
    return arm;
  }

  /// Within the loop, `held` has the slots of the arm that makes the call.
  void enterLoop(Function& caller, Block& block, const Expr& call, Position position, const Slots* held) {
    const auto define = [&](const char* name, Expr value) {
      const VarId var = caller.addTemporary(name, value.type);
      block.push_back({.kind = StmtKind::Let, .var = var, .value = std::move(value), .position = position});
      return caller.read(var);
    };
    Expr entry = loop_.call(std::vector<Expr>(loop_.parameters.size() - 1));
    Expr packed{.op = Op::Construct, .type = &calls_, .variant = variantOf_[call.function]};
    for (const auto [operand, slot] : llvm::zip(call.operands, slots_[packed.variant]))
      (slot ? entry.operands[*slot] : packed.operands.emplace_back()) = operand;
    for (std::size_t index = 0; index < entry.operands.size(); ++index) {
      const Expr slot = loop_.read(loop_.parameters[index]);
      // A slot that the callee leaves alone must not go on holding a value.
      const bool mayStay = held && (slot.type->isScalar() || !llvm::is_contained(*held, index));
      if (!entry.operands[index].type)
        entry.operands[index] = mayStay ? slot : define("unused", {.op = Op::Empty, .type = slot.type});
    }
    entry.operands.push_back(define("next", std::move(packed)));
    block.push_back({.kind = StmtKind::Return, .value = std::move(entry), .position = position});
  }

  void redirectTailCalls(Block& block, const Slots& held) {
    for (Arm& arm : block.back().arms)
      redirectTailCalls(arm.body, held);
    if (!isTailCall(block.back()) || !variantOf_.count(block.back().value.function))
      return;
    const Stmt last = std::move(block.back());
    block.pop_back();
    enterLoop(loop_, block, last.value, last.position, &held);
  }

  std::vector<Function*> members_;
  std::vector<Slots> slots_;
  Type& calls_;
  Function& loop_;
  const Type* boolType_;
  llvm::DenseMap<const Function*, unsigned> variantOf_;
};

} // namespace

void loopTailCalls(Program& program) {
  for (std::vector<Function*>& members : findCallCycles(program, isTailCall))
    if (members.size() > 1)
      GroupMerger(program, std::move(members)).merge();
  for (auto& function : program.functions)
    walkStmts(function->body, [&](Stmt& stmt) {
      if (isTailCall(stmt) && stmt.value.function == function.get())
        stmt.kind = StmtKind::Repeat;
    });
}

} // namespace sigilc::ir
