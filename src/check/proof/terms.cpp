#include "check/proof/terms.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/CheckedArithmetic.h>

#include <array>
#include <bit>

namespace sigilc::check {
namespace {

bool areConstant(Term left, Term right) { return left->isConstant() && right->isConstant(); }

} // namespace

Term Terms::intern(TermNode::Kind kind, bool isBool, int64_t value, llvm::StringRef symbol,
                   llvm::ArrayRef<Term> arguments) {
  llvm::SmallString<64> key;
  const auto appendBytes = [&](auto number) {
    llvm::append_range(key, std::bit_cast<std::array<char, sizeof number>>(number));
  };
  appendBytes(value);
  key.append({isBool ? "b" : "i", symbol, " "});
  for (Term argument : arguments) {
    appendBytes(argument->index);
  }
  Term& entry = byKey_[key];
  if (!entry) {
    nodes_.push_back({kind,
                      isBool,
                      static_cast<unsigned>(nodes_.size()),
                      value,
                      symbol.str(),
                      {arguments.begin(), arguments.end()}});
    for (Term argument : arguments) {
      nodes_.back().depth = std::max(nodes_.back().depth, argument->depth + 1);
    }
    entry = &nodes_.back();
  }
  return entry;
}

Term Terms::fresh(bool isBool) {
  const auto index = static_cast<unsigned>(nodes_.size());
  return &nodes_.emplace_back(TermNode::Kind::Uninterpreted, isBool, index, 0, "v" + std::to_string(index));
}

Term Terms::apply(llvm::StringRef symbol, llvm::ArrayRef<Term> arguments, bool isBool) {
  // One function for each combination of sorts.
  std::string name = symbol.str() + (isBool ? "_b" : "_i");
  for (Term argument : arguments) {
    name += argument->isBool ? 'b' : 'i';
  }
  return intern(TermNode::Kind::Uninterpreted, isBool, 0, name, arguments);
}

Term Terms::add(Term left, Term right) {
  if (left->symbol == "+" && areConstant(left->arguments[1], right)) {
    return add(left->arguments[0], add(left->arguments[1], right));
  }
  const auto folded = areConstant(left, right) ? llvm::checkedAdd(left->value, right->value) : std::nullopt;
  return folded ? integer(*folded) : builtin("+", {left, right}, false);
}

Term Terms::subtract(Term left, Term right) {
  const auto folded = areConstant(left, right) ? llvm::checkedSub(left->value, right->value) : std::nullopt;
  return folded ? integer(*folded) : builtin("-", {left, right}, false);
}

Term Terms::scale(Term left, Term right) {
  const auto folded = areConstant(left, right) ? llvm::checkedMul(left->value, right->value) : std::nullopt;
  return folded ? integer(*folded) : builtin("*", {left, right}, false);
}

Term Terms::quotient(Term left, Term right) {
  if (left->isConstant()) {
    return integer(left->value / right->value);
  }
  const Term zero = integer(0);
  return choose(atMost(zero, left), builtin("div", {left, right}, false),
                subtract(zero, builtin("div", {subtract(zero, left), right}, false)));
}

Term Terms::equal(Term left, Term right) {
  if (left == right || areConstant(left, right)) {
    return boolean(left == right);
  }
  if (left->isBool && right->isConstant()) {
    return right->isTrue() ? left : negation(left);
  }
  return builtin("=", {left, right}, true);
}

Term Terms::atMost(Term left, Term right) {
  return left == right || areConstant(left, right) ? boolean(left->value <= right->value)
                                                   : builtin("<=", {left, right}, true);
}

Term Terms::negation(Term operand) {
  if (operand->isConstant()) {
    return boolean(operand->isFalse());
  }
  return operand->symbol == "not" ? operand->arguments.front() : builtin("not", operand, true);
}

Term Terms::both(Term left, Term right) {
  if (left->isFalse() || right->isTrue() || left == right) {
    return left;
  }
  return right->isFalse() || left->isTrue() ? right : builtin("and", {left, right}, true);
}

llvm::SetVector<Term> Terms::listSubterms(Term root) {
  llvm::SetVector<Term> terms;
  terms.insert(root);
  for (size_t index = 0; index < terms.size(); ++index) {
    terms.insert_range(terms[index]->arguments);
  }
  return terms;
}

Term Terms::choose(Term condition, Term whenTrue, Term whenFalse) {
  if (condition->isConstant() || whenTrue == whenFalse) {
    return condition->isFalse() ? whenFalse : whenTrue;
  }
  return builtin("ite", {condition, whenTrue, whenFalse}, whenTrue->isBool);
}

} // namespace sigilc::check
