// Sets of values, as patterns and guards describe them.
#pragma once

#include "check/program.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace sigilc::check {

/// The values of every type are sorted into numbered cases: a variant's index, an Int itself, a list's length, a
/// number given to each distinct string. A tuple or record has the one case 0.
struct Cases {
  int64_t first = INT64_MIN;
  int64_t last = INT64_MAX;

  bool empty() const { return first > last; }
  Cases operator&(Cases other) const { return {std::max(first, other.first), std::min(last, other.last)}; }
};

/// The values of some cases whose leading parts lie in `parts`. Null stands for all values.
struct Space {
  Cases cases;
  llvm::ArrayRef<const Space*> parts;
};

/// All cases of a type's shape.
Cases casesOf(const Type* shape);

/// The values that one arm may take.
struct ArmSpaces {
  llvm::SmallVector<const Space*, 1> alternatives;
  /// False when part of the guard is beyond comparing with literals, so that the arm may also decline them.
  bool isCertain = true;
};

/// Turns the arms of one match into spaces.
class SpaceBuilder {
public:
  /// `subject` may be null.
  SpaceBuilder(TypeStore& types, const Expr* subject) : types_(types), subject_(subject) {}

  ArmSpaces build(const Pattern& pattern, const Expr* guard);

private:
  /// Where a part of the subject lies: which part to take at each level.
  using Path = llvm::SmallVector<unsigned, 4>;

  struct Place {
    Path path;
    /// For the rest of a list: how many items come before it.
    int64_t offset = 0;
  };

  const Space* spaceOf(const Pattern& pattern, Path& path);
  int64_t caseOf(const Literal& literal, const Type* shape);
  std::optional<Place> placeOf(const Expr& expr) const;
  static std::optional<Path> findIn(const Expr& subject, const Expr& expr);
  void narrow(ArmSpaces& spaces, const Expr& guard, bool holds);
  void narrowByChain(ArmSpaces& spaces, const BinaryExpr& chain, bool holds);
  bool narrowByComparison(ArmSpaces& spaces, const BinaryExpr& comparison, bool holds);
  void keepCases(ArmSpaces& spaces, const Path& path, llvm::ArrayRef<Cases> choices);
  const Space* restricted(const Space* space, llvm::ArrayRef<unsigned> path, Cases cases);

  TypeStore& types_;
  const Expr* subject_;
  Arena arena_;
  llvm::DenseMap<llvm::StringRef, int64_t> stringCases_;
  llvm::SmallDenseMap<const Local*, Place> places_;
  bool tracksPlaces_ = false;
  unsigned depth_ = 0;
};

} // namespace sigilc::check
