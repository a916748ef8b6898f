// `{a:old.a,b:new}` and `Node(low,key,changed)` rebuild a value around fields that stay as they were. As an update of
// the older value they copy nothing and allocate nothing when that value is held once ("Perceus: Garbage Free
// Reference Counting with Reuse", Reinking et al., 2021), and no more than before when it is shared.
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

class Reuser {
public:
  explicit Reuser(Function& function) : function_(function) {}

  void run() {
    walkStmts(function_.body, [&](Stmt& stmt) {
      if (stmt.is(StmtKind::Let) && stmt.value.is(Op::Field) && !function_[stmt.var].isAssigned)
        fields_[static_cast<unsigned>(stmt.var)] = stmt.value;
      // A native module's variant may hold more than its fields, as a JSON number does.
      if (stmt.value.is(Op::Construct) && stmt.value.type->isCounted && stmt.value.type->nativeModule.empty())
        reuse(stmt.value);
    });
  }

private:
  /// The value of which the operand is the very field that it is about to become.
  const Expr* sourceOf(const Expr& construct, std::size_t index) const {
    const Expr* field = &construct.operands[index];
    if (const auto named = field->is(Op::Var) ? fields_.find(field->number) : fields_.end(); named != fields_.end())
      field = &named->second;
    const bool staysPut = field->is(Op::Field) && field->operands[0].type == construct.type &&
                          field->variant == construct.variant && static_cast<std::size_t>(field->number) == index;
    return staysPut ? field->operands.data() : nullptr;
  }

  void reuse(Expr& construct) const {
    const std::size_t count = construct.operands.size();
    const Expr* base = nullptr;
    for (std::size_t index = 0; index < count && !base; ++index)
      base = sourceOf(construct, index);
    if (!base)
      return;
    Expr update{.op = Op::Update, .type = construct.type, .operands = {*base}, .variant = construct.variant};
    std::size_t unchanged = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const Expr* source = sourceOf(construct, index);
      const bool stays = source && isSameAtom(*source, *base);
      update.operands.push_back(stays ? Expr{.op = Op::Unchanged, .type = construct.operands[index].type}
                                      : construct.operands[index]);
      unchanged += stays ? 1 : 0;
    }
    if (unchanged == count)
      construct = std::move(update.operands[0]);
    else if (construct.type->isBoxed() || 2 * unchanged >= count)
      construct = std::move(update);
  }

  Function& function_;
  llvm::DenseMap<unsigned, Expr> fields_;
};

} // namespace

void reuseAggregates(Function& function) { Reuser(function).run(); }

} // namespace sigilc::ir
