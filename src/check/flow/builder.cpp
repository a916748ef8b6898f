#include "check/flow/builder.h"

#include "check/flow/crossings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <algorithm>

namespace sigilc::check::flow {

using llvm::cast;
using llvm::dyn_cast;

void Builder::addFunction(Shape* signature, llvm::ArrayRef<const Local*> parameters, const Expr& body) {
  functions_.push_back(signature);
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    locals_[parameter] = {getPart(signature, index), functions_.size()};
  }
  graph_.connect(evaluate(body), getExit(signature, Exit::Result));
  functions_.pop_back();
}

void Builder::addTest(const Test& test) {
  functions_.push_back(nullptr);
  for (const Binding& entry : test.world) {
    bind(*entry.pattern, evaluate(*entry.value));
  }
  evaluate(*test.body);
}

Shape* Builder::evaluate(const Expr& expr) {
  Shape* value = evaluateForm(expr);
  // A source of its own lets an error point at the use that is nearest to the boundary.
  if (analysis_.labels && value && value->parts.empty() && !analysis_.labels->getHeldLabels(expr.type).empty()) {
    Shape* labelled = graph_.makeShape(expr.type, expr.range);
    graph_.connect(value, labelled);
    return labelled;
  }
  return value;
}

Shape* Builder::evaluateForm(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Local: return evaluateLocal(*cast<LocalExpr>(expr).local);
  case ExprKind::Function: return evaluateFunctionName(cast<FunctionExpr>(expr), nullptr);
  case ExprKind::Constant: return getExit(evaluateReference(expr, {}), Exit::Result);
  case ExprKind::Extern: return evaluateExtern(cast<ExternExpr>(expr));
  case ExprKind::Call: return evaluateCall(cast<CallExpr>(expr));
  case ExprKind::Construct:
  case ExprKind::List:
  case ExprKind::Map:
  case ExprKind::Tuple:
  case ExprKind::Record: return evaluateComposite(expr);
  case ExprKind::Lambda: {
    Shape* signature = graph_.makeSignature(types_.shape(expr.type), expr.range);
    addFunction(signature, cast<LambdaExpr>(expr).parameters, *cast<LambdaExpr>(expr).body);
    return signature;
  }
  case ExprKind::Field: return getPart(evaluate(*cast<FieldExpr>(expr).record), cast<FieldExpr>(expr).index);
  case ExprKind::Index: {
    Shape* item = getPart(evaluate(*cast<IndexExpr>(expr).list), 0);
    Shape* chosen = derive(expr, evaluate(*cast<IndexExpr>(expr).index));
    graph_.connect(item, chosen);
    return chosen;
  }
  case ExprKind::Unary: {
    Shape* operand = evaluate(*cast<UnaryExpr>(expr).operand);
    return derive(expr, cast<UnaryExpr>(expr).op == UnaryOperator::Length ? nullptr : operand);
  }
  case ExprKind::Binary: return evaluateChain(cast<BinaryExpr>(expr));
  case ExprKind::Ascribe: {
    // A function's result may gain a label here.
    Shape* value = graph_.makeShape(expr.type, expr.range);
    graph_.connect(evaluate(*cast<AscribeExpr>(expr).value), value);
    return value;
  }
  case ExprKind::Block:
    for (const Binding& binding : cast<BlockExpr>(expr).bindings) {
      bind(*binding.pattern, evaluate(*binding.value));
    }
    return evaluate(*cast<BlockExpr>(expr).result);
  case ExprKind::Match: return evaluateMatch(cast<MatchExpr>(expr));
  case ExprKind::Using: return evaluateUsing(cast<UsingExpr>(expr));
  case ExprKind::ListOperation: return evaluateListOperation(cast<ListOperationExpr>(expr));
  case ExprKind::Region: return evaluateRegion(cast<RegionExpr>(expr));
  case ExprKind::Literal:
  case ExprKind::Fault:
  case ExprKind::State: return nullptr;
  }
  std::unreachable();
}

Shape* Builder::evaluateLocal(const Local& local) {
  const BoundLocal bound = locals_.lookup(&local);
  if (!analysis_.labels) {
    for (const Shape* closure : llvm::drop_begin(functions_, bound.functionDepth)) {
      graph_.gather(bound.shape, closure->node);
    }
  }
  return bound.shape;
}

Shape* Builder::evaluateReference(const Expr& name, llvm::ArrayRef<const Type*> typeArguments) {
  const unsigned node = analysis_.references.findNode(name).value_or(0);
  if (Shape* signature = signatures_.lookup(node)) {
    return signature;
  }
  return instantiate(analysis_.summaries[node],
                     {name.range, &analysis_.references.getDeclaration(node),
                      analysis_.references.getSignatureType(node), typeArguments},
                     graph_, analysis_.steps);
}

