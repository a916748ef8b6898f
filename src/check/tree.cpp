#include "check/program.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace sigilc::check {

using llvm::cast;

void forEachChild(const Expr& expr, llvm::function_ref<void(const Expr&)> visit) {
  const auto each = [&](Exprs children) {
    for (const Expr* child : children) {
      if (child) {
        visit(*child);
      }
    }
  };
  switch (expr.kind) {
  case ExprKind::Literal:
  case ExprKind::Local:
  case ExprKind::Function:
  case ExprKind::Constant:
  case ExprKind::Extern:
  case ExprKind::Fault: return;
  case ExprKind::Call: visit(*cast<CallExpr>(expr).callee); return each(cast<CallExpr>(expr).arguments);
  case ExprKind::Construct: return each(cast<ConstructExpr>(expr).arguments);
  case ExprKind::Lambda: return visit(*cast<LambdaExpr>(expr).body);
  case ExprKind::List: return each(cast<ListExpr>(expr).items);
  case ExprKind::Tuple: return each(cast<TupleExpr>(expr).members);
  case ExprKind::Record: return each(cast<RecordExpr>(expr).fields);
  case ExprKind::Field: return visit(*cast<FieldExpr>(expr).record);
  case ExprKind::Index: return each({cast<IndexExpr>(expr).list, cast<IndexExpr>(expr).index});
  case ExprKind::Unary: return visit(*cast<UnaryExpr>(expr).operand);
  case ExprKind::Binary: return each({cast<BinaryExpr>(expr).left, cast<BinaryExpr>(expr).right});
  case ExprKind::Ascribe: return visit(*cast<AscribeExpr>(expr).value);
  case ExprKind::Using: return each({cast<UsingExpr>(expr).resource, cast<UsingExpr>(expr).body});
  case ExprKind::State: return visit(*cast<StateExpr>(expr).handle);
  case ExprKind::Map:
    for (auto [key, value] : llvm::zip(cast<MapExpr>(expr).keys, cast<MapExpr>(expr).values)) {
      each({key, value});
    }
    return;
  case ExprKind::Block:
    for (const Binding& binding : cast<BlockExpr>(expr).bindings) {
      visit(*binding.value);
    }
    return visit(*cast<BlockExpr>(expr).result);
  case ExprKind::Match:
    visit(*cast<MatchExpr>(expr).subject);
    for (const Arm& arm : cast<MatchExpr>(expr).arms) {
      each({arm.guard, arm.body});
    }
    return;
  case ExprKind::ListOperation: {
    const auto& operation = cast<ListOperationExpr>(expr);
    return each({operation.list, operation.function, operation.initial});
  }
  case ExprKind::Region: {
    const auto& region = cast<RegionExpr>(expr);
    each({region.width, region.jitterMs, region.stopOn, region.windowMs});
    for (const Spawn& spawn : region.spawns) {
      each({spawn.list, spawn.work});
    }
    return;
  }
  }
}

void forEachExprWhile(const Expr& root, llvm::function_ref<bool(const Expr&)> visit) {
  llvm::SmallVector<const Expr*, 32> pending{&root};
  while (!pending.empty()) {
    const Expr* expr = pending.pop_back_val();
    if (visit(*expr)) {
      const size_t firstChild = pending.size();
      forEachChild(*expr, [&](const Expr& child) { pending.push_back(&child); });
      std::reverse(pending.begin() + firstChild, pending.end());
    }
  }
}

void forEachExpr(const Expr& root, llvm::function_ref<void(const Expr&)> visit) {
  forEachExprWhile(root, [&](const Expr& expr) {
    visit(expr);
    return true;
  });
}

void forEachBody(const Module& module, llvm::function_ref<void(const Expr&, const Type*, const Function*)> visit) {
  for (const Constant* constant : module.constants) {
    visit(*constant->value, constant->type, nullptr);
  }
  for (const Function* function : module.functions) {
    visit(*function->body, function->type->result(), function);
  }
  for (const Test* test : module.tests) {
    for (const Binding& entry : test->world) {
      visit(*entry.value, entry.pattern->type, nullptr);
    }
    visit(*test->body, test->body->type, nullptr);
  }
}

void forEachBoundLocal(const Pattern& pattern, llvm::function_ref<void(const Local&)> visit) {
  if (pattern.local) {
    visit(*pattern.local);
  }
  for (const Pattern* part : pattern.parts) {
    forEachBoundLocal(*part, visit);
  }
  if (pattern.rest) {
    forEachBoundLocal(*pattern.rest, visit);
  }
}

const Expr& withoutAscriptions(const Expr& expr) {
  const auto* ascribed = llvm::dyn_cast<AscribeExpr>(&expr);
  return ascribed ? withoutAscriptions(*ascribed->value) : expr;
}

bool isPath(const Expr& expr) {
  if (const auto* field = llvm::dyn_cast<FieldExpr>(&expr)) {
    return isPath(*field->record);
  }
  const auto* unary = llvm::dyn_cast<UnaryExpr>(&expr);
  return unary ? unary->op == UnaryOperator::Length && isPath(*unary->operand) : llvm::isa<LocalExpr>(expr);
}

std::optional<int64_t> integerLiteral(const Expr& expr) {
  const Expr& bare = withoutAscriptions(expr);
  if (const auto* unary = llvm::dyn_cast<UnaryExpr>(&bare); unary && unary->op == UnaryOperator::Negate) {
    const std::optional<int64_t> operand = integerLiteral(*unary->operand);
    return operand && *operand != INT64_MIN ? std::optional(-*operand) : std::nullopt;
  }
  const auto* literal = llvm::dyn_cast<LiteralExpr>(&bare);
  return literal && literal->type->is(TypeKind::Int) ? std::optional(literal->value.integer) : std::nullopt;
}

const Function* calledFunction(const Expr& expr) {
  const auto* call = llvm::dyn_cast<CallExpr>(&expr);
  const auto* callee = call ? llvm::dyn_cast<FunctionExpr>(&withoutAscriptions(*call->callee)) : nullptr;
  return callee ? callee->function : nullptr;
}

} // namespace sigilc::check
