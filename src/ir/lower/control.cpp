// Bindings, matches and tail positions. A match tests its arms in source order, as its reader would.
#include "ir/lower/body.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sigilc::ir {
namespace {

using check::PatternKind;
using llvm::dyn_cast;

bool isLogical(const check::BinaryExpr& binary) {
  return binary.op == check::BinaryOperator::And || binary.op == check::BinaryOperator::Or;
}

/// Whether the last thing that evaluating it does may be a call.
bool mayEndInCall(const check::Expr& source) {
  const check::Expr& expr = check::withoutAscriptions(source);
  if (const auto* binary = dyn_cast<check::BinaryExpr>(&expr))
    return isLogical(*binary) && mayEndInCall(*binary->right);
  return llvm::isa<check::CallExpr, check::MatchExpr, check::BlockExpr>(expr);
}

bool onlyTakesApart(const check::MatchExpr& match) { return match.arms.size() == 1 && !match.arms[0].guard; }

/// The part of `place` that the pattern's part `index` matches.
Expr partOf(const check::Pattern& pattern, const Expr& place, std::size_t index) {
  if (place.is(Op::Construct))
    return place.operands[index];
  if (pattern.kind != PatternKind::List)
    return fieldOf(place, pattern.variant ? pattern.variant->index : 0, index);
  return {.op = Op::Element,
          .type = place.type->element(),
          .operands = {place},
          .number = static_cast<std::int64_t>(index)};
}

} // namespace

void BodyLowering::deliver(const check::Expr& expr, Destination destination) {
  const llvm::SaveAndRestore<Range> here(range_, expr.range.valid() ? expr.range : range_);
  if (const auto* ascription = dyn_cast<check::AscribeExpr>(&expr))
    return deliver(*ascription->value, destination);
  if (const auto* block = dyn_cast<check::BlockExpr>(&expr)) {
    addBindings(block->bindings);
    return deliver(*block->result, destination);
  }
  if (const auto* match = dyn_cast<check::MatchExpr>(&expr))
    return deliverMatch(*match, destination);
  if (llvm::isa<check::BinaryExpr>(expr) && destination.kind == StmtKind::Return && mayEndInCall(expr))
    return returnLogical(llvm::cast<check::BinaryExpr>(expr));
  send(compute(expr), destination);
}

void BodyLowering::returnLogical(const check::BinaryExpr& binary) {
  const bool isAnd = binary.op == check::BinaryOperator::And;
  const Type* boolType = basic(TypeKind::Bool);
  const Expr left = atom(*binary.left);
  Stmt branch{.kind = StmtKind::Branch, .arms = std::vector<Arm>(2)};
  branch.arms[0].test = isAnd ? Expr{.op = Op::Not, .type = boolType, .operands = {left}} : left;
  branch.arms[0].body = nested([&] { add(StmtKind::Return, literal({isAnd ? 0 : 1, 0, {}}, boolType)); });
  branch.arms[1].body = nested([&] { deliver(*binary.right, {StmtKind::Return}); });
  add(std::move(branch));
}

Expr BodyLowering::computeMatch(const check::MatchExpr& match) {
  if (onlyTakesApart(match)) {
    bindPattern(*match.arms[0].pattern, subjectOf(match));
    return compute(*match.arms[0].body);
  }
  const Type* type = typeOf(match);
  if (type->is(TypeKind::Unit) || type->is(TypeKind::Never)) {
    deliverMatch(match, {StmtKind::Do});
    return {.op = Op::Unit, .type = type};
  }
  const VarId var = function_.addTemporary("matched", type);
  function_[var].isAssigned = true;
  deliverMatch(match, {StmtKind::Assign, var}, true);
  return function_.read(var);
}

void BodyLowering::addBindings(llvm::ArrayRef<check::Binding> bindings) {
  for (const check::Binding& binding : bindings) {
    const llvm::SaveAndRestore<Range> here(range_, binding.value->range.valid() ? binding.value->range : range_);
    if (binding.pattern->kind == PatternKind::Wildcard)
      deliver(*binding.value, {StmtKind::Do});
    else if (binding.pattern->kind == PatternKind::Binding)
      name(*binding.pattern->local, compute(*binding.value));
    else
      bindPattern(*binding.pattern, atom(*binding.value));
  }
}

