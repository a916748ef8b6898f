#include "check/proof/program_facts.h"

namespace sigilc::check {
namespace {

bool isNative(const ExternMember& member, llvm::StringRef provider, llvm::ArrayRef<llvm::StringRef> names) {
  return member.kind == ExternKind::Native && member.provider == provider && llvm::is_contained(names, member.name);
}

/// A run with a fixed policy repeats exactly, but the order of two concurrent runs depends on timing.
std::vector<bool> markSchedulerDependence(const ReferenceGraph& references) {
  const std::vector<bool> isUnordered = references.markExternCallers([](const ExternMember& member) {
    // A test's observers read its world, though they declare no effect.
    return isNative(member, "fiber", {"race", "runCooperative"}) ||
           (member.provider == "world" && member.module->source->root != syntax::Root::Stdlib);
  });
  const std::vector<bool> startsRun = references.markExternCallers(
      [](const ExternMember& member) { return isNative(member, "fiber", {"runAsync", "runLifo"}); });
  return references.markReferrers([&](unsigned node) {
    return isUnordered[node] ||
           llvm::count_if(references.getReferences(node), [&](unsigned named) { return startsRun[named]; }) > 1;
  });
}

llvm::DenseSet<const Type*> listHandleTypes(const Program& program) {
  llvm::DenseSet<const Type*> types;
  for (const TypeDecl* decl : program.typeDecls) {
    if (decl->protocol) {
      types.insert(program.types.erase(program.types.declaredGenerically(*decl)));
    }
  }
  return types;
}

bool mayBeFunction(const Type* type) { return type->is(TypeKind::Function) || type->is(TypeKind::Parameter); }

} // namespace

bool testsState(const Expr* clause) {
  bool found = false;
  if (clause) {
    forEachExpr(*clause, [&](const Expr& expr) { found |= llvm::isa<StateExpr>(expr); });
  }
  return found;
}

ProgramFacts::ProgramFacts(Context& context, const Multiplicities& multiplicities)
    : multiplicities(multiplicities), program_(context.program), types_(context.program.types),
      references_(context.getReferences()), dependsOnScheduler_(markSchedulerDependence(references_)),
      retainsCallbacks_(references_.markExternCallers([](const ExternMember& member) {
        return isNative(member, "fiber", {"fork", "send"}) || isNative(member, "task", {"start"}) ||
               isNative(member, "stream", {"publish"}) || isNative(member, "httpServer", {"listenWith"}) ||
               isNative(member, "tcpServer", {"listen"}) || member.kind == ExternKind::Bridge;
      })),
      usesStates_(references_.markReferrers([&](unsigned node) {
        const Function* function = references_.getFunction(node);
        return function &&
               (testsState(function->contract.precondition) || testsState(function->contract.postcondition));
      })),
      handleTypes_(listHandleTypes(context.program)), functionSearch_(context.program, mayBeFunction),
      handleSearch_(context.program,
                    [this](const Type* type) { return hasProtocols() && (mayBeFunction(type) || isHandle(type)); }),
      summaries_(hasProtocols() ? references_.size() : 0) {
  for (const Module& module : context.program.modules) {
    forEachBody(module, [&](const Expr& body, const Type*, const Function* function) {
      if (!module.isLibrary && (!function || dependsOnScheduler_[function->index])) {
        findUnrepeatableValues(body, false);
      }
    });
  }
}

void ProgramFacts::findUnrepeatableValues(const Expr& root, bool isInValue) {
  // A pure function can call those whose effects it can discharge.
  const EffectRow dischargeable =
      EffectRow::of(Effect::Async) | EffectRow::of(Effect::Clock) | EffectRow::of(Effect::Fail);
  const auto mayPassAsPure = [&](const Expr& value) {
    return (types_.shape(value.type)->row - dischargeable).effects == 0;
  };
  const Expr* callee = nullptr;
  forEachExprWhile(root, [&](const Expr& expr) {
    if (const auto* call = llvm::dyn_cast<CallExpr>(&expr)) {
      callee = call->callee;
    } else if (const auto* lambda = llvm::dyn_cast<LambdaExpr>(&expr)) {
      findUnrepeatableValues(*lambda->body, isInValue || mayPassAsPure(expr));
      return false;
    } else if (const std::optional<unsigned> node = references_.findNode(expr); node && dependsOnScheduler_[*node]) {
      hasUnrepeatableValues_ |= isInValue || (llvm::isa<FunctionExpr>(expr) && &expr != callee && mayPassAsPure(expr));
    }
    return true;
  });
}

bool ProgramFacts::isRepeatable(const FunctionExpr& name) {
  const auto holdsFunction = [&](const Type* type) { return functionSearch_.holdsTarget(type); };
  // Each handle that a function makes is new.
  return name.type->row.empty() && !dependsOnScheduler_[name.function->index] && !mayHoldHandle(name.type->result()) &&
         !(hasUnrepeatableValues_ && llvm::any_of(name.type->parameters(), holdsFunction));
}

bool ProgramFacts::usesStates(const Expr& expr) const {
  const std::optional<unsigned> node = references_.findNode(expr);
  return node && usesStates_[*node];
}

std::vector<bool> ProgramFacts::markSummaryUsers() {
  std::vector<bool> marks(references_.size());
  std::vector<unsigned> pending;
  for (unsigned node = 0; node < references_.size(); ++node) {
    // A clause may name any constant.
    if (usesStates_[node] || references_.getConstant(node)) {
      pending.push_back(node);
    }
  }
  for (const Test* test : program_.tests) {
    llvm::append_range(pending, references_.listReferences(*test));
  }
  while (!pending.empty()) {
    const unsigned node = pending.back();
    pending.pop_back();
    if (!marks[node] && (usesStates_[node] || mayHoldHandle(references_.getSignatureType(node)->result()))) {
      marks[node] = true;
      llvm::append_range(pending, references_.getReferences(node));
    }
  }
  return marks;
}

bool ProgramFacts::isHandle(const Type* type) const {
  return !type->is(TypeKind::Owned) && (types_.protocolTypeOf(type) || handleTypes_.contains(types_.erase(type)));
}

bool ProgramFacts::mayContainHandle(const Type* type) {
  const Type* shape = types_.shape(type);
  const auto mayHold = [&](const Type* part) { return !part->is(TypeKind::Parameter) && mayHoldHandle(part); };
  return mayBeFunction(shape) || llvm::any_of(shape->parts, [&](const Type* part) { return mayHoldHandle(part); }) ||
         (shape->decl && llvm::any_of(contentsOf(*shape->decl), mayHold));
}

} // namespace sigilc::check
