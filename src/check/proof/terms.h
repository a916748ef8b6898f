// Formulas over integers and uninterpreted functions. Every value that is not a Bool is an integer to the solver: an
// Int is itself, and any other value is a number that only names it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

#include <deque>
#include <optional>
#include <string>

namespace sigilc::check {

struct TermNode;
using Term = const TermNode*;
using TermList = llvm::SmallVector<Term, 4>;

struct TermNode {
  enum class Kind : uint8_t { Constant, Builtin, Uninterpreted };

  Kind kind;
  bool isBool;
  unsigned index; // above those of its arguments
  int64_t value;
  std::string symbol;
  TermList arguments;
  unsigned depth = 1;

  bool isConstant() const { return kind == Kind::Constant; }
  bool isTrue() const { return isBool && isConstant() && value != 0; }
  bool isFalse() const { return isBool && isConstant() && value == 0; }
  bool isChoice() const { return kind == Kind::Builtin && symbol == "ite"; }
};

/// Makes terms. Equal terms are one object, and constants are folded, so that many goals need no solver.
class Terms {
public:
  Term integer(int64_t value) { return intern(TermNode::Kind::Constant, false, value, "", {}); }
  Term boolean(bool value) { return intern(TermNode::Kind::Constant, true, value ? 1 : 0, "", {}); }
  Term fresh(bool isBool);
  Term apply(llvm::StringRef symbol, llvm::ArrayRef<Term> arguments, bool isBool);

  Term add(Term left, Term right);
  Term subtract(Term left, Term right);
  /// One side is a constant.
  Term scale(Term left, Term right);
  /// Truncating, by a positive constant.
  Term quotient(Term left, Term right);

  Term equal(Term left, Term right);
  Term atMost(Term left, Term right);
  Term less(Term left, Term right) { return negation(atMost(right, left)); }
  Term negation(Term operand);
  Term both(Term left, Term right);
  Term either(Term left, Term right) { return negation(both(negation(left), negation(right))); }
  Term implies(Term left, Term right) { return negation(both(left, negation(right))); }
  Term choose(Term condition, Term whenTrue, Term whenFalse);

  /// With `root` itself, in a fixed order.
  static llvm::SetVector<Term> listSubterms(Term root);

  /// The index that the next term will have.
  size_t count() const { return nodes_.size(); }

private:
  Term builtin(llvm::StringRef symbol, llvm::ArrayRef<Term> arguments, bool isBool) {
    return intern(TermNode::Kind::Builtin, isBool, 0, symbol, arguments);
  }
  Term intern(TermNode::Kind kind, bool isBool, int64_t value, llvm::StringRef symbol, llvm::ArrayRef<Term> arguments);

  std::deque<TermNode> nodes_;
  llvm::StringMap<Term> byKey_;
};

} // namespace sigilc::check
