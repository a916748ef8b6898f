#include "check/solver.h"

namespace sigilc::check {
namespace {

bool isRecursiveRecord(const Type* type) { return type->is(TypeKind::Named) && type->decl->isRecursiveRecord; }

bool rowsRelate(EffectRow left, EffectRow right, Variance variance) {
  return (variance == Variance::Contravariant || right.includes(left)) &&
         (variance == Variance::Covariant || left.includes(right));
}

} // namespace

bool shareName(const Type* left, const Type* right) {
  return left->decl && left->decl == right->decl && !llvm::is_contained(left->decl->variances, Variance::Unused);
}

Variance compose(Variance outer, Variance inner) {
  if (outer == Variance::Unused || inner == Variance::Unused) {
    return Variance::Unused;
  }
  if (outer == Variance::Invariant || inner == Variance::Invariant) {
    return Variance::Invariant;
  }
  return outer == inner ? Variance::Covariant : Variance::Contravariant;
}

Variance varianceOf(const Type* type, size_t part) {
  if (type->decl) {
    // An unused parameter still tells run-time types apart.
    const Variance declared = type->decl->variances[part];
    return declared == Variance::Unused ? Variance::Covariant : declared;
  }
  return type->is(TypeKind::Function) && part + 1 < type->parts.size() ? Variance::Contravariant : Variance::Covariant;
}

const Type* Solver::fresh() {
  bindings_.push_back(nullptr);
  return types_.variable(bindings_.size() - 1);
}

const Type* Solver::head(const Type* type) const {
  while (type->is(TypeKind::Variable) && bindings_[type->index]) {
    type = bindings_[type->index];
  }
  return type;
}

const Type* Solver::shape(const Type* type) {
  for (type = head(type); type->is(TypeKind::Named);) {
    type = head(types_.unfold(type));
  }
  return type;
}

const Type* Solver::resolve(const Type* type) {
  type = head(type);
  if (!type->has(Type::HasVariable)) {
    return type;
  }
  TypeList parts;
  for (const Type* part : type->parts) {
    parts.push_back(resolve(part));
  }
  return types_.rebuild(type, parts, type->row);
}

void Solver::defaultVariables() {
  for (const Type*& binding : bindings_) {
    binding = binding ? binding : types_.basic(TypeKind::Unit);
  }
}

bool Solver::occurs(const Type* variable, const Type* type) const {
  type = head(type);
  return type == variable || (type->has(Type::HasVariable) &&
                              llvm::any_of(type->parts, [&](const Type* part) { return occurs(variable, part); }));
}

bool Solver::bind(const Type* variable, const Type* type) {
  // Binding the younger variable to the older keeps chains short when a long list of literals is joined.
  if (type->is(TypeKind::Variable) && type->index > variable->index) {
    std::swap(variable, type);
  }
  if (occurs(variable, type)) {
    return false;
  }
  bindings_[variable->index] = type;
  trail_.push_back(variable->index);
  return true;
}

void Solver::undoUnless(bool succeeded) {
  if (!succeeded) {
    for (unsigned index : trail_) {
      bindings_[index] = nullptr;
    }
  }
  trail_.clear();
}

bool Solver::align(const Type*& left, const Type*& right) {
  while (true) {
    left = head(left);
    right = head(right);
    if (left == right || left->is(TypeKind::Variable) || right->is(TypeKind::Variable)) {
      return true;
    }
    const bool leftIsNamed = left->is(TypeKind::Named);
    const bool rightIsNamed = right->is(TypeKind::Named);
    // Plain aliases go first, so that two names for one type meet at it.
    if (left->isPlainAlias() || (leftIsNamed && !isRecursiveRecord(left) && !right->isPlainAlias())) {
      left = types_.unfold(left);
    } else if (rightIsNamed && (!isRecursiveRecord(right) || !leftIsNamed)) {
      right = types_.unfold(right);
    } else if (leftIsNamed && !rightIsNamed) {
      left = types_.unfold(left);
    } else {
      return left->kind == right->kind && left->decl == right->decl && left->index == right->index &&
             left->parts.size() == right->parts.size() && left->names == right->names;
    }
  }
}

bool Solver::relate(const Type* left, const Type* right, Variance variance) {
  const bool isAligned = align(left, right);
  if (left == right) {
    return true;
  }
  if (left->is(TypeKind::Variable) || right->is(TypeKind::Variable)) {
    return left->is(TypeKind::Variable) ? bind(left, right) : bind(right, left);
  }
  if (!isAligned) {
    return left->is(TypeKind::Error) || right->is(TypeKind::Error);
  }
  for (size_t part = 0; part < left->parts.size(); ++part) {
    if (!relate(left->parts[part], right->parts[part], compose(variance, varianceOf(left, part)))) {
      return false;
    }
  }
  return rowsRelate(left->row, right->row, variance);
}

bool Solver::fits(const Type* from, const Type* to) {
  if (from == to) {
    return true;
  }
  bool result = relate(from, to, Variance::Covariant);
  // One record can spell out two recursive records, which differ at run time.
  if (result && ((from->flags | to->flags) & (Type::HasVariable | Type::HasError)) == 0) {
    result = types_.erase(from) == types_.erase(to);
  }
  undoUnless(result);
  return result;
}

const Type* Solver::combine(const Type* left, const Type* right, Variance variance) {
  if (variance == Variance::Invariant) {
    return relate(left, right, variance) ? left : nullptr;
  }
  left = head(left);
  right = head(right);
  const bool isAligned = shareName(left, right) || align(left, right);
  if (left == right) {
    return left;
  }
  if (!isAligned || left->is(TypeKind::Variable) || right->is(TypeKind::Variable)) {
    return relate(left, right, variance) ? (right->is(TypeKind::Error) ? right : head(left)) : nullptr;
  }
  TypeList parts;
  for (size_t part = 0; part < left->parts.size(); ++part) {
    parts.push_back(combine(left->parts[part], right->parts[part], compose(variance, varianceOf(left, part))));
    if (!parts.back()) {
      return nullptr;
    }
  }
  return types_.rebuild(left, parts, variance == Variance::Covariant ? left->row | right->row : left->row & right->row);
}

const Type* Solver::bound(const Type* left, const Type* right, Variance variance) {
  const Type* result = left == right ? left : combine(left, right, variance);
  undoUnless(result != nullptr);
  return result;
}

} // namespace sigilc::check