/// An atom; or, for a tuple that is only written to be taken apart, a Construct that is never built.
Expr BodyLowering::subjectOf(const check::MatchExpr& match) {
  Expr subject = compute(*match.subject);
  const bool isOnlyTakenApart =
      llvm::none_of(match.arms, [](const check::Arm& arm) { return arm.pattern->kind == PatternKind::Binding; });
  if (subject.is(Op::Construct) && subject.type->is(TypeKind::Tuple) && isOnlyTakenApart)
    return subject;
  return bind(std::move(subject));
}

void BodyLowering::deliverMatch(const check::MatchExpr& match, Destination destination, bool declares) {
  const Expr subject = subjectOf(match);
  if (subject.type->is(TypeKind::Never))
    return;
  if (onlyTakesApart(match)) {
    bindPattern(*match.arms[0].pattern, subject);
    return deliver(*match.arms[0].body, destination);
  }
  if (declares)
    add({.kind = StmtKind::Declare, .var = destination.var});
  Stmt branch{.kind = StmtKind::Branch};
  for (const check::Arm& source : match.arms) {
    const llvm::SaveAndRestore<Range> here(range_, source.pattern->range.valid() ? source.pattern->range : range_);
    Arm arm;
    std::vector<Expr> tests;
    // The match is exhaustive, so whatever gets as far as the last arm fits it.
    if (&source != &match.arms.back())
      collectTests(*source.pattern, subject, tests);
    if (tests.size() == 1)
      arm.test = std::move(tests[0]);
    else if (!tests.empty())
      arm.test = Expr{.op = Op::And, .type = basic(TypeKind::Bool), .operands = std::move(tests)};
    if (source.guard)
      arm.setup = nested([&] {
        bindPattern(*source.pattern, subject);
        Expr guard = atom(*source.guard);
        const bool isCutShort = !block_->empty() && block_->back().is(StmtKind::Unreachable);
        arm.guard = isCutShort ? literal({}, basic(TypeKind::Bool)) : std::move(guard);
      });
    arm.body = nested([&] {
      if (!source.guard)
        bindPattern(*source.pattern, subject);
      deliver(*source.body, destination);
    });
    branch.arms.push_back(std::move(arm));
    if (!branch.arms.back().test && !source.guard)
      break;
  }
  if (branch.arms.back().guard)
    branch.arms.emplace_back().body.push_back({.kind = StmtKind::Unreachable});
  add(std::move(branch));
}

void BodyLowering::collectTests(const check::Pattern& pattern, const Expr& place, std::vector<Expr>& tests) {
  const auto test = [&](Op op, std::vector<Expr> operands) -> Expr& {
    return tests.emplace_back(Expr{.op = op, .type = basic(TypeKind::Bool), .operands = std::move(operands)});
  };
  if (place.type->is(TypeKind::Never))
    return;
  if (pattern.kind == PatternKind::Literal && place.type->is(TypeKind::Bool)) {
    if (pattern.literal.integer != 0)
      tests.push_back(place);
    else
      test(Op::Not, {place});
  } else if (pattern.kind == PatternKind::Literal && !place.type->is(TypeKind::Unit)) {
    test(Op::Equal, {place, literal(pattern.literal, place.type)});
  } else if (pattern.kind == PatternKind::Constructor && place.type->variants.size() > 1) {
    test(Op::IsVariant, {place}).variant = pattern.variant->index;
  } else if (pattern.kind == PatternKind::List && !(pattern.rest && pattern.parts.empty())) {
    const Expr length{.op = Op::Length, .type = basic(TypeKind::Int), .operands = {place}};
    test(pattern.rest ? Op::GreaterOrEqual : Op::Equal, {length, integer(static_cast<int>(pattern.parts.size()))});
  }
  for (std::size_t index = 0; index < pattern.parts.size(); ++index)
    collectTests(*pattern.parts[index], partOf(pattern, place, index), tests);
}

void BodyLowering::bindPattern(const check::Pattern& pattern, const Expr& place) {
  if (pattern.kind == PatternKind::Binding)
    return name(*pattern.local, place);
  if (place.type->is(TypeKind::Never))
    return;
  for (std::size_t index = 0; index < pattern.parts.size(); ++index)
    bindPattern(*pattern.parts[index], partOf(pattern, place, index));
  if (pattern.rest) {
    const auto skipped = static_cast<std::int64_t>(pattern.parts.size());
    bindPattern(*pattern.rest, {.op = Op::Rest, .type = place.type, .operands = {place}, .number = skipped});
  }
}

} // namespace sigilc::ir
