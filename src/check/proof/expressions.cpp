#include "check/proof/prover.h"

#include <llvm/Support/SaveAndRestore.h>

namespace sigilc::check {
namespace {

using llvm::cast;
using llvm::dyn_cast;

bool isListConcat(const Expr& expr) {
  const auto* binary = dyn_cast<BinaryExpr>(&expr);
  return binary && binary->op == BinaryOperator::Concat && binary->operandKind == OperandKind::List;
}

/// Each declaration that names a constant evaluates it afresh, so only small ones are looked into.
bool isSmall(const Expr& value) {
  unsigned size = 0;
  forEachExprWhile(value, [&](const Expr&) { return ++size <= 200; });
  return size <= 200;
}

} // namespace

void Prover::bind(const Local& local, Term value) {
  locals_[&local] = value;
  const Type* shape = types_.shape(local.type);
  if (clauseDepth_ != 0) {
    if (!isValueEvaluated_) {
      unevaluatedLocals_.insert(&local);
    }
    return;
  }
  if (shape->is(TypeKind::Int) || shape->is(TypeKind::Bool)) {
    named_.push_back({local.name.str(), value});
  } else if (shape->is(TypeKind::List) || shape->is(TypeKind::String) || shape->is(TypeKind::Map)) {
    named_.push_back({"#" + local.name.str(), lengthOf(value)});
  }
}

Term Prover::flow(const Expr& expr, const Type* target, Role role) {
  if (types_.shape(expr.type)->is(TypeKind::Never) && !llvm::isa<MatchExpr, BlockExpr>(expr)) {
    compute(expr);
    assume(terms_.boolean(clauseDepth_ != 0));
    return withRoot(terms_.fresh(isBool(target)), target, [&] { return handles_.deriveRoot({}); });
  }
  if (const auto* match = dyn_cast<MatchExpr>(&expr)) {
    return evaluateMatch(*match, target, role);
  }
  if (const auto* block = dyn_cast<BlockExpr>(&expr)) {
    for (const Binding& binding : block->bindings) {
      noteIfOutermost(*binding.value);
      const Term value = evaluate(*binding.value);
      const llvm::SaveAndRestore evaluated(isValueEvaluated_, clauseDepth_ != 0 && isEvaluated(*binding.value));
      const Term fits = matchPattern(*binding.pattern, value);
      assume(clauseDepth_ == 0 ? fits : terms_.boolean(true));
    }
    return flow(*block->result, target, role);
  }
  if (role == Role::Result) {
    noteIfOutermost(expr);
  }
  const Term value = flowLeaf(expr, target);
  if (role == Role::Result) {
    proveEnsures(value, expr.range);
  }
  return value;
}

Term Prover::flowLeaf(const Expr& expr, const Type* target) {
  if (const Term built = build(expr, target)) {
    proveConstraints(built, nullptr, target, expr.range);
    return built;
  }
  const Term value = compute(expr);
  const bool isShown = value->isBool || types_.shape(expr.type)->is(TypeKind::Int);
  if (isShown && isPath(expr) && (mentions_ || (clauseDepth_ == 0 && !llvm::isa<LocalExpr>(expr)))) {
    (mentions_ ? *mentions_ : named_).push_back({context_.sources.text(expr.range).str(), value});
  }
  conform(value, expr.type, target, expr.range);
  return value;
}

TermList Prover::flowAll(Exprs exprs, llvm::function_ref<const Type*(size_t)> targetAt) {
  TermList values;
  for (const Expr* expr : exprs) {
    values.push_back(flow(*expr, targetAt(values.size())));
  }
  return values;
}

Term Prover::build(const Expr& expr, const Type* target) {
  const Type* shape = types_.shape(target);
  const auto ownPart = [&](size_t index) { return shape->parts[index]; };
  switch (expr.kind) {
  case ExprKind::Record: return compound(flowAll(cast<RecordExpr>(expr).fields, ownPart));
  case ExprKind::Tuple: return compound(flowAll(cast<TupleExpr>(expr).members, ownPart));
  case ExprKind::List: return listOf(flowAll(cast<ListExpr>(expr).items, [&](size_t) { return shape->element(); }));
  case ExprKind::Lambda:
  case ExprKind::Function: return evaluateFunctionValue(expr, shape);
  case ExprKind::ListOperation: {
    const auto& operation = cast<ListOperationExpr>(expr);
    return operation.op == ListOperator::Map      ? evaluateMap(*operation.list, *operation.function, shape->element())
           : operation.op == ListOperator::Filter ? evaluateFilter(operation, shape->element())
                                                  : nullptr;
  }
  case ExprKind::Construct: {
    const Variant& variant = *cast<ConstructExpr>(expr).variant;
    return compound(
        flowAll(cast<ConstructExpr>(expr).arguments,
                [&](size_t index) { return types_.substitute(variant.payload[index], {shape->parts, {}}); }),
        variant.index);
  }
  case ExprKind::Map: return buildMap(cast<MapExpr>(expr), shape);
  default: return isListConcat(expr) ? joinLists(cast<BinaryExpr>(expr), shape->element()) : nullptr;
  }
}

Term Prover::buildMap(const MapExpr& map, const Type* shape) {
  Footprint handles;
  for (auto [key, value] : llvm::zip(map.keys, map.values)) {
    collectHandles(flow(*key, shape->key()), shape->key(), handles);
    collectHandles(flow(*value, shape->value()), shape->value(), handles);
  }
  const Term count = terms_.integer(static_cast<int64_t>(map.keys.size()));
  const Term built = map.keys.size() <= 1 ? withLength(count) : terms_.fresh(false);
  if (map.keys.size() > 1) {
    smt_.assume(terms_.both(terms_.less(terms_.integer(0), lengthOf(built)), terms_.atMost(lengthOf(built), count)));
  }
  return withRoot(built, shape, [&] { return handles_.deriveRoot(handles); });
}

Term Prover::compute(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Literal: return literal(cast<LiteralExpr>(expr).value, expr.type);
  case ExprKind::Local: return locals_.lookup(cast<LocalExpr>(expr).local);
  case ExprKind::Constant: return useConstant(cast<ConstantExpr>(expr));
  case ExprKind::Call: return evaluateCall(cast<CallExpr>(expr));
  case ExprKind::Ascribe: return flow(*cast<AscribeExpr>(expr).value, expr.type);
  case ExprKind::Binary: return evaluateChain(cast<BinaryExpr>(expr));
  case ExprKind::Field: {
    const Term record = evaluate(*cast<FieldExpr>(expr).record);
    const llvm::SaveAndRestore evaluated(isValueEvaluated_, clauseDepth_ != 0 && isEvaluated(expr));
    return partOf(record, cast<FieldExpr>(expr).index, expr.type);
  }
  case ExprKind::ListOperation: return evaluateReduce(cast<ListOperationExpr>(expr));
  case ExprKind::Index: {
    const Term list = evaluate(*cast<IndexExpr>(expr).list);
    const Term index = flow(*cast<IndexExpr>(expr).index, types_.basic(TypeKind::Int));
    const Term isInRange = terms_.both(terms_.atMost(terms_.integer(0), index), terms_.less(index, lengthOf(list)));
    assume(clauseDepth_ == 0 ? isInRange : terms_.boolean(true));
    const Branch branch(*this, isInRange);
    const llvm::SaveAndRestore evaluated(isValueEvaluated_, clauseDepth_ != 0 && isEvaluated(expr));
    return itemAt(list, index, expr.type);
  }
  case ExprKind::Unary: {
    const auto& unary = cast<UnaryExpr>(expr);
    if (unary.op == UnaryOperator::Length) {
      return lengthOf(evaluate(*unary.operand));
    }
    const Term operand = flow(*unary.operand, expr.type);
    if (unary.operandKind != OperandKind::Float) {
      return operand->isBool ? terms_.negation(operand) : terms_.subtract(terms_.integer(0), operand);
    }
    const std::optional<double> real = known_.lookup(operand).real;
    return real ? literal({0, -*real, {}}, expr.type) : terms_.apply("floatNegation", operand, false);
  }
  case ExprKind::Using: {
    const auto& scope = cast<UsingExpr>(expr);
    bind(*scope.local, partOf(evaluate(*scope.resource), 0, scope.local->type, Selector::Kind::Payload));
    return evaluate(*scope.body);
  }
  case ExprKind::State: {
    const auto& test = cast<StateExpr>(expr);
    Location* location = getLocation(evaluate(*test.handle));
    if (requiringCall_) {
      handles_.log({location, nullptr, path_, requiringCall_->range, requiringCall_->callee});
    }
    return terms_.equal(handles_.getState(location), handles_.encodeState(*test.protocolType, test.state));
  }
  case ExprKind::Region: return evaluateRegion(cast<RegionExpr>(expr));
  default: return arbitrary(expr.type);
  }
}

