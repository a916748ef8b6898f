#include "check/instantiation.h"

#include <bit>

namespace sigilc::check {

Instantiation::Instantiation(const Generics& generics, Solver& solver, TypeStore& types)
    : solver_(solver), types_(types), bounds_(generics.types.size()), rows_(generics.effects.size()) {}

void Instantiation::prefer(const Type* pattern, const Type* wanted) { constrain(pattern, wanted, Variance::Unused); }

void Instantiation::addBound(Bounds& bounds, const Type* type, Variance variance) {
  // When bounds disagree the first one stays, and checking the later argument reports it.
  const auto merged = [](const Type* old, const Type* combined) { return combined ? combined : old; };
  switch (variance) {
  case Variance::Unused: bounds.preferred = merged(type, bounds.preferred); break;
  case Variance::Covariant:
    bounds.lower = bounds.lower ? merged(bounds.lower, solver_.join(bounds.lower, type)) : type;
    break;
  case Variance::Contravariant:
    bounds.upper = bounds.upper ? merged(bounds.upper, solver_.meet(bounds.upper, type)) : type;
    break;
  case Variance::Invariant: bounds.exact = merged(type, bounds.exact); break;
  }
}

void Instantiation::constrain(const Type* pattern, const Type* actual, Variance variance) {
  if (!pattern->has(Type::HasGeneric)) {
    return;
  }
  actual = solver_.head(actual);
  if (pattern->is(TypeKind::Parameter)) {
    return addBound(bounds_[pattern->index], actual, variance);
  }
  if (actual->is(TypeKind::Error)) {
    for (const Type* part : pattern->parts) {
      constrain(part, actual, variance);
    }
    return;
  }
  if (!shareName(pattern, actual)) {
    if (pattern->is(TypeKind::Named) && !pattern->decl->isRecursiveRecord) {
      return constrain(types_.unfold(pattern), actual, variance);
    }
    if (!solver_.align(pattern, actual) || actual->is(TypeKind::Variable)) {
      return;
    }
  }
  for (size_t part = 0; part < pattern->parts.size(); ++part) {
    constrain(pattern->parts[part], actual->parts[part], compose(variance, varianceOf(pattern, part)));
  }
  if (pattern->row.variables != 0 && (variance == Variance::Covariant || variance == Variance::Invariant)) {
    rows_[std::countr_zero(pattern->row.variables)] |= actual->row - EffectRow{pattern->row.effects, 0};
  }
}

const Type* Instantiation::hint(const Type* pattern) {
  solution_.clear();
  for (const Bounds& bounds : bounds_) {
    const Type* known = bounds.exact ? bounds.exact : bounds.preferred ? bounds.preferred : bounds.upper;
    solution_.push_back(known ? known : types_.basic(TypeKind::Error));
  }
  return types_.substitute(pattern, {solution_, rows_});
}

const Type* Instantiation::choose(const Bounds& bounds) {
  if (bounds.exact) {
    return bounds.exact;
  }
  // Only the refined type lets the prover see that every value passed in meets the refinement.
  if (bounds.upper && types_.isRefined(solver_.resolve(bounds.upper))) {
    return bounds.upper;
  }
  const Type* preferred = bounds.preferred;
  if (preferred && !preferred->has(Type::HasError) && (!bounds.lower || solver_.fits(bounds.lower, preferred)) &&
      (!bounds.upper || solver_.fits(preferred, bounds.upper))) {
    return preferred;
  }
  return bounds.lower ? bounds.lower : bounds.upper ? bounds.upper : solver_.fresh();
}

GenericArguments Instantiation::solve() {
  solution_.clear();
  for (const Bounds& bounds : bounds_) {
    solution_.push_back(solver_.resolve(choose(bounds)));
  }
  return {solution_, rows_};
}

} // namespace sigilc::check
