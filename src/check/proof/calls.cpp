// Calls and their contracts.
#include "check/proof/prover.h"

#include <llvm/Support/SaveAndRestore.h>

namespace sigilc::check {
namespace {

using llvm::dyn_cast;

/// These call their first argument for each item of their second, as `map` does.
bool mapsOverItems(const Function& function) {
  return function.module->prefix == "§list." && (function.name == "forEach" || function.name == "mapEach");
}

} // namespace

Term Prover::evaluateCall(const CallExpr& call) {
  const auto* name = dyn_cast<FunctionExpr>(&withoutAscriptions(*call.callee));
  const Type* type = types_.shape(name ? name->type : call.callee->type);
  if (name && mapsOverItems(*name->function) && llvm::isa<LambdaExpr, FunctionExpr>(call.arguments[0])) {
    const Term results = evaluateMap(*call.arguments[1], *call.arguments[0], types_.shape(type->parts[0])->result());
    return name->function->name == "mapEach" ? results : arbitrary(call.type);
  }
  const bool isExtern = llvm::isa<ExternExpr>(call.callee);
  const Footprint closure = name || isExtern ? Footprint() : getFootprint(evaluate(*call.callee), call.callee->type);
  const size_t firstTerm = terms_.count();
  ++argumentDepth_;
  const TermList arguments = flowAll(call.arguments, [&](size_t index) { return type->parts[index]; });
  --argumentDepth_;
  if (name) {
    const Term result = callFunction(*name, arguments, call.range, firstTerm, true);
    conform(result, type->result(), call.type, call.range);
    return result;
  }
  const HandleCall handleCall{call.range, {}, arguments, type->parameters()};
  const Term result = callValue(closure, handleCall, call.type);
  return isExtern ? withRoot(result, call.type, [&] { return makeLibraryResultRoot(nullptr, handleCall); }) : result;
}

Term Prover::callValue(const Footprint& closure, const HandleCall& call, const Type* result) {
  if (facts_.hasProtocols() && clauseDepth_ == 0) {
    proveDependencies(closure, call.range);
    passHandles(nullptr, call);
  }
  const Term value = withRoot(terms_.fresh(isBool(result)), result, [&] {
    Footprint parents = getFootprint(call);
    llvm::append_range(parents, closure);
    return handles_.deriveRoot(parents);
  });
  return typed(value, result);
}

/// The reference asks no proof of a recursive call nested in arguments, so programs leave unsaid that their counters
/// are not negative. When only that is missing, a test at run time stands in for the proof.
bool Prover::mayCheckAtRunTime(const Function& callee, Term goal) {
  if (isInferring_ || &callee != function_ || argumentDepth_ == 0 || testsState(callee.contract.precondition)) {
    return false;
  }
  const Term fails = terms_.both(path_, terms_.negation(goal));
  Term areCounters = terms_.boolean(true);
  for (const Local* parameter : callee.parameters) {
    if (types_.shape(parameter->type)->is(TypeKind::Int)) {
      areCounters = terms_.both(areCounters, terms_.atMost(terms_.integer(0), locals_.lookup(parameter)));
    }
  }
  return smt_.ask(fails) == SmtScope::Answer::Possible &&
         smt_.ask(terms_.both(fails, areCounters)) == SmtScope::Answer::Impossible;
}

void Prover::noteIfOutermost(const Expr& value) {
  if (const auto* call = dyn_cast<CallExpr>(&withoutAscriptions(value))) {
    outermost_.insert(&withoutAscriptions(*call->callee));
  }
}

void Prover::proveRequires(const FunctionExpr& name, const Locals& parameters, Range range, bool isDirect) {
  const Function& function = *name.function;
  const Expr& clause = *function.contract.precondition;
  std::vector<Mention> mentions;
  const Term goal = evaluateClause(clause, parameters, &mentions);
  // Existing programs nest library calls without proof. Those functions handle a bad argument at run time.
  if (function.module->isLibrary && !outermost_.contains(&name) && !goal->isFalse() && !testsState(&clause)) {
    return;
  }
  if (mayCheckAtRunTime(function, goal)) {
    outcome_ = Outcome::NeedsEntryCheck;
    return assume(goal);
  }
  prove(goal, [&] {
    const bool isAboutState = testsState(&clause);
    return Obligation{
        isAboutState ? Code::ProtocolStateViolation : Code::UnprovedRequires,
        range,
        (isDirect ? "this call of " : "every call of ") + quoted(function.module->prefix + function.name) + " meets " +
            clauseText(clause),
        isAboutState ? "an earlier call may have changed the state; a parameter's state is known only from `requires`"
        : isDirect   ? "test the arguments with `match` first, or require the same of the caller"
                     : "pass a lambda that tests its arguments before it makes the call",
        function.module->isLibrary ? Range() : clause.range,
        mentions};
  });
}

void Prover::proveDescent(const Function& callee, const Locals& parameters, Range range) {
  const Exprs components = callee.contract.measure;
  Term descends = terms_.boolean(false);
  Term descendsWithinBounds = descends;
  Term isLevel = terms_.boolean(true);
  std::vector<Mention> mentions;
  for (auto [component, own, before] : llvm::zip(components, function_->contract.measure, measure_)) {
    const Term after = evaluateClause(*component, parameters);
    const Term falls = terms_.both(isLevel, terms_.less(after, before));
    // A parameter itself cannot fall for ever, since Int overflow is a fault.
    const Term isBounded = llvm::isa<LocalExpr>(own) ? terms_.boolean(true) : terms_.atMost(terms_.integer(0), before);
    descends = terms_.either(descends, falls);
    descendsWithinBounds = terms_.either(descendsWithinBounds, terms_.both(falls, isBounded));
    isLevel = terms_.both(isLevel, terms_.equal(after, before));
    mentions.push_back({"measure before", before});
    mentions.push_back({"after", after});
  }
  const Range clause = components.front()->range.to(components.back()->range);
  const std::string measure = quoted(context_.sources.text(clause));
  prove(descends, [&] {
    return Obligation{Code::MeasureNotDecreasing,
                      range,
                      "this call of " + quoted(callee.name) + " makes " + measure + " smaller",
                      "choose a measure that falls at every recursive call",
                      clause,
                      mentions};
  });
  prove(terms_.implies(descends, descendsWithinBounds), [&] {
    return Obligation{Code::MeasureUnbounded,
                      range,
                      measure + " is at least 0 at this call of " + quoted(callee.name),
                      "bound it with `requires`, or end the recursion with `≥` or `≤` instead of `=`",
                      clause,
                      mentions};
  });
}

Term Prover::makeCallTerm(const FunctionExpr& name, llvm::ArrayRef<Term> arguments) {
  if (!facts_.isRepeatable(name)) {
    return terms_.fresh(isBool(name.type->result()));
  }
  // Values of different types may be one number to the solver.
  std::string symbol = "call" + std::to_string(name.function->index);
  for (const Type* type : resolveTypeArguments(name.arguments.types)) {
    symbol += "_" + std::to_string(typeNumbers_.try_emplace(type, typeNumbers_.size()).first->second);
  }
  return terms_.apply(symbol, arguments, isBool(name.type->result()));
}

Term Prover::callFunction(const FunctionExpr& name, llvm::ArrayRef<Term> arguments, Range range, size_t firstTerm,
                          bool isDirect) {
  const Function& function = *name.function;
  const Contract& contract = function.contract;
  const Type* type = name.type->result();
  const Term result = makeCallTerm(name, arguments);
  // A call in a clause is never made, so nothing says that it would return.
  if (clauseDepth_ != 0) {
    return withRoot(result, type, [&] { return makeUnknownRoot(); });
  }
  if (function.name == "range" && function.module->prefix == "§numeric.") {
    Known& range = known_[result];
    range.sources.emplace();
    range.least = arguments[0];
    range.greatest = arguments[1];
  }
  Locals parameters;
  for (auto [parameter, argument] : llvm::zip(function.parameters, arguments)) {
    parameters[parameter] = argument;
  }
  const HandleCall call{range, function.name, arguments, name.type->parameters(), name.arguments.types, firstTerm};
  const TypeList outerTypeArguments = std::exchange(typeArguments_, resolveTypeArguments(name.arguments.types));
  if (contract.precondition) {
    const llvm::SaveAndRestore requiring(requiringCall_, &call);
    proveRequires(name, parameters, range, isDirect);
  }
  if (!measure_.empty() && !contract.measure.empty() && facts_.shareCycle(function, *function_)) {
    proveDescent(function, parameters, range);
  }
  if (facts_.hasProtocols()) {
    const HandleSummary& summary = facts_.getSummary(function);
    passHandles(&function, call);
    applySummary(summary, call);
    withRoot(result, type, [&] {
      return function.module->isLibrary ? makeLibraryResultRoot(&function, call) : makeResultRoot(summary, call);
    });
  }
  if (contract.postcondition) {
    parameters[contract.result] = result;
    // The clause tells apart the handles of a result, which otherwise share one state.
    forEachTestedHandle(contract.postcondition, parameters, [&](Location* location) {
      if (const Location* whole = locations_.lookup(result); whole && whole->root == location->root) {
        handles_.getState(location);
        location->state = terms_.fresh(false);
      }
    });
    assume(evaluateClause(*contract.postcondition, parameters));
  }
  typeArguments_ = outerTypeArguments;
  return typed(result, type);
}

} // namespace sigilc::check
