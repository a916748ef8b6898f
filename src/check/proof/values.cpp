// Sigil's values and operators as terms.
#include "check/proof/prover.h"

#include <llvm/Support/ConvertUTF.h>

#include <bit>

namespace sigilc::check {
namespace {

int64_t utf16Length(llvm::StringRef text) {
  llvm::SmallVector<llvm::UTF16, 64> units;
  llvm::convertUTF8ToUTF16String(text, units);
  return static_cast<int64_t>(units.size());
}

/// A long table of numbers is known only by its range, which spares the solver a case for each.
Term isAmong(Terms& terms, Term item, llvm::ArrayRef<Term> candidates) {
  if (candidates.size() > 100 && !item->isBool &&
      llvm::all_of(candidates, [](Term term) { return term->isConstant(); })) {
    const auto [least, most] = std::minmax_element(candidates.begin(), candidates.end(),
                                                   [](Term left, Term right) { return left->value < right->value; });
    return terms.both(terms.atMost(*least, item), terms.atMost(item, *most));
  }
  Term isOne = terms.boolean(false);
  for (Term candidate : candidates) {
    isOne = terms.either(isOne, terms.equal(item, candidate));
  }
  return isOne;
}

} // namespace

Term Prover::literal(const Literal& value, const Type* type) {
  const Type* shape = types_.shape(type);
  if (shape->is(TypeKind::String)) {
    auto [entry, isNew] = strings_.try_emplace(value.text);
    if (isNew) {
      // The tag tells literals apart.
      entry->second = withLength(terms_.integer(utf16Length(value.text)));
      smt_.assume(terms_.equal(tagOf(entry->second), terms_.integer(strings_.size())));
    }
    return entry->second;
  }
  if (shape->is(TypeKind::Float)) {
    const Term real = terms_.apply("float", terms_.integer(std::bit_cast<int64_t>(value.real)), false);
    known_[real].real = value.real;
    return real;
  }
  return shape->is(TypeKind::Bool) ? terms_.boolean(value.integer != 0) : terms_.integer(value.integer);
}

Term Prover::compound(llvm::ArrayRef<Term> parts, std::optional<unsigned> tag) {
  const Term whole = terms_.fresh(false);
  for (unsigned index = 0; index < parts.size(); ++index) {
    smt_.assume(terms_.equal(terms_.apply("part" + std::to_string(index), whole, parts[index]->isBool), parts[index]));
  }
  if (tag) {
    smt_.assume(terms_.equal(tagOf(whole), terms_.integer(*tag)));
  }
  known_[whole].tag = tag;
  known_[whole].isBuilt = true;
  known_[whole].parts.assign(parts.begin(), parts.end());
  return whole;
}

Term Prover::selectPart(Term whole, unsigned index, const Type* type, Selector::Kind kind) {
  const auto found = known_.find(whole);
  if (found != known_.end() && index < found->second.parts.size() &&
      found->second.parts[index]->isBool == isBool(type)) {
    return found->second.parts[index];
  }
  return withSelection(terms_.apply("part" + std::to_string(index), whole, isBool(type)), type, whole, {kind, index});
}

Term Prover::tagOf(Term value) {
  const auto found = known_.find(value);
  return found != known_.end() && found->second.tag ? terms_.integer(*found->second.tag)
                                                    : terms_.apply("tag", value, false);
}

Term Prover::lengthOf(Term value) {
  Term& length = known_[value].length;
  if (!length) {
    length = terms_.apply("length", value, false);
    smt_.assume(terms_.atMost(terms_.integer(0), length));
  }
  return length;
}

Term Prover::withLength(Term length) {
  const Term value = terms_.fresh(false);
  smt_.assume(terms_.equal(terms_.apply("length", value, false), length));
  known_[value].length = length;
  return value;
}

Term Prover::listOf(llvm::ArrayRef<Term> items) {
  const Term list = withLength(terms_.integer(static_cast<int64_t>(items.size())));
  known_[list].parts.assign(items.begin(), items.end());
  known_[list].sources.emplace();
  known_[list].isBuilt = true;
  return list;
}

Term Prover::itemAt(Term list, Term index, const Type* type) {
  const auto found = known_.find(list);
  if (found != known_.end() && index->isConstant() &&
      static_cast<uint64_t>(index->value) < found->second.parts.size()) {
    return found->second.parts[index->value];
  }
  const Term item = terms_.apply("item", {list, index}, isBool(type));
  const bool isBuilt = found != known_.end() && found->second.isBuilt;
  if (found != known_.end() && found->second.sources) {
    assume(terms_.equal(item, anyItem(list, type)));
  }
  if (index->isConstant() && index->value >= 0 && index->value <= INT32_MAX && !isBuilt) {
    withSelection(item, type, list, {Selector::Kind::Item, static_cast<unsigned>(index->value)});
  } else if (!locations_.contains(item)) {
    withHandlesOf(item, type, list, types_.list(type));
  }
  return typed(item, type);
}

Term Prover::restOf(Term list, unsigned count, const Type* type) {
  const Term taken = terms_.integer(count);
  // A length is a fact on every path, so it may not be negative where the pattern does not fit.
  const Term rest = withLength(
      terms_.choose(terms_.less(taken, lengthOf(list)), terms_.subtract(lengthOf(list), taken), terms_.integer(0)));
  known_[rest].sources = TermList{list};
  if (const Known known = facts_.mayHoldHandle(type) ? known_.lookup(list) : Known(); known.isBuilt) {
    return withHandlesOf(rest, type,
                         llvm::ArrayRef(known.parts).drop_front(std::min<size_t>(count, known.parts.size())),
                         types_.shape(type)->element());
  }
  return withSelection(rest, type, list, {Selector::Kind::Slice, count});
}

Term Prover::anyItem(Term list, const Type* type) {
  const Term item = withHandlesOf(arbitrary(type), type, list, types_.list(type));
  TermList candidates;
  Term isInRange = terms_.boolean(false);
  llvm::DenseSet<Term> seen;
  for (TermList pending{list}; !pending.empty();) {
    const Term source = pending.pop_back_val();
    if (!seen.insert(source).second) {
      continue;
    }
    const auto found = known_.find(source);
    if (found == known_.end() || !found->second.sources) {
      return item;
    }
    pending.append(*found->second.sources);
    candidates.append(found->second.parts);
    if (const Known& known = found->second; known.least) {
      isInRange =
          terms_.either(isInRange, terms_.both(terms_.atMost(known.least, item), terms_.atMost(item, known.greatest)));
    }
  }
  assume(terms_.either(isInRange, isAmong(terms_, item, candidates)));
  return item;
}

Term Prover::equality(Term left, Term right, const Type* type) {
  const Type* shape = types_.shape(type);
  const auto isEmpty = [&](Term value) { return known_.lookup(value).length == terms_.integer(0); };
  const auto isBareVariant = [&](Term value) { return known_.lookup(value).tag && known_.lookup(value).parts.empty(); };
  if (isEmpty(left) || isEmpty(right)) {
    return terms_.equal(lengthOf(left), lengthOf(right));
  }
  if (isBareVariant(left) || isBareVariant(right)) {
    return terms_.equal(tagOf(left), tagOf(right));
  }
  switch (shape->kind) {
  case TypeKind::Int:
  case TypeKind::Bool:
  case TypeKind::Char:
  case TypeKind::String: return terms_.equal(left, right);
  case TypeKind::Float: return floatOperation(BinaryOperator::Equal, left, right);
  // Equal values may still differ, in the order of a map or the sign of a zero.
  default: return terms_.apply("same", {left, right}, true);
  }
}

Term Prover::comparison(BinaryOperator op, Term left, Term right) {
  switch (op) {
  case BinaryOperator::Less: return terms_.less(left, right);
  case BinaryOperator::LessEqual: return terms_.atMost(left, right);
  case BinaryOperator::Greater: return terms_.less(right, left);
  default: return terms_.atMost(right, left);
  }
}

Term Prover::floatOperation(BinaryOperator op, Term left, Term right) {
  const std::optional<double> first = known_.lookup(left).real;
  const std::optional<double> second = known_.lookup(right).real;
  if (first && second && op >= BinaryOperator::Equal) {
    const Term order = terms_.integer(*first < *second ? -1 : *first > *second ? 1 : 0);
    return op == BinaryOperator::Equal ? terms_.equal(order, terms_.integer(0))
                                       : comparison(op, order, terms_.integer(0));
  }
  return terms_.apply("floatOperator" + std::to_string(static_cast<int>(op)), {left, right},
                      op >= BinaryOperator::Equal);
}

Term Prover::arithmetic(BinaryOperator op, Term left, Term right) {
  if (op == BinaryOperator::Add || op == BinaryOperator::Subtract) {
    return op == BinaryOperator::Add ? terms_.add(left, right) : terms_.subtract(left, right);
  }
  if (op != BinaryOperator::Multiply) {
    return division(op, left, right);
  }
  if (left->isConstant() || right->isConstant()) {
    return terms_.scale(left, right);
  }
  // A product of unknowns is known only by its sign and size, which keeps every question decidable.
  const Term product = terms_.apply("product", {left, right}, false);
  const Term zero = terms_.integer(0);
  const auto imply = [&](Term first, Term second, Term fact) {
    smt_.assume(terms_.implies(terms_.both(first, second), fact));
  };
  smt_.assume(
      terms_.equal(terms_.equal(product, zero), terms_.either(terms_.equal(left, zero), terms_.equal(right, zero))));
  imply(terms_.less(zero, left), terms_.less(zero, right),
        terms_.atMost(terms_.add(left, right), terms_.add(product, terms_.integer(1))));
  imply(terms_.less(left, zero), terms_.less(right, zero), terms_.less(zero, product));
  imply(terms_.less(left, zero), terms_.less(zero, right), terms_.atMost(product, left));
  imply(terms_.less(zero, left), terms_.less(right, zero), terms_.atMost(product, right));
  return product;
}

Term Prover::division(BinaryOperator op, Term left, Term right) {
  if (right->isConstant() && right->value > 0) {
    const Term quotient = terms_.quotient(left, right);
    return op == BinaryOperator::Divide ? quotient : terms_.subtract(left, terms_.scale(quotient, right));
  }
  const Term zero = terms_.integer(0);
  const Term result = terms_.apply(op == BinaryOperator::Divide ? "quotient" : "remainder", {left, right}, false);
  const auto within = [&](Term low, Term high) {
    return terms_.both(terms_.atMost(low, result), terms_.atMost(result, high));
  };
  const Term towardZero = terms_.choose(terms_.atMost(zero, left), within(zero, left), within(left, zero));
  if (op == BinaryOperator::Divide) {
    const Term shrinks = terms_.both(terms_.less(zero, left), terms_.less(terms_.integer(1), right));
    smt_.assume(terms_.implies(terms_.less(zero, right), towardZero));
    smt_.assume(terms_.implies(shrinks, terms_.less(result, left)));
  } else {
    const Term largest = terms_.subtract(terms_.choose(terms_.less(zero, right), right, terms_.subtract(zero, right)),
                                         terms_.integer(1));
    smt_.assume(terms_.either(terms_.equal(right, zero),
                              terms_.both(towardZero, within(terms_.subtract(zero, largest), largest))));
  }
  // Execution goes on only if the divisor was not zero; a clause is never executed.
  if (clauseDepth_ == 0) {
    assume(terms_.negation(terms_.equal(right, zero)));
  }
  return result;
}

} // namespace sigilc::check
