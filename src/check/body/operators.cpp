#include "check/body/checker.h"
#include "check/declarations.h"

namespace sigilc::check {
namespace {

OperandKind operandKindOf(const Type* shape) {
  switch (shape->kind) {
  case TypeKind::Int: return OperandKind::Int;
  case TypeKind::Float: return OperandKind::Float;
  case TypeKind::Bool: return OperandKind::Bool;
  case TypeKind::Char: return OperandKind::Char;
  case TypeKind::String: return OperandKind::String;
  case TypeKind::List: return OperandKind::List;
  case TypeKind::Map: return OperandKind::Map;
  default: return OperandKind::Other;
  }
}

/// Whether the type leaves the choice of operation to the other operand.
bool isOpen(const Type* shape) { return shape->is(TypeKind::Never) || shape->is(TypeKind::Variable); }

llvm::StringRef numericHelp(BinaryOperator op, const Type* shape) {
  if (shape->is(TypeKind::List) && op == BinaryOperator::Add) {
    return "`⧺` joins lists";
  }
  if (shape->is(TypeKind::String) && op >= BinaryOperator::Less) {
    return "`§string.compare` orders strings";
  }
  return shape->is(TypeKind::Sum) ? "take the number out with `match`" : "";
}

} // namespace

const Expr* BodyChecker::inferUnary(const syntax::UnaryExpr& written) {
  const Expr* operand = infer(*written.operand);
  const Type* shape = solver_.shape(operand->type);
  const Type* type = basic(TypeKind::Int);
  UnaryOperator op = UnaryOperator::Length;
  if (written.op == syntax::UnaryOp::Length) {
    if (shape->is(TypeKind::Variable)) {
      shape = types_.list(elementOf(*operand, "`#`"));
    } else if (!llvm::is_contained(std::array{TypeKind::List, TypeKind::String, TypeKind::Map, TypeKind::Error},
                                   shape->kind)) {
      context_.error(Code::TypeError, operand->range, "`#` takes a list, string or map, not " + spell(operand->type));
    }
  } else {
    op = written.op == syntax::UnaryOp::Not ? UnaryOperator::Not : UnaryOperator::Negate;
    type = basic(op == UnaryOperator::Not     ? TypeKind::Bool
                 : shape->is(TypeKind::Float) ? TypeKind::Float
                                              : TypeKind::Int);
    if (require(*operand, type) || shape->is(TypeKind::Error)) {
      return failed(written.range);
    }
    shape = type;
  }
  auto* node = make<UnaryExpr>(written.range, type, operand);
  node->op = op;
  node->operandKind = operandKindOf(shape);
  node->operand = operand;
  return node;
}

const Expr* BodyChecker::makeBinary(BinaryOperator op, Range opRange, const Type* operands, const Type* type,
                                    const Expr& left, const Expr& right) {
  auto* node = make<BinaryExpr>(left.range.to(right.range), type, {&left, &right});
  node->op = op;
  node->operandKind = operandKindOf(solver_.shape(operands));
  node->operatorRange = opRange;
  node->left = &left;
  node->right = &right;
  return node;
}

const Expr* BodyChecker::inferChain(const syntax::ChainExpr& written, Expectation expected) {
  if (const Expr* test = inContract_ ? inferStateTest(written) : nullptr) {
    return test;
  }
  // Every operand of `⧺` has the type of the result.
  const auto passesHint = [](const syntax::ChainLink& link) { return link.op == syntax::BinaryOp::ListAppend; };
  const Expr* expr = infer(*written.first, passesHint(written.links.front()) ? expected.asHint() : Expectation());
  for (const syntax::ChainLink& link : written.links) {
    expr =
        inferLink(*expr, link, passesHint(link) || &link == &written.links.back() ? expected.asHint() : Expectation());
    isIncomplete_ |= expr->type->has(Type::HasError);
  }
  return expr;
}

const Expr* BodyChecker::inferLink(const Expr& left, const syntax::ChainLink& link, Expectation expected) {
  using Op = syntax::BinaryOp;
  switch (link.op) {
  case Op::Pipe:
    return inferCall(left.range.to(link.operand->range), *link.operand, Argument{nullptr, &left}, expected);
  case Op::Map: return inferListOperation(ListOperator::Map, left, link);
  case Op::Filter: return inferListOperation(ListOperator::Filter, left, link);
  case Op::Reduce: return inferListOperation(ListOperator::Reduce, left, link);
  case Op::And: return inferUniform(BinaryOperator::And, TypeKind::Bool, left, link);
  case Op::Or: return inferUniform(BinaryOperator::Or, TypeKind::Bool, left, link);
  case Op::Append: return inferUniform(BinaryOperator::Concat, TypeKind::String, left, link);
  case Op::ListAppend: return inferListConcat(left, link, expected);
  case Op::Equal: return inferEquality(BinaryOperator::Equal, left, link);
  case Op::NotEqual: return inferEquality(BinaryOperator::NotEqual, left, link);
  case Op::Less: return inferNumeric(BinaryOperator::Less, left, link);
  case Op::Greater: return inferNumeric(BinaryOperator::Greater, left, link);
  case Op::LessEqual: return inferNumeric(BinaryOperator::LessEqual, left, link);
  case Op::GreaterEqual: return inferNumeric(BinaryOperator::GreaterEqual, left, link);
  case Op::Add: return inferNumeric(BinaryOperator::Add, left, link);
  case Op::Subtract: return inferNumeric(BinaryOperator::Subtract, left, link);
  case Op::Multiply: return inferNumeric(BinaryOperator::Multiply, left, link);
  case Op::Divide: return inferNumeric(BinaryOperator::Divide, left, link);
  case Op::Remainder: return inferNumeric(BinaryOperator::Remainder, left, link);
  case Op::Power: break;
  }
  context_.error(Code::TypeError, link.opRange, "Sigil has no `^` operator").help("use `§numeric.pow` or `§float.pow`");
  return failed(left.range.to(link.operand->range));
}

const Expr* BodyChecker::inferUniform(BinaryOperator op, TypeKind kind, const Expr& left,
                                      const syntax::ChainLink& link) {
  const Type* type = basic(kind);
  if (op == BinaryOperator::Concat && has(left, TypeKind::List)) {
    context_.error(Code::TypeError, link.opRange, "`++` joins strings, not " + spell(left.type))
        .help("`⧺` joins lists");
    return failed(left.range.to(infer(*link.operand)->range));
  }
  require(left, type);
  return makeBinary(op, link.opRange, type, type, left, *check(*link.operand, type));
}

const Expr* BodyChecker::inferNumeric(BinaryOperator op, const Expr& left, const syntax::ChainLink& link) {
  const Expr& right = *infer(*link.operand);
  const Type* leftShape = solver_.shape(left.type);
  const Type* rightShape = solver_.shape(right.type);
  if (op == BinaryOperator::Add && (leftShape->is(TypeKind::String) || rightShape->is(TypeKind::String))) {
    return makeBinary(BinaryOperator::Concat, link.opRange, basic(TypeKind::String), basic(TypeKind::String), left,
                      right);
  }
  const Type* type = !isOpen(leftShape) ? leftShape : !isOpen(rightShape) ? rightShape : basic(TypeKind::Int);
  const bool isComparison = op >= BinaryOperator::Less;
  const bool isOrdered =
      isComparison && scope_.module->isLibrary && (type->is(TypeKind::String) || type->is(TypeKind::Char));
  if (leftShape->is(TypeKind::Error) || rightShape->is(TypeKind::Error)) {
    type = basic(TypeKind::Error);
  } else if (!type->is(TypeKind::Int) && !type->is(TypeKind::Float) && !isOrdered) {
    context_
        .error(Code::TypeError, (type == leftShape ? left : right).range,
               quoted(syntax::spelling(link.op)) + " takes `Int` or `Float`, not " + spell(type))
        .help(numericHelp(op, type));
    type = basic(TypeKind::Error);
  } else if (require(left, type) || require(right, type)) {
    type = basic(TypeKind::Error);
  }
  return makeBinary(op, link.opRange, type, isComparison ? basic(TypeKind::Bool) : type, left, right);
}

const Expr* BodyChecker::inferEquality(BinaryOperator op, const Expr& left, const syntax::ChainLink& link) {
  // A refined hint would oblige the right side to meet the refinement.
  const Type* hint = types_.isRefined(solver_.resolve(left.type)) || has(left, TypeKind::Never) ? nullptr : left.type;
  const Expr& right = *infer(*link.operand, {hint});
  const Type* type = has(left, TypeKind::Never)    ? right.type
                     : has(right, TypeKind::Never) ? left.type
                                                   : solver_.join(left.type, right.type);
  if (!type) {
    context_.error(Code::TypeError, link.opRange, "cannot compare " + spell(left.type) + " with " + spell(right.type));
  }
  refuseOwned(left, "compared");
  for (const Expr* side : {&left, &right}) {
    if (const auto* use = llvm::dyn_cast<LocalExpr>(side); use && resources_.contains(use->local)) {
      context_
          .error(Code::ResourceMisuse, use->range, "the resource " + quoted(use->local->name) + " cannot be compared")
          .help("compare what you read from it");
      break;
    }
  }
  return makeBinary(op, link.opRange, type ? type : left.type, basic(TypeKind::Bool), left, right);
}

const Expr* BodyChecker::inferListConcat(const Expr& left, const syntax::ChainLink& link, Expectation expected) {
  const Type* leftElement = elementOf(left, "`⧺`");
  const Expr& right = *infer(*link.operand, expected);
  const Type* element =
      leftElement->is(TypeKind::Error) ? leftElement : solver_.join(leftElement, elementOf(right, "`⧺`"));
  if (!element) {
    context_.error(Code::TypeError, link.opRange, "cannot join " + spell(left.type) + " and " + spell(right.type));
  }
  const Type* type = types_.list(element ? element : basic(TypeKind::Error));
  return makeBinary(BinaryOperator::Concat, link.opRange, type, leftElement->is(TypeKind::Error) ? leftElement : type,
                    left, right);
}

const Type* BodyChecker::elementOf(const Expr& list, llvm::StringRef user, Code code) {
  const Type* shape = solver_.shape(list.type);
  if (shape->is(TypeKind::List) || shape->is(TypeKind::Error)) {
    return shape->is(TypeKind::List) ? shape->element() : shape;
  }
  if (const Type* element = solver_.fresh(); fits(list, types_.list(element))) {
    return element;
  }
  context_.error(code, list.range, user + " needs a list, not " + spell(list.type))
      .help(shape->is(TypeKind::String) ? "`++` joins strings, and `§string.charAt` reads one character"
            : shape->is(TypeKind::Map)  ? "`¶map.get` looks up a key, and `¶map.entries` gives a list"
                                        : "");
  return basic(TypeKind::Error);
}

const Type* BodyChecker::callbackShape(const Expr& function, llvm::ArrayRef<const Type*> arguments,
                                       llvm::StringRef user, Code code) {
  const Type* shape = solver_.shape(function.type);
  if (shape->is(TypeKind::Error)) {
    return nullptr;
  }
  if (!shape->is(TypeKind::Function) || shape->parameters().size() != arguments.size()) {
    context_.error(code, function.range,
                   user + " needs a function of " + counted(arguments.size(), "parameter") + ", not " +
                       spell(function.type));
    return nullptr;
  }
  for (auto [argument, parameter] : llvm::zip(arguments, shape->parameters())) {
    if (!solver_.fits(argument, parameter)) {
      context_.error(code, function.range,
                     user + " passes " + spell(argument) + ", but " + excerpt(function.range) + " takes " +
                         spell(parameter));
      return nullptr;
    }
  }
  return shape;
}

void BodyChecker::requirePureCallback(const Expr& function, const Type* shape, llvm::StringRef user, Code code) {
  if (!shape->row.empty()) {
    context_.error(code, function.range, user + " takes a pure function, but this one has " + spell(shape->row))
        .help(code == Code::RegionPolicy
                  ? "perform the effect in the child, before it returns its `Err`"
                  : "`reduce`, `§list.forEach` and a region's `spawnEach` take effectful functions");
  }
}

const Expr* BodyChecker::inferListOperation(ListOperator op, const Expr& list, const syntax::ChainLink& link) {
  const std::string user = quoted(syntax::spelling(link.op));
  const Type* element = elementOf(list, user);
  const Type* unknown = basic(TypeKind::Error);
  const bool isReduce = op == ListOperator::Reduce;
  const TypeList passed = isReduce ? TypeList{unknown, element} : TypeList{element};
  const Expr* function = infer(*link.operand, {types_.function(passed, {}, unknown)});
  const Type* shape = callbackShape(*function, isReduce ? TypeList{solver_.fresh(), element} : passed, user);
  const Expr* initial = isReduce ? check(*link.initial, shape ? shape->parts[0] : unknown) : nullptr;
  const Range range = list.range.to((initial ? initial : function)->range);
  if (!shape) {
    return failed(range);
  }
  const Type* wanted = isReduce                     ? shape->parts[0]
                       : op == ListOperator::Filter ? basic(TypeKind::Bool)
                                                    : shape->result();
  if (!solver_.fits(shape->result(), wanted)) {
    context_.error(Code::TypeError, function->range,
                   user + " needs a function that returns " + spell(wanted) + ", not " + spell(shape->result()));
    return failed(range);
  }
  if (!isReduce) {
    requirePureCallback(*function, shape, user, Code::MissingEffect);
  }
  const Type* type = isReduce ? wanted : types_.list(op == ListOperator::Filter ? element : wanted);
  auto* node = make<ListOperationExpr>(range, type, {&list, function, initial});
  node->effects |= isReduce ? shape->row : EffectRow();
  node->op = op;
  node->list = &list;
  node->function = function;
  node->initial = initial;
  return node;
}

const TypeDecl* BodyChecker::protocolTypeOf(const Type* type) { return types_.protocolTypeOf(solver_.resolve(type)); }

const Expr* BodyChecker::inferStateTest(const syntax::ChainExpr& written) {
  const syntax::ChainLink& link = written.links.front();
  const auto* field = llvm::dyn_cast<syntax::FieldExpr>(written.first);
  const auto* state = llvm::dyn_cast<syntax::NameExpr>(link.operand);
  const bool isEquality = link.op == syntax::BinaryOp::Equal || link.op == syntax::BinaryOp::NotEqual;
  if (written.links.size() != 1 || !isEquality || !field || field->field.text != "state" || !state) {
    return nullptr;
  }
  const Expr* handle = infer(*field->object);
  const TypeDecl* decl = protocolTypeOf(handle->type);
  if (!decl) {
    return nullptr;
  }
  auto* test = make<StateExpr>(written.range, basic(TypeKind::Bool), handle);
  test->handle = handle;
  test->protocolType = decl;
  test->state = stateNamed(context_, *decl->protocol, state->name.name);
  if (link.op == syntax::BinaryOp::Equal) {
    return test;
  }
  auto* negation = make<UnaryExpr>(written.range, test->type, test);
  negation->op = UnaryOperator::Not;
  negation->operandKind = OperandKind::Bool;
  negation->operand = test;
  return negation;
}

} // namespace sigilc::check