Term Prover::evaluateConstant(const Constant& constant) {
  if (const Term known = constants_.lookup(&constant)) {
    return known;
  }
  const auto* list = dyn_cast<ListExpr>(constant.value);
  Term value = nullptr;
  // The handles inside a constant are found through its own location.
  if (isSmall(*constant.value) && !(facts_.mayHoldHandle(constant.type) && facts_.mayContainHandle(constant.type))) {
    // Its facts hold on every path.
    const llvm::SaveAndRestore everywhere(path_, terms_.boolean(true));
    const llvm::SaveAndRestore arguments(typeArguments_, TypeList());
    value = evaluateClause(*constant.value, Locals());
  } else {
    value = list ? withLength(terms_.integer(static_cast<int64_t>(list->items.size())))
                 : terms_.fresh(isBool(constant.type));
  }
  constants_[&constant] = value;
  if (facts_.mayHoldHandle(constant.type)) {
    locateConstant(constant, value);
  }
  return value;
}

Term Prover::useConstant(const ConstantExpr& name) {
  if (facts_.hasProtocols() && clauseDepth_ == 0) {
    applySummary(HandleSummary(facts_.getSummary(*name.constant)), {name.range, name.constant->name});
  }
  return typed(evaluateConstant(*name.constant), name.type);
}