Shape* Builder::evaluateFunctionName(const FunctionExpr& name, const Expr* handle) {
  const Function& function = *name.function;
  const bool crosses = analysis_.labels && !module_.isLibrary && isCrossing(types_, function);
  if (!crosses && !(analysis_.labels && function.isTransform)) {
    return evaluateReference(name, name.arguments.types);
  }
  Shape* signature = graph_.makeSignature(name.type, name.range);
  const llvm::ArrayRef<Shape*> parameters = signature->parts.drop_back(exitCount);
  const NodeId arguments = graph_.addNode();
  for (Shape* parameter : parameters) {
    graph_.gather(parameter, arguments);
  }
  if (crosses) {
    // What comes back across a boundary is new data.
    const auto* boundary = handle ? dyn_cast<ConstantExpr>(&withoutAscriptions(*handle)) : nullptr;
    graph_.sinks.push_back({arguments,
                            {boundary ? boundary->constant : nullptr, handle ? handle->range : name.range},
                            &analysis_.steps.emplace_back(name.range, nullptr, nullptr)});
    return signature;
  }
  // A transform is trusted with its result, but its body may cross a boundary too.
  Shape* inner = evaluateReference(name, name.arguments.types);
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    graph_.connect(parameter, getPart(inner, index));
  }
  TransformSet transforms;
  transforms.set(function.index);
  graph_.scatter(arguments, getExit(signature, Exit::Result), graph_.addPassage({name.range, &function, transforms}));
  for (const Exit exit : {Exit::Failure, Exit::Fault}) {
    graph_.connect(getExit(inner, exit), getExit(signature, exit));
  }
  return signature;
}

Shape* Builder::evaluateExtern(const ExternExpr& name) {
  const auto [entry, isNew] = analysis_.externSummaries.try_emplace(name.member);
  if (isNew) {
    entry->second = summarizeExtern(types_, *name.member, analysis_.labels != nullptr);
  }
  return instantiate(entry->second, {name.range, name.member, name.member->type, name.arguments.types}, graph_,
                     analysis_.steps);
}

Shape* Builder::evaluateCall(const CallExpr& call) {
  const Expr* handle = analysis_.labels ? findCrossingHandle(types_, call) : nullptr;
  const size_t sourceCount = graph_.sources.size();
  Shape* callee = handle ? evaluateFunctionName(cast<FunctionExpr>(withoutAscriptions(*call.callee)), handle)
                         : evaluate(*call.callee);
  // An error about a labelled parameter points at its argument.
  const auto newSources = llvm::MutableArrayRef(graph_.sources).drop_front(sourceCount);
  for (size_t index = 0; !newSources.empty() && index < call.arguments.size(); ++index) {
    Graph::forEachDataNode(getPart(callee, index), [&](NodeId node) {
      if (Source* source = std::ranges::find(newSources, node, &Source::node); source != newSources.end()) {
        source->range = call.arguments[index]->range;
      }
    });
  }
  return apply(callee, llvm::map_to_vector(call.arguments, [&](const Expr* argument) { return evaluate(*argument); }));
}

Shape* Builder::apply(Shape* function, llvm::ArrayRef<Shape*> arguments) {
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    graph_.connect(argument, getPart(function, index));
  }
  for (const Exit exit : {Exit::Failure, Exit::Fault}) {
    graph_.connect(getExit(function, exit), getExit(functions_.back(), exit));
  }
  return getExit(function, Exit::Result);
}

Shape* Builder::evaluateComposite(const Expr& expr) {
  Shape* whole = graph_.makeShape(expr.type, expr.range);
  const auto* construct = dyn_cast<ConstructExpr>(&expr);
  // The children of a map alternate between keys and values.
  const size_t period = expr.kind == ExprKind::List ? 1 : expr.kind == ExprKind::Map ? 2 : SIZE_MAX;
  size_t index = 0;
  forEachChild(expr, [&](const Expr& child) {
    graph_.connect(evaluate(child),
                   construct ? getPayload(whole, *construct->variant, index) : getPart(whole, index % period));
    ++index;
  });
  return whole;
}

Shape* Builder::derive(const Expr& expr, llvm::ArrayRef<Shape*> operands) {
  Shape* result = graph_.makeShape(expr.type, expr.range);
  if (analysis_.labels && result) {
    const NodeId hub = result->parts.empty() ? result->node : graph_.addNode();
    for (Shape* operand : operands) {
      graph_.gather(operand, hub);
    }
    graph_.scatter(hub, hub == result->node ? nullptr : result);
  }
  return result;
}

