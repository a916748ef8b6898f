#include "check/declarations.h"

namespace sigilc::check {
namespace {

/// The conjunct of a clause that says `….state=state` for the protocol's type, or null.
const StateExpr* findStateTest(const Expr* clause, const TypeDecl& type, llvm::StringRef state) {
  const StateExpr* found = nullptr;
  if (clause) {
    forEachExprWhile(*clause, [&](const Expr& expr) {
      const auto* test = llvm::dyn_cast<StateExpr>(&expr);
      found = test && test->protocolType == &type && type.protocol->states[test->state] == state ? test : found;
      const auto* binary = llvm::dyn_cast<BinaryExpr>(&expr);
      return llvm::isa<AscribeExpr>(expr) || (binary && binary->op == BinaryOperator::And);
    });
  }
  return found;
}

void checkVia(Context& context, const ModuleScope& scope, const TypeDecl& type, const syntax::Transition& transition,
              const syntax::Name& via) {
  const Value value = scope.values.lookup(via.text);
  const auto* function = std::get_if<const Function*>(&value);
  const auto* declared = function ? scope.findWritten(**function) : nullptr;
  if (!declared) {
    context.error(Code::ProtocolMissingContract, via.range, "this file declares no function " + quoted(via.text));
    return;
  }
  Contract& contract = declared->checked->contract;
  const StateExpr* target = findStateTest(contract.postcondition, type, transition.to.text);
  if (!target || !findStateTest(contract.precondition, type, transition.from.text)) {
    context
        .error(Code::ProtocolMissingContract, declared->checked->nameRange,
               quoted(via.text) + " does not state its transition of " + quoted(type.name))
        .help("it needs " + quoted("requires handle.state=" + transition.from.text) + " and " +
              quoted("ensures handle.state=" + transition.to.text))
        .note(via.range, "the protocol names it here");
    return;
  }
  std::vector<const StateExpr*> targets = contract.transitions;
  targets.push_back(target);
  contract.transitions = context.program.arena.copy(targets);
  contract.changesState |= transition.from.text != transition.to.text;
}

} // namespace

void checkTransitions(Context& context, const ModuleScope& scope) {
  for (const auto* protocol : scope.decls<syntax::ProtocolDecl>()) {
    for (const syntax::Transition& transition : protocol->transitions) {
      for (const syntax::Name& via : transition.via) {
        checkVia(context, scope, *scope.types.lookup(protocol->name.text), transition, via);
      }
    }
  }
}

void declareProtocols(Context& context, ModuleScope& scope) {
  for (const auto* written : scope.decls<syntax::ProtocolDecl>()) {
    TypeDecl* type = scope.types.lookup(written->name.text);
    if (!type) {
      context.error(Code::ProtocolUnknownType, written->name.range,
                    "this file declares no type " + quoted(written->name.text));
      continue;
    }
    if (type->protocol) {
      context.error(Code::ProtocolDuplicate, written->name.range, quoted(type->name) + " already has a protocol");
      continue;
    }
    auto* protocol = context.program.arena.make<Protocol>();
    std::vector<llvm::StringRef> states;
    for (const syntax::Transition& transition : written->transitions) {
      for (llvm::StringRef state : {transition.from.text, transition.to.text}) {
        if (context.stateIndices.try_emplace({protocol, state}, states.size()).second) {
          states.push_back(state);
        }
      }
    }
    protocol->states = context.program.arena.copy(states);
    protocol->initial = stateNamed(context, *protocol, written->initial);
    stateNamed(context, *protocol, written->terminal);
    type->protocol = protocol;
  }
}

unsigned stateNamed(Context& context, const Protocol& protocol, const syntax::Name& name) {
  if (const auto found = context.stateIndices.find({&protocol, name.text}); found != context.stateIndices.end()) {
    return found->second;
  }
  context.error(Code::ProtocolUnknownState, name.range, "unknown state " + quoted(name.text))
      .help("the protocol's transitions have " + quotedList(protocol.states));
  return 0;
}

} // namespace sigilc::check
