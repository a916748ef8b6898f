#include "check/proof/proof.h"

#include "check/proof/prover.h"
#include "check/proof/totality.h"

namespace sigilc::check {
namespace {

/// Then its contract is that of the C++ function, which the runtime's tests cover.
bool onlyCallsNative(const Function& function) {
  const auto* call = llvm::dyn_cast<CallExpr>(function.body);
  return call && llvm::isa<ExternExpr>(call->callee);
}

/// Makes the function test its own `requires` when it is called.
void addEntryCheck(Program& program, Function& function) {
  const Expr& clause = *function.contract.precondition;
  auto* fault = program.arena.make<FaultExpr>();
  fault->range = clause.range;
  fault->type = program.types.basic(TypeKind::Never);
  fault->message = program.arena.save("a call of " + function.name.str() + " breaks its requires clause");
  const auto when = [&](bool holds) {
    auto* pattern = program.arena.make<Pattern>();
    pattern->kind = PatternKind::Literal;
    pattern->range = clause.range;
    pattern->type = program.types.basic(TypeKind::Bool);
    pattern->literal.integer = holds ? 1 : 0;
    return pattern;
  };
  auto* match = program.arena.make<MatchExpr>();
  match->range = function.body->range;
  match->type = function.type->result();
  match->effects = function.body->effects;
  match->subject = &clause;
  match->arms =
      program.arena.copy(std::vector<Arm>{{when(true), nullptr, function.body}, {when(false), nullptr, fault}});
  function.body = match;
}

class ProgramProver {
public:
  ProgramProver(Context& context, const Multiplicities& multiplicities)
      : context_(context), program_(context.program), multiplicities_(multiplicities),
        hasRefinements_(llvm::any_of(program_.typeDecls, [](const TypeDecl* decl) { return decl->constraint; })),
        hasProtocols_(llvm::any_of(program_.typeDecls, [](const TypeDecl* decl) { return decl->protocol; })) {}

  /// Callees come first. Those that name each other are repeated until their summaries stop growing.
  void inferHandleSummaries() {
    if (!hasProtocols_) {
      return;
    }
    const std::vector<bool> needsSummary = getFacts().markSummaryUsers();
    for (const Component& component : context_.getReferences().getComponents()) {
      for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        for (unsigned node : component.nodes) {
          hasGrown |= needsSummary[node] && inferHandleSummary(node) && component.hasCycle;
        }
      }
    }
  }

  void proveModule(const Module& module) {
    for (const Constant* constant : module.constants) {
      if (hasObligations(*constant->value)) {
        prover().proveValue({}, *constant->value, constant->type);
      }
    }
    for (auto [function, written] : context_.scopeOf(*module.source).functions) {
      if (module.isLibrary ? onlyCallsNative(*function) : !hasUsableMeasure(*function)) {
        continue;
      }
      const bool needsProof = (function == module.main && function->contract.precondition) ||
                              function->contract.postcondition || !function->contract.measure.empty() ||
                              hasObligations(*function->body);
      if (needsProof && prover().proveFunction(*function) == Prover::Outcome::NeedsEntryCheck) {
        addEntryCheck(context_.program, *function);
      }
    }
    for (const Test* test : module.tests) {
      if (hasObligations(*test->body) ||
          llvm::any_of(test->world, [&](const Binding& entry) { return hasObligations(*entry.value); })) {
        prover().proveValue(test->world, *test->body, program_.types.basic(TypeKind::Bool));
      }
    }
  }

  const std::string& solverFailure() const { return z3_.failure(); }

private:
  ProgramFacts& getFacts() { return facts_ ? *facts_ : facts_.emplace(context_, multiplicities_); }
  Prover prover() { return {context_, z3_, getFacts()}; }

  /// Gives whether the summary has changed.
  bool inferHandleSummary(unsigned node) {
    const ReferenceGraph& references = context_.getReferences();
    if (!context_.isSoundUserCode(*references.getDeclaration(node).module)) {
      return false;
    }
    const Function* function = references.getFunction(node);
    const Constant* constant = references.getConstant(node);
    HandleSummary& summary = function ? getFacts().getSummary(*function) : getFacts().getSummary(*constant);
    Prover inferrer(context_, z3_, getFacts(), summary);
    if (function) {
      inferrer.proveFunction(*function);
    } else {
      inferrer.proveValue({}, *constant->value, constant->type);
    }
    return std::exchange(summary, inferrer.getSummary()) != inferrer.getSummary();
  }

  bool hasObligations(const Expr& body) {
    bool found = false;
    forEachExprWhile(body, [&](const Expr& expr) {
      const auto* name = llvm::dyn_cast<FunctionExpr>(&expr);
      found = found || hasRefinements_ || (name && name->function->contract.precondition) ||
              (hasProtocols_ && getFacts().usesStates(expr));
      return !found;
    });
    return found;
  }

  Context& context_;
  const Program& program_;
  const Multiplicities& multiplicities_;
  bool hasRefinements_;
  bool hasProtocols_;
  Z3 z3_;
  std::optional<ProgramFacts> facts_;
};

} // namespace

void proveProgram(Context& context, const Multiplicities& multiplicities, bool proveLibrary) {
  ProgramProver prover(context, multiplicities);
  prover.inferHandleSummaries();
  for (const Module& module : context.program.modules) {
    if ((proveLibrary || !module.isLibrary) && context.scopeOf(*module.source).isSound) {
      prover.proveModule(module);
    }
  }
  if (!prover.solverFailure().empty()) {
    context
        .error(Code::SolverMissing, {}, "this program has proofs, but Z3 cannot be loaded: " + prover.solverFailure())
        .help("install it; on Debian: apt-get install libz3-4");
  }
}

} // namespace sigilc::check