Shape* Builder::evaluateChain(const BinaryExpr& chain) {
  llvm::SmallVector<const BinaryExpr*, 8> links{&chain};
  while (const auto* left = dyn_cast<BinaryExpr>(links.back()->left)) {
    links.push_back(left);
  }
  Shape* value = evaluate(*links.back()->left);
  for (const BinaryExpr* link : llvm::reverse(links)) {
    const std::array operands{value, evaluate(*link->right)};
    const bool joinsLists = link->op == BinaryOperator::Concat && link->operandKind == OperandKind::List;
    const bool compares = link->op >= BinaryOperator::Equal && link->op <= BinaryOperator::GreaterEqual;
    value = derive(*link, joinsLists || compares ? llvm::ArrayRef<Shape*>() : operands);
    for (Shape* operand : operands) {
      graph_.connect(joinsLists ? operand : nullptr, value);
    }
  }
  return value;
}

void Builder::bind(const Pattern& pattern, Shape* value) {
  if (pattern.local) {
    locals_[pattern.local] = {value, functions_.size()};
  }
  for (auto [index, part] : llvm::enumerate(pattern.parts)) {
    bind(*part, pattern.variant ? getPayload(value, *pattern.variant, index)
                                : getPart(value, pattern.kind == PatternKind::List ? 0 : index));
  }
  if (pattern.rest) {
    bind(*pattern.rest, value);
  }
}

Shape* Builder::evaluateMatch(const MatchExpr& match) {
  Shape* subject = evaluate(*match.subject);
  Shape* result = graph_.makeShape(match.type, match.range);
  for (const Arm& arm : match.arms) {
    bind(*arm.pattern, subject);
    if (arm.guard) {
      evaluate(*arm.guard);
    }
    graph_.connect(evaluate(*arm.body), result);
  }
  return result;
}

Shape* Builder::evaluateUsing(const UsingExpr& scope) {
  Shape* owned = evaluate(*scope.resource);
  const NodeId firstInnerNode = graph_.size();
  Shape* resource = graph_.makeShape(scope.local->type, scope.local->range);
  graph_.connect(getPart(owned, 0), resource);
  locals_[scope.local] = {resource, functions_.size()};
  Shape* result = evaluate(*scope.body);
  if (!analysis_.labels && resource) {
    analysis_.usings.push_back(&scope);
    const Token token = analysis_.usings.size();
    graph_.sources.push_back({resource->node, token, scope.local->range, {}, nullptr, firstInnerNode});
    graph_.sinks.push_back({graph_.addNode(), {.resource = token}, nullptr});
    graph_.gather(result, graph_.sinks.back().node);
  }
  return result;
}

Shape* Builder::evaluateListOperation(const ListOperationExpr& operation) {
  Shape* list = evaluate(*operation.list);
  Shape* function = evaluate(*operation.function);
  Shape* result = graph_.makeShape(operation.type, operation.range);
  if (operation.op == ListOperator::Reduce) {
    graph_.connect(evaluate(*operation.initial), result);
    graph_.connect(apply(function, {result, getPart(list, 0)}), result);
  } else {
    Shape* returned = apply(function, getPart(list, 0));
    graph_.connect(operation.op == ListOperator::Map ? returned : getPart(list, 0), getPart(result, 0));
  }
  return result;
}

Shape* Builder::evaluateRegion(const RegionExpr& region) {
  for (const Expr* setting : {region.width, region.jitterMs, region.windowMs}) {
    if (setting) {
      evaluate(*setting);
    }
  }
  Shape* child = graph_.makeShape(region.childResult, region.range);
  for (const Spawn& spawn : region.spawns) {
    Shape* item = spawn.list ? getPart(evaluate(*spawn.list), 0) : nullptr;
    Shape* work = evaluate(*spawn.work);
    graph_.connect(spawn.list ? apply(work, item) : work, child);
  }
  // Result has Ok and then Err, and ConcurrentOutcome has Failure and then Success.
  Shape* outcomes = graph_.makeShape(region.type, region.range);
  graph_.connect(getPart(child, 0), getPart(getPart(outcomes, 0), 1));
  graph_.connect(getPart(child, 1), getPart(getPart(outcomes, 0), 0));
  if (region.stopOn) {
    apply(evaluate(*region.stopOn), getPart(child, 1));
  }
  return outcomes;
}

} // namespace sigilc::check::flow
