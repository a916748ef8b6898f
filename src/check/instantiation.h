#pragma once

#include "check/solver.h"

namespace sigilc::check {

/// Works out the type and effect arguments of one use of a generic declaration. A `pattern` is part of that
/// declaration's signature. It only chooses; the caller then checks each argument against the choice.
class Instantiation {
public:
  Instantiation(const Generics& generics, Solver& solver, TypeStore& types);

  /// Notes the type that the context would like `pattern` to be.
  void prefer(const Type* pattern, const Type* wanted);
  /// Notes that an `actual` flows into `pattern`, or out of it when contravariant.
  void constrain(const Type* pattern, const Type* actual, Variance variance = Variance::Covariant);
  /// `pattern` as far as it is known, with Error for the rest.
  const Type* hint(const Type* pattern);
  /// The result points into this object.
  GenericArguments solve();

private:
  struct Bounds {
    const Type* preferred = nullptr;
    const Type* lower = nullptr;
    const Type* upper = nullptr;
    const Type* exact = nullptr;
  };

  void addBound(Bounds& bounds, const Type* type, Variance variance);
  const Type* choose(const Bounds& bounds);

  Solver& solver_;
  TypeStore& types_;
  llvm::SmallVector<Bounds, 4> bounds_;
  llvm::SmallVector<EffectRow, 2> rows_;
  TypeList solution_;
};

} // namespace sigilc::check