Term Prover::joinLists(const BinaryExpr& chain, const Type* element) {
  llvm::SmallVector<const Expr*, 4> operands;
  const Expr* left = &chain;
  for (; isListConcat(*left); left = cast<BinaryExpr>(left)->left) {
    operands.push_back(cast<BinaryExpr>(left)->right);
  }
  operands.push_back(left);
  std::reverse(operands.begin(), operands.end());
  TermList lists = flowAll(operands, [&](size_t) { return types_.list(element); });
  Term length = terms_.integer(0);
  for (Term list : lists) {
    length = terms_.add(length, lengthOf(list));
  }
  const Term joined = withHandlesOf(withLength(length), element, lists, types_.list(element));
  known_[joined].sources = std::move(lists);
  return joined;
}

Term Prover::evaluateChain(const BinaryExpr& chain) {
  llvm::SmallVector<const BinaryExpr*, 8> links{&chain};
  while (llvm::isa<BinaryExpr>(links.back()->left) && !isListConcat(*links.back()->left)) {
    links.push_back(cast<BinaryExpr>(links.back()->left));
  }
  const BinaryExpr& first = *links.back();
  Term value =
      flow(*first.left, first.operandKind == OperandKind::Bool ? types_.basic(TypeKind::Bool) : first.left->type);
  for (const BinaryExpr* link : llvm::reverse(links)) {
    value = evaluateLink(*link, value);
  }
  return value;
}

