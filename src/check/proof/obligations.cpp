// Asking the solver, and wording its counter-examples.
#include "check/proof/prover.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sigilc::check {
namespace {

constexpr size_t maxMentions = 6;
constexpr unsigned longPath = 32;
/// Constants and constraints may name each other; this far in, their values are taken as unknown.
constexpr unsigned maxClauseDepth = 8;

} // namespace

Prover::Prover(Context& context, Z3& z3, ProgramFacts& facts, std::optional<HandleSummary> summary)
    : context_(context), types_(context.program.types), facts_(facts), smt_(z3), path_(terms_.boolean(true)),
      isInferring_(summary.has_value()), summary_(std::move(summary).value_or(HandleSummary())) {}

Prover::Outcome Prover::proveFunction(const Function& function) {
  function_ = &function;
  for (auto [index, parameter] : llvm::enumerate(function.parameters)) {
    const Term value = withRoot(terms_.fresh(isBool(parameter->type)), parameter->type,
                                [&] { return Root{.parameter = static_cast<unsigned>(index)}; });
    bind(*parameter, typed(value, parameter->type));
  }
  const Contract& contract = function.contract;
  parameters_ = locals_;
  if (contract.precondition) {
    const Term precondition = evaluateClause(*contract.precondition, parameters_);
    prove(&function == function.module->main ? precondition : terms_.boolean(true), [&] {
      return Obligation{Code::UnprovedRequires, contract.precondition->range,
                        "the start of the program meets " + clauseText(*contract.precondition),
                        "nothing is known when `main` starts; test it with `match` instead"};
    });
    assume(precondition);
    summarizeContract(contract);
  }
  for (const Expr* component : contract.measure) {
    measure_.push_back(evaluateClause(*component, parameters_));
  }
  flow(*function.body, function.type->result(), Role::Result);
  return outcome_;
}

void Prover::proveEnsures(Term result, Range range) {
  const Function& function = *function_;
  const Contract& contract = function.contract;
  if (contract.postcondition) {
    parameters_[contract.result] = result;
    grantTransitions(range);
  }
  summarizeResult(result, function.type->result(), range);
  if (!contract.postcondition) {
    return;
  }
  std::vector<Mention> mentions;
  prove(evaluateClause(*contract.postcondition, parameters_, &mentions), [&] {
    return Obligation{Code::UnprovedEnsures,
                      range,
                      "this result of " + quoted(function.name) + " meets " + clauseText(*contract.postcondition),
                      "handle that case in the body, rule it out with `requires`, or promise less",
                      contract.postcondition->range,
                      mentions};
  });
}

void Prover::proveValue(llvm::ArrayRef<Binding> bindings, const Expr& value, const Type* type) {
  for (const Binding& binding : bindings) {
    matchPattern(*binding.pattern, flow(*binding.value, binding.pattern->type));
  }
  summarizeResult(flow(value, type), type, value.range);
}

Term Prover::evaluateClause(const Expr& clause, Locals locals, std::vector<Mention>* mentions) {
  if (clauseDepth_ == maxClauseDepth) {
    return withRoot(terms_.fresh(isBool(clause.type)), clause.type, [&] { return makeUnknownRoot(); });
  }
  const llvm::SaveAndRestore evaluated(isValueEvaluated_, false);
  const llvm::SaveAndRestore depth(clauseDepth_, clauseDepth_ + 1);
  const llvm::SaveAndRestore collector(mentions_, mentions);
  std::swap(locals, locals_);
  const Term value = evaluate(clause);
  std::swap(locals, locals_);
  return value;
}

bool Prover::isEvaluated(const Expr& expr) const {
  if (const auto* field = llvm::dyn_cast<FieldExpr>(&expr)) {
    return isEvaluated(*field->record);
  }
  if (const auto* item = llvm::dyn_cast<IndexExpr>(&expr)) {
    return isEvaluated(*item->list);
  }
  if (const auto* tuple = llvm::dyn_cast<TupleExpr>(&expr)) {
    return llvm::all_of(tuple->members, [&](const Expr* member) { return isEvaluated(*member); });
  }
  const auto* name = llvm::dyn_cast<LocalExpr>(&expr);
  return name && !unevaluatedLocals_.contains(name->local);
}

TypeList Prover::resolveTypeArguments(llvm::ArrayRef<const Type*> arguments) {
  TypeList resolved;
  for (const Type* argument : arguments) {
    const Type* erased = types_.erase(argument);
    resolved.push_back(typeArguments_.empty() ? erased : types_.erase(types_.substitute(erased, {typeArguments_, {}})));
  }
  return resolved;
}

std::string Prover::clauseText(const Expr& clause) const {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(context_.sources.text(clause.range), words);
  return quoted(llvm::join(words, " "));
}

std::string Prover::counterExample(Term goal, llvm::ArrayRef<Mention> mentions) {
  std::vector<std::string> shown;
  const auto show = [&](const Mention& mention) {
    if (std::string text = mention.text + "=" + smt_.valueOf(mention.term);
        text.back() != '=' && !llvm::is_contained(shown, text)) {
      shown.push_back(std::move(text));
    }
  };
  const llvm::SetVector<Term> relevant = Terms::listSubterms(goal);
  for (const Mention& mention : named_) {
    if (!mention.term->isConstant() && relevant.contains(mention.term) && shown.size() < maxMentions) {
      show(mention);
    }
  }
  const size_t causes = shown.size();
  llvm::for_each(mentions.take_front(maxMentions), show);
  const llvm::ArrayRef<std::string> all = shown;
  const llvm::StringRef link = causes == 0 || causes == all.size() ? "" : ", which gives ";
  return all.empty() ? ""
                     : "counter-example: " + llvm::join(all.take_front(causes), ", ") + link.str() +
                           llvm::join(all.drop_front(causes), ", ");
}

SmtScope::Answer Prover::canFail(Term goal) {
  // Far down a long match, the path lists every earlier arm. Its short conditions usually settle the question.
  Term nearest = terms_.negation(goal);
  for (Term condition : conditions_) {
    nearest = condition->depth > longPath ? nearest : terms_.both(condition, nearest);
  }
  if (path_->depth > longPath && smt_.ask(nearest) == SmtScope::Answer::Impossible) {
    return SmtScope::Answer::Impossible;
  }
  return smt_.ask(terms_.both(path_, terms_.negation(goal)));
}

void Prover::prove(Term goal, llvm::function_ref<Obligation()> describe) {
  if (clauseDepth_ != 0) {
    return;
  }
  assumeInitialStates(goal);
  if (isInferring_) {
    return;
  }
  const SmtScope::Answer answer = canFail(goal);
  if (answer == SmtScope::Answer::Possible || answer == SmtScope::Answer::TooHard) {
    const Obligation obligation = describe();
    Diagnostic& error = context_.error(obligation.code, obligation.range, "cannot prove that " + obligation.claim);
    if (answer == SmtScope::Answer::Possible) {
      error.help(counterExample(goal, obligation.mentions)).help(obligation.advice);
    } else {
      error.help("the solver reached its resource limit; split the function, or simplify the clause");
    }
    if (obligation.clause.valid()) {
      error.note(obligation.clause, "the clause is here");
    }
    // One mistake is reported once; but a goal that is plainly false would hide every later one.
    assume(goal->isFalse() ? terms_.boolean(true) : goal);
  }
}

} // namespace sigilc::check
