// Lambdas, bindings, matches and resource scopes.
#include "check/body/checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace sigilc::check {

llvm::ArrayRef<const Local*> BodyChecker::bindParameters(const syntax::Signature& signature, const Type* type) {
  llvm::SmallVector<const Local*, 6> parameters;
  for (auto [written, parameter] : llvm::zip(signature.parameters, type->parameters())) {
    parameters.push_back(bind(written.name, parameter));
  }
  return arena_.copy(parameters);
}

const Expr* BodyChecker::inferLambda(const syntax::LambdaExpr& written) {
  const Type* type = resolver_.signature(written.signature);
  const size_t depth = inScope_.size();
  auto* node = make<LambdaExpr>(written.range, type);
  node->parameters = bindParameters(written.signature, type);
  const llvm::SaveAndRestore effects(declaredEffects_, type->row);
  node->body = check(*written.body, type->result());
  leaveScope(depth);
  checkEffects(*node->body, type->row, written.signature.effects, "this lambda");
  return node;
}

const Expr* BodyChecker::inferAscription(const syntax::AscriptionExpr& written) {
  const Type* type = resolver_.type(*written.type);
  const Expr* value = check(*written.value, type);
  auto* node = make<AscribeExpr>(written.range, type, value);
  node->value = value;
  return node;
}

void BodyChecker::refuseNever(const Expr& value, Range following) {
  if (has(value, TypeKind::Never)) {
    context_.error(Code::UnreachableCode, following, "this is never reached").note(value.range, "this does not return");
  }
}

void BodyChecker::refuseOwned(const Expr& value, llvm::StringRef how) {
  if (has(value, TypeKind::Owned) && !scope_.module->isLibrary) {
    context_.error(Code::ResourceMisuse, value.range, "an `Owned` value cannot be " + how)
        .help("open it with `using name=…{…}`, which disposes of it at the end");
  }
}

const Expr* BodyChecker::inferBlock(const syntax::LetExpr& written, Expectation expected) {
  const size_t depth = inScope_.size();
  llvm::SmallVector<Binding, 8> bindings;
  EffectRow effects;
  for (const syntax::Binding& binding : written.bindings) {
    const Expr* value = infer(*binding.value);
    refuseNever(*value, &binding == &written.bindings.back() ? written.body->range : (&binding + 1)->range);
    const size_t errors = flaws();
    refuseOwned(*value, "bound with `l`");
    const Pattern* pattern = checkPattern(*binding.pattern, flaws() == errors ? value->type : basic(TypeKind::Error));
    if (pattern->kind > PatternKind::Binding && flaws() == errors) {
      destructurings_.push_back(pattern);
    }
    bindings.push_back({pattern, value});
    effects |= value->effects;
  }
  const Expr* result = infer(*written.body, expected);
  leaveScope(depth);
  auto* node = make<BlockExpr>(written.range, result->type, result);
  node->effects |= effects;
  node->bindings = arena_.copy(bindings);
  node->result = result;
  return node;
}

const Expr* BodyChecker::inferMatch(const syntax::MatchExpr& written, Expectation expected) {
  const Expr* subject = infer(*written.subject);
  Meeting meeting{expected, "arms"};
  llvm::SmallVector<Arm, 4> arms;
  EffectRow effects;
  bool patternsAreSound = true;
  for (const syntax::MatchArm& arm : written.arms) {
    const size_t depth = inScope_.size();
    const size_t errors = flaws();
    const Pattern* pattern = checkPattern(*arm.pattern, subject->type);
    const Expr* guard = arm.guard ? check(*arm.guard, basic(TypeKind::Bool)) : nullptr;
    patternsAreSound &= flaws() == errors;
    const Expr* body = meet(meeting, *arm.body);
    leaveScope(depth);
    arms.push_back({pattern, guard, body});
    effects |= body->effects | (guard ? guard->effects : EffectRow());
  }
  auto* node = make<MatchExpr>(written.range, meeting.joined ? meeting.joined : basic(TypeKind::Never), subject);
  node->effects |= effects;
  node->subject = subject;
  node->arms = arena_.copy(arms);
  if (patternsAreSound) {
    matches_.push_back(node);
  }
  return node;
}

const Expr* BodyChecker::inferUsing(const syntax::UsingExpr& written, Expectation expected) {
  const Expr* resource = infer(*written.resource);
  refuseNever(*resource, written.body->range);
  const Type* shape = solver_.shape(resource->type);
  if (!shape->is(TypeKind::Owned) && !shape->is(TypeKind::Error) && !shape->is(TypeKind::Never)) {
    context_.error(Code::ResourceMisuse, resource->range, "`using` needs an `Owned[T]`, not " + spell(resource->type))
        .help("bind an ordinary value with `l`");
  }
  const size_t depth = inScope_.size();
  const Local* local =
      bind(written.binding->name, shape->is(TypeKind::Owned) ? shape->element() : basic(TypeKind::Error));
  resources_.insert(local);
  const Expr* body = infer(*written.body, expected);
  leaveScope(depth);
  auto* node = make<UsingExpr>(written.range, body->type, {resource, body});
  node->local = local;
  node->resource = resource;
  node->body = body;
  node->disposalEffect = chooseDisposalEffect(local->type);
  node->effects |= node->disposalEffect;
  return node;
}

} // namespace sigilc::check