Term Prover::evaluateLink(const BinaryExpr& link, Term left) {
  using Op = BinaryOperator;
  if (link.op == Op::And || link.op == Op::Or) {
    const Branch branch(*this, link.op == Op::And ? left : terms_.negation(left));
    const Term right = flow(*link.right, link.type);
    return link.op == Op::And ? terms_.both(left, right) : terms_.either(left, right);
  }
  const Term right = flow(*link.right, link.operandKind == OperandKind::Bool ? link.type : link.right->type);
  if (link.op == Op::Equal || link.op == Op::NotEqual) {
    const Term equal = equality(left, right, link.left->type);
    return link.op == Op::Equal ? equal : terms_.negation(equal);
  }
  if (link.op == Op::Concat) {
    const auto textLength = [&](const Expr& operand, Term value) {
      return lengthOf(types_.shape(operand.type)->is(TypeKind::String) ? value : terms_.fresh(false));
    };
    const Term first = textLength(*link.left, left);
    return withLength(terms_.add(first, textLength(*link.right, right)));
  }
  if (link.operandKind != OperandKind::Int) {
    return floatOperation(link.op, left, right);
  }
  return link.op >= Op::Less ? comparison(link.op, left, right) : arithmetic(link.op, left, right);
}

Term Prover::matchPattern(const Pattern& pattern, Term value) {
  Term fits = terms_.boolean(true);
  const Term count = terms_.integer(static_cast<int64_t>(pattern.parts.size()));
  switch (pattern.kind) {
  case PatternKind::Binding: bind(*pattern.local, value); return fits;
  case PatternKind::Literal:
    return types_.shape(pattern.type)->is(TypeKind::Unit)
               ? fits
               : equality(value, literal(pattern.literal, pattern.type), pattern.type);
  case PatternKind::Constructor: fits = terms_.equal(tagOf(value), terms_.integer(pattern.variant->index)); break;
  case PatternKind::List:
    fits = pattern.rest ? terms_.atMost(count, lengthOf(value)) : terms_.equal(count, lengthOf(value));
    break;
  default: break;
  }
  const Branch branch(*this, fits);
  for (unsigned index = 0; index < pattern.parts.size(); ++index) {
    const Pattern& part = *pattern.parts[index];
    const Term piece =
        pattern.kind == PatternKind::List
            ? itemAt(value, terms_.integer(index), part.type)
            : partOf(value, index, part.type, pattern.variant ? Selector::Kind::Payload : Selector::Kind::Field);
    fits = terms_.both(fits, matchPattern(part, piece));
  }
  if (pattern.rest) {
    matchPattern(*pattern.rest, restOf(value, pattern.parts.size(), pattern.type));
  }
  return fits;
}

Term Prover::evaluateMatch(const MatchExpr& match, const Type* target, Role role) {
  const Term subject = evaluate(*match.subject);
  llvm::SmallVector<std::pair<Term, Term>, 4> results;
  Term noneYet = terms_.boolean(true);
  for (const Arm& arm : match.arms) {
    const Branch reached(*this, noneYet);
    const bool isSubjectEvaluated = clauseDepth_ == 0 || isEvaluated(*match.subject);
    Term applies = [&] {
      const llvm::SaveAndRestore evaluated(isValueEvaluated_, isSubjectEvaluated);
      return matchPattern(*arm.pattern, subject);
    }();
    if (arm.guard) {
      const Branch fitted(*this, applies);
      applies = terms_.both(applies, flow(*arm.guard, types_.basic(TypeKind::Bool)));
    }
    // The match is exhaustive.
    assume(isSubjectEvaluated && &arm == &match.arms.back() ? applies : terms_.boolean(true));
    const Branch chosen(*this, applies);
    results.emplace_back(applies, flow(*arm.body, target, role));
    noneYet = terms_.both(noneYet, terms_.negation(applies));
  }
  Term value = results.back().second;
  if (role == Role::Result) {
    return value;
  }
  for (auto [applies, result] : llvm::drop_begin(llvm::reverse(results))) {
    value = terms_.choose(applies, result, value);
  }
  return withAlternatives(value, target, results);
}

} // namespace sigilc::check
