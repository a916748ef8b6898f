// What `where` clauses give to a value, and ask of it.
#include "check/proof/prover.h"

#include <llvm/Support/SaveAndRestore.h>

namespace sigilc::check {
namespace {

/// Whether `type` is `named`, or an alias of it.
bool unfoldsTo(TypeStore& types, const Type* type, const Type* named) {
  while (type != named && type->is(TypeKind::Named)) {
    type = types.unfold(type);
  }
  return type == named;
}

} // namespace

Term Prover::arbitrary(const Type* type) {
  return typed(withRoot(terms_.fresh(isBool(type)), type, [&] { return makeUnknownRoot(); }), type);
}

Term Prover::typed(Term value, const Type* type) {
  for (; type->is(TypeKind::Named) && (clauseDepth_ == 0 || isValueEvaluated_); type = types_.unfold(type)) {
    if (const TypeDecl& decl = *type->decl; decl.constraint) {
      const llvm::SaveAndRestore arguments(typeArguments_, resolveTypeArguments(type->parts));
      assume(evaluateClause(*decl.constraint, {{decl.constraintValue, value}}));
    }
  }
  return value;
}

void Prover::proveConstraints(Term value, const Type* from, const Type* to, Range range) {
  if (!to->is(TypeKind::Named) || (from && unfoldsTo(types_, from, to))) {
    return;
  }
  proveConstraints(value, from, types_.unfold(to), range);
  const TypeDecl& decl = *to->decl;
  if (!decl.constraint) {
    return;
  }
  std::vector<Mention> mentions;
  const llvm::SaveAndRestore arguments(typeArguments_, resolveTypeArguments(to->parts));
  prove(evaluateClause(*decl.constraint, {{decl.constraintValue, value}}, &mentions), [&] {
    return Obligation{Code::UnprovedRefinement,
                      range,
                      "this is " + quoted(toString(to)) + ", which needs " + clauseText(*decl.constraint),
                      value->isConstant() ? "" : "test it with `match` first",
                      decl.constraint->range,
                      mentions};
  });
}

void Prover::conform(Term value, const Type* from, const Type* to, Range range) {
  if (clauseDepth_ != 0 || from == to || (!types_.isRefined(to) && !types_.isRefined(from))) {
    return;
  }
  if (!unfoldsTo(types_, from, to)) {
    conformParts(value, from, to, range);
    proveConstraints(value, from, to, range);
  }
}

void Prover::conformParts(Term value, const Type* from, const Type* to, Range range) {
  if (!Solver(types_).align(from, to) || from == to) {
    return;
  }
  for (unsigned index = 0; index < to->parts.size(); ++index) {
    const Type* source = from->parts[index];
    const Type* target = to->parts[index];
    if (source == target) {
      continue;
    }
    if (to->is(TypeKind::Record) || to->is(TypeKind::Tuple)) {
      conform(partOf(value, index, source), source, target, range);
    } else if (to->is(TypeKind::List)) {
      const Branch branch(*this, terms_.less(terms_.integer(0), lengthOf(value)));
      conform(anyItem(value, source), source, target, range);
    } else {
      const Branch branch(*this, terms_.fresh(true));
      const Variance variance = varianceOf(to, index);
      if (variance != Variance::Contravariant) {
        conform(arbitrary(source), source, target, range);
      }
      if (variance != Variance::Covariant) {
        conform(arbitrary(target), target, source, range);
      }
    }
  }
}

} // namespace sigilc::check
