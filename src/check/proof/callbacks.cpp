// Functions that are called later: function values, list operators and regions.
#include "check/proof/prover.h"
#include "check/solver.h"

namespace sigilc::check {

using llvm::dyn_cast;

bool Prover::isLocalTo(const Callback& callback, Location* location) {
  bool isLocal = true;
  Handles::forEachAncestor({location}, [&](const Location* ancestor) {
    const Root& root = *ancestor->root;
    const bool isOwned = root.isDistinct && llvm::is_contained(callback.ownedRoots, &root);
    isLocal &= isOwned || (root.firstTerm >= callback.firstTerm && !root.isExternal());
    return !isOwned;
  });
  return isLocal;
}

void Prover::refuseRepeatedWrites(const Callback& callback) {
  const llvm::ArrayRef<Access> accesses = handles_.getLog().drop_front(callback.logStart);
  for (const Access& write : accesses) {
    const auto isSharedAlias = [&](const Access& other) {
      return Handles::mayAlias(write.location, other.location) && !isLocalTo(callback, other.location);
    };
    if (write.newState && llvm::any_of(accesses, isSharedAlias)) {
      refuseStates(write.range,
                   quoted(write.callee) + " may change the state of one handle, and may be called more than once",
                   "move the call out of the callback, or give each call a handle of its own");
    }
  }
}

void Prover::finishCallback(Callback& callback) {
  callback.ownedRoots.clear();
  llvm::SmallDenseSet<const Location*> dependencies;
  // The condition of a callback that never returns is known to be false afterwards, but its writes have happened.
  for (const Access& access : handles_.getLog().drop_front(callback.logStart).vec()) {
    if (!isLocalTo(callback, access.location)) {
      if (access.newState) {
        handles_.log({access.location, terms_.fresh(false), path_, access.range, access.callee});
      }
      if (dependencies.insert(access.location).second) {
        callback.dependencies.push_back(access.location);
      }
    }
  }
}

void Prover::applyLater(const Expr& function, Callback& callback, llvm::function_ref<TermList()> makeArguments) {
  const Type* own = types_.shape(function.type);
  const Footprint closure =
      llvm::isa<LambdaExpr, FunctionExpr>(function) ? Footprint() : getFootprint(evaluate(function), function.type);
  proveDependencies(closure, function.range);
  callback.firstTerm = terms_.count();
  callback.logStart = handles_.getLog().size();
  {
    const Branch called(*this, terms_.both(callback.condition, terms_.fresh(true)));
    const TermList arguments = makeArguments();
    for (auto [argument, from, to] : llvm::zip(arguments, callback.argumentTypes, own->parameters())) {
      conform(argument, from, to, function.range);
    }
    Term value = nullptr;
    if (const auto* lambda = dyn_cast<LambdaExpr>(&function)) {
      for (auto [parameter, argument] : llvm::zip(lambda->parameters, arguments)) {
        bind(*parameter, argument);
      }
      value = flow(*lambda->body, own->result());
    } else if (const auto* name = dyn_cast<FunctionExpr>(&function)) {
      value = callFunction(*name, arguments, function.range, terms_.count(), false);
    } else {
      value = callValue(closure, {function.range, {}, arguments, own->parameters()}, own->result());
    }
    conform(value, own->result(), callback.resultType, function.range);
    describeResult(callback, getFootprint(value, own->result()), function.range);
  }
  if (callback.isRepeated) {
    refuseRepeatedWrites(callback);
  }
  finishCallback(callback);
}

Root Prover::makeArgumentRoot(const Footprint& parents, Term state) {
  Root root = handles_.deriveRoot(parents);
  root.state = state;
  root.hasNewHandles = root.areNewHandlesInitial = true;
  return root;
}

void Prover::describeResult(Callback& callback, const Footprint& footprint, Range range) {
  proveDependencies(footprint, range);
  callback.result = handles_.deriveRoot(footprint);
  callback.result.isDistinct &= !callback.isRepeated || llvm::all_of(footprint, [&](Location* location) {
    return isLocalTo(callback, location);
  });
  // The facts that tell the state hold only inside the callback.
  const Term initial = handles_.getInitialState();
  if (Term& state = callback.result.state; !state->isConstant()) {
    const Term hypothesis = terms_.equal(callback.argumentState ? callback.argumentState : initial, initial);
    const Term isInitial = terms_.implies(hypothesis, terms_.equal(state, initial));
    state = isCertain(isInitial) ? initial : terms_.fresh(false);
  }
}

Term Prover::evaluateFunctionValue(const Expr& function, const Type* target) {
  if (clauseDepth_ != 0) {
    return arbitrary(target);
  }
  Callback callback{.argumentTypes = TypeList(target->parameters()),
                    .resultType = target->result(),
                    .condition = terms_.boolean(true),
                    .isRepeated = !facts_.multiplicities.calledOnce.contains(&function)};
  // The result may hold the arguments' handles, whose states each call adds.
  callback.argumentState = terms_.fresh(false);
  applyLater(function, callback, [&] {
    return TermList(llvm::map_range(target->parameters(), [&](const Type* type) {
      return withRoot(arbitrary(type), type, [&] { return makeArgumentRoot({}, callback.argumentState); });
    }));
  });
  return withRoot(terms_.fresh(false), target, [&] {
    for (Location* location : callback.dependencies) {
      callback.result.dependencies.push_back({location, handles_.getLog().size()});
    }
    return callback.result;
  });
}

Prover::Callback Prover::applyToItems(Term items, const Expr& list, const Expr& function, const Type* result,
                                      std::optional<Term> initial) {
  const Type* shape = types_.shape(list.type);
  const Type* element = shape->is(TypeKind::List) ? shape->element() : types_.shape(function.type)->parameters().back();
  Callback callback{.argumentTypes = initial ? TypeList{result, element} : TypeList{element},
                    .resultType = result,
                    .condition = terms_.less(terms_.integer(0), lengthOf(items)),
                    .result = makeUnknownRoot()};
  if (clauseDepth_ != 0) {
    return callback;
  }
  applyLater(function, callback, [&] {
    TermList arguments;
    if (initial) {
      callback.argumentState = terms_.fresh(false);
      arguments.push_back(withRoot(arbitrary(result), result, [&] {
        accumulatorStates_[callback.argumentState] = false;
        return makeArgumentRoot(getFootprint(*initial, result), callback.argumentState);
      }));
    }
    arguments.push_back(anyItem(items, element));
    for (Term argument : arguments) {
      if (const Location* location = locations_.lookup(argument)) {
        callback.ownedRoots.push_back(location->root);
      }
    }
    return arguments;
  });
  return callback;
}

/// The accumulator's handles are taken to be in their initial state when a call needs that, and proved so by induction.
Term Prover::evaluateReduce(const ListOperationExpr& operation) {
  const Term items = evaluate(*operation.list);
  const Term initial = flow(*operation.initial, operation.type);
  const Footprint start = getFootprint(initial, operation.type);
  const Term startsInitial = terms_.equal(handles_.getAnyState(start), handles_.getInitialState());
  const Callback step = applyToItems(items, *operation.list, *operation.function, operation.type, initial);
  return withRoot(arbitrary(operation.type), operation.type, [&] {
    const bool staysInitial = step.result.state == handles_.getInitialState();
    const bool isDistinct = Handles::isDistinct(start) && step.result.isDistinct;
    if (accumulatorStates_.lookup(step.argumentState)) {
      prove(terms_.both(startsInitial, terms_.boolean(staysInitial && isDistinct)), [&] {
        return Obligation{Code::ProtocolStateViolation, operation.function->range,
                          "the accumulator's handles are distinct and in their initial state at each step",
                          "write the loop as a recursive function, whose contract can name the states"};
      });
    }
    accumulatorStates_.erase(step.argumentState);
    Root root = step.result;
    llvm::append_range(root.parents, start);
    llvm::append_range(root.dependencies, Handles::listDependencies(start));
    root.isDistinct = isDistinct;
    root.state = terms_.choose(terms_.both(startsInitial, terms_.boolean(staysInitial)), handles_.getInitialState(),
                               terms_.fresh(false));
    return root;
  });
}

Term Prover::evaluateMap(const Expr& list, const Expr& function, const Type* target) {
  const Term items = evaluate(list);
  const Callback callback = applyToItems(items, list, function, target);
  return withRoot(withLength(lengthOf(items)), target, [&] { return callback.result; });
}

Term Prover::evaluateFilter(const ListOperationExpr& operation, const Type* target) {
  const Term items = evaluate(*operation.list);
  applyToItems(items, *operation.list, *operation.function, types_.basic(TypeKind::Bool));
  const Term kept = withHandlesOf(terms_.fresh(false), operation.type, items, operation.type);
  smt_.assume(terms_.atMost(lengthOf(kept), lengthOf(items)));
  known_[kept].sources = TermList{items};
  conform(kept, operation.type, types_.list(target), operation.range);
  return kept;
}

Prover::Callback Prover::evaluateSpawn(const Spawn& spawn, const Type* childResult) {
  if (spawn.list) {
    return applyToItems(evaluate(*spawn.list), *spawn.list, *spawn.work, childResult);
  }
  Callback callback{.isRepeated = false, .firstTerm = terms_.count(), .logStart = handles_.getLog().size()};
  {
    const Branch started(*this, terms_.fresh(true));
    describeResult(callback, getFootprint(flow(*spawn.work, childResult), childResult), spawn.range);
  }
  finishCallback(callback);
  return callback;
}

Term Prover::evaluateRegion(const RegionExpr& region) {
  for (const Expr* setting : {region.width, region.jitterMs, region.windowMs}) {
    if (setting) {
      evaluate(*setting);
    }
  }
  const size_t regionStart = handles_.getLog().size();
  if (region.stopOn) {
    flow(*region.stopOn, types_.function(region.childResult->parts[1], {}, types_.basic(TypeKind::Bool)));
  }
  Footprint results;
  for (const Spawn& spawn : region.spawns) {
    const Callback child = evaluateSpawn(spawn, region.childResult);
    // Children run in any order. A read after another child's write has already found the state unknown.
    const llvm::ArrayRef<Access> earlier = handles_.getLog().slice(regionStart, child.logStart - regionStart);
    for (const Access& write : handles_.getLog().drop_front(child.logStart)) {
      if (write.newState && llvm::any_of(earlier, [&](const Access& other) {
            return Handles::mayAlias(write.location, other.location);
          })) {
        refuseStates(write.range, quoted(write.callee) + " may change the state of a handle that another child uses",
                     "");
      }
    }
    if (facts_.mayHoldHandle(region.childResult)) {
      results.push_back(handles_.select(handles_.addRoot(child.result), {Selector::Kind::Contents}));
    }
  }
  return withRoot(arbitrary(region.type), region.type, [&] { return handles_.deriveRoot(results); });
}

} // namespace sigilc::check
