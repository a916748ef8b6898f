// What calls require of protocol handles and do to them, and the summary of that for the current declaration.
#include "check/proof/prover.h"

namespace sigilc::check {
namespace {

HandlePath getPath(const Location& location) {
  const Root& root = *location.root;
  HandlePath path{root.constant ? root.constant->index : root.parameter.value_or(0), root.constant != nullptr, {}};
  for (Selector selector : location.path) {
    if (selector.kind != Selector::Kind::Field) {
      break;
    }
    path.fields.push_back(selector.index);
  }
  return path;
}

/// Adds the parameters and constants that the handles may come from.
void addPaths(const Footprint& footprint, std::set<HandlePath>& paths) {
  Handles::forEachAncestor(footprint, [&](const Location* location) {
    if (location->root->isExternal()) {
      paths.insert(getPath(*location));
    }
    return true;
  });
}

Footprint listLocations(llvm::ArrayRef<Dependency> dependencies) {
  const auto locations =
      llvm::map_range(dependencies, [](const Dependency& dependency) { return dependency.location; });
  return {locations.begin(), locations.end()};
}

} // namespace

void Prover::refuseStates(Range range, const llvm::Twine& message, const llvm::Twine& help) {
  if (!isInferring_ && refusedRanges_.insert(range.begin).second) {
    context_.error(Code::ProtocolStateViolation, range, message).help(help);
  }
}

void Prover::assumeInitialStates(Term goal) {
  if (!handles_.hasAssumable() && accumulatorStates_.empty()) {
    return;
  }
  for (Term term : Terms::listSubterms(goal)) {
    if (const Location* location = handles_.findAssumable(term)) {
      summary_.required.insert(getPath(*location));
    } else if (const auto accumulator = accumulatorStates_.find(term); accumulator != accumulatorStates_.end()) {
      accumulator->second = true;
    } else {
      continue;
    }
    smt_.assume(terms_.equal(term, handles_.getInitialState()));
  }
}

void Prover::forEachTestedHandle(const Expr* clause, const Locals& locals, llvm::function_ref<void(Location*)> visit) {
  if (clause && facts_.hasProtocols()) {
    forEachExprWhile(*clause, [&](const Expr& expr) {
      if (const auto* test = llvm::dyn_cast<StateExpr>(&expr)) {
        visit(getLocation(evaluateClause(*test->handle, locals)));
      }
      // Such a test may use names that the clause binds.
      return !llvm::isa<MatchExpr, BlockExpr, LambdaExpr>(expr);
    });
  }
}

void Prover::writeState(const Access& access) {
  if (llvm::any_of(frozen_, [&](const Location* frozen) { return Handles::mayAlias(frozen, access.location); })) {
    refuseStates(access.range,
                 quoted(access.callee) + " may change the state of a handle that background work relies on",
                 "use `§fiber.scope` or a region, which wait for their work to end");
  }
  addPaths({access.location}, summary_.changed);
  handles_.log(access);
}

void Prover::freezeHandles(const Footprint& footprint) {
  llvm::append_range(frozen_, footprint);
  addPaths(footprint, summary_.frozen);
}

void Prover::proveDependencies(const Footprint& footprint, Range range) {
  for (const Dependency& dependency : Handles::listDependencies(footprint)) {
    prove(terms_.negation(handles_.getWriteCondition(dependency.location, dependency.since)), [&] {
      return Obligation{Code::ProtocolStateViolation, range,
                        "the handles that this function value uses are still in the states that it was written for",
                        "write the lambda after the call that changes the state"};
    });
    handles_.log({dependency.location, nullptr, path_, range, {}});
  }
}

Footprint Prover::resolvePaths(const std::set<HandlePath>& paths, const HandleCall& call) {
  Footprint footprint;
  for (const HandlePath& path : paths) {
    const Constant* constant = path.isConstant ? context_.program.constants[path.index] : nullptr;
    Term value = constant ? evaluateConstant(*constant) : call.arguments[path.index];
    const Type* type = constant ? constant->type : call.types[path.index];
    for (unsigned field : path.fields) {
      type = types_.shape(type)->parts[field];
      value = selectPart(value, field, type);
    }
    collectHandles(value, type, footprint);
  }
  llvm::SmallDenseSet<Location*> seen;
  llvm::erase_if(footprint, [&](Location* location) { return !seen.insert(location).second; });
  return footprint;
}

Footprint Prover::getFootprint(const HandleCall& call) {
  Footprint footprint;
  for (auto [argument, type] : llvm::zip(call.arguments, call.types)) {
    collectHandles(argument, type, footprint);
  }
  return footprint;
}

void Prover::applySummary(const HandleSummary& summary, const HandleCall& call) {
  for (Location* location : resolvePaths(summary.required, call)) {
    prove(terms_.equal(handles_.getState(location), handles_.getInitialState()), [&] {
      return Obligation{Code::ProtocolStateViolation, call.range,
                        "the handles that " + quoted(call.callee) + " uses are in their initial state",
                        "it needs that of those in a list, variant or constant, since `requires` cannot name them"};
    });
    handles_.log({location, nullptr, path_, call.range, call.callee});
  }
  freezeHandles(resolvePaths(summary.frozen, call));
  if (summary.changed.empty()) {
    return;
  }
  std::set<HandlePath> constants;
  for (const std::set<HandlePath>* paths : {&summary.required, &summary.changed}) {
    llvm::copy_if(*paths, std::inserter(constants, constants.end()),
                  [](const HandlePath& path) { return path.isConstant; });
  }
  Footprint all = getFootprint(call);
  llvm::append_range(all, listLocations(Handles::listDependencies(all)));
  llvm::append_range(all, resolvePaths(constants, call));
  for (Location* location : resolvePaths(summary.changed, call)) {
    if (!Handles::isDistinct({location}) ||
        llvm::count_if(all, [&](const Location* other) { return Handles::mayAlias(location, other); }) > 1) {
      refuseStates(call.range,
                   "this call may pass one handle twice, but " + quoted(call.callee) + " takes them to be distinct",
                   "");
    }
    writeState({location, terms_.fresh(false), path_, call.range, call.callee});
  }
}

Root Prover::makeResultRoot(const HandleSummary& summary, const HandleCall& call) {
  Root root = handles_.deriveRoot(resolvePaths(summary.returned, call));
  root.isDistinct &= summary.isResultDistinct;
  root.hasNewHandles = summary.returnsNewHandles;
  root.areNewHandlesInitial = summary.areNewHandlesInitial;
  if (summary.returnsNewHandles) {
    root.state = summary.areNewHandlesInitial
                     ? terms_.choose(terms_.fresh(true), handles_.getInitialState(), root.state)
                     : terms_.fresh(false);
  }
  for (Location* location : resolvePaths(summary.resultDependencies, call)) {
    root.dependencies.push_back({location, handles_.getLog().size()});
  }
  return root;
}

Root Prover::makeLibraryResultRoot(const Function* function, const HandleCall& call) {
  Root root = handles_.deriveRoot(getFootprint(call));
  root.hasNewHandles = root.areNewHandlesInitial = root.parents.empty();
  for (unsigned index = 0; function && index < function->generics.types.size(); ++index) {
    root.isDistinct &= !facts_.multiplicities.copiedTypeParameters.contains({function, index}) ||
                       !facts_.mayHoldHandle(call.typeArguments[index]);
  }
  root.isDistinct &= function || root.parents.empty();
  return root;
}

void Prover::passHandles(const Function* function, const HandleCall& call) {
  const Footprint footprint = getFootprint(call);
  // A cleanup runs after its body, which is also the order in which they were proved.
  if (!function || function->module->prefix != "§fiber." ||
      (function->name != "finally" && function->name != "onCancel")) {
    proveDependencies(footprint, call.range);
  } else {
    for (auto [argument, type] : llvm::zip(call.arguments, call.types)) {
      proveDependencies(argument->index < call.firstTerm ? getFootprint(argument, type) : Footprint(), call.range);
    }
  }
  if (!function || facts_.retainsCallbacks(*function)) {
    freezeHandles(listLocations(Handles::listDependencies(footprint)));
  }
}

void Prover::grantTransitions(Range range) {
  for (const StateExpr* target : function_->contract.transitions) {
    Location* location = getLocation(evaluateClause(*target->handle, parameters_));
    const Term state = handles_.encodeState(*target->protocolType, target->state);
    if (function_->contract.changesState || !isCertain(terms_.equal(handles_.getState(location), state))) {
      writeState({location, state, path_, range, function_->name});
    }
  }
}

void Prover::summarizeContract(const Contract& contract) {
  // A transition may consume one handle and return another.
  forEachTestedHandle(contract.changesState ? contract.precondition : nullptr, parameters_,
                      [&](Location* location) { addPaths({location}, summary_.changed); });
}

void Prover::summarizeResult(Term result, const Type* type, Range range) {
  const Footprint footprint = getFootprint(result, type);
  proveDependencies(footprint, range);
  const Footprint dependencies = listLocations(Handles::listDependencies(footprint));
  addPaths(footprint, summary_.returned);
  addPaths(dependencies, summary_.resultDependencies);
  summary_.isResultDistinct &= Handles::isDistinct(footprint);
  Handles::forEachAncestor(footprint, [&](Location* location) {
    if (const Root& root = *location->root; root.hasNewHandles) {
      const auto isAlias = [&](const Location* other) { return Handles::mayAlias(location, other); };
      summary_.returnsNewHandles = true;
      // A caller could not tell that it must leave a handle alone, so it gets one that it cannot use.
      summary_.areNewHandlesInitial &= root.areNewHandlesInitial && llvm::none_of(dependencies, isAlias) &&
                                       llvm::none_of(frozen_, isAlias) &&
                                       isCertain(terms_.negation(handles_.getWriteCondition(location, root.logStart)));
    }
    return true;
  });
}

void Prover::locateConstant(const Constant& constant, Term value) {
  const HandleSummary summary = facts_.getSummary(constant);
  Root root = makeResultRoot(summary, {constant.nameRange, constant.name});
  root.firstTerm = 0;
  if (summary.returnsNewHandles || constant.module->isLibrary) {
    const bool isInitial = summary.areNewHandlesInitial && summary.returned.empty();
    root.constant = isInitial ? &constant : nullptr;
    root.state = isInitial ? nullptr : terms_.fresh(false);
    root.hasNewHandles = !isInitial;
    root.areNewHandlesInitial = false;
  } else if (locations_.contains(value)) {
    return;
  }
  withRoot(value, constant.type, [&] { return root; });
}

} // namespace sigilc::check
