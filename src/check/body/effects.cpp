// A body performs exactly the effects that its signature declares.
#include "check/body/checker.h"

namespace sigilc::check {
namespace {

/// The function whose row an expression performs by itself, if any.
const Expr* performedFunction(const Expr& expr) {
  if (const auto* call = llvm::dyn_cast<CallExpr>(&expr)) {
    return call->callee;
  }
  const auto* operation = llvm::dyn_cast<ListOperationExpr>(&expr);
  return operation && operation->op == ListOperator::Reduce ? operation->function : nullptr;
}

/// The effects of which disposing of a resource performs one. A bridge's resource has none: its signatures are trusted.
llvm::ArrayRef<Effect> listDisposalEffects(TypeStore& types, const Type* resource) {
  using enum Effect;
  static constexpr Effect all[] = {Task, Process, Sql, Stream, Timer, Http, Fs, FsWatch, Pty, WebSocket};
  static constexpr std::pair<llvm::StringLiteral, Effect> byModule[] = {
      {"fsWatch", FsWatch}, {"httpServer", Http}, {"process", Process},    {"pty", Pty},
      {"sql", Sql},         {"task", Task},       {"websocket", WebSocket}};
  const Type* erased = types.erase(resource);
  if (erased->is(TypeKind::Parameter)) {
    return all;
  }
  const TypeDecl* decl = erased->is(TypeKind::Record) ? types.recordName(erased) : erased->decl;
  if (!decl || !decl->module->isLibrary) {
    return {};
  }
  for (const auto& [module, effect] : byModule) {
    if (decl->module->name == module) {
      return effect;
    }
  }
  // A source has the effect of whatever feeds it.
  return decl->module->name == "stream" ? llvm::ArrayRef(all).drop_front(3) : llvm::ArrayRef<Effect>();
}

} // namespace

EffectRow BodyChecker::chooseDisposalEffect(const Type* resource) {
  const llvm::ArrayRef<Effect> candidates = listDisposalEffects(types_, solver_.resolve(resource));
  const auto* declared = llvm::find_if(candidates, [&](Effect effect) { return declaredEffects_.has(effect); });
  return candidates.empty() ? EffectRow()
                            : EffectRow::of(declared != candidates.end() ? *declared : candidates.front());
}

void BodyChecker::forEachSource(const Expr& root, EffectRow row,
                                llvm::function_ref<void(const Expr&, EffectRow)> visit) {
  const auto consider = [&](const Expr& function, EffectRow within) {
    if (const EffectRow brought = solver_.shape(function.type)->row & within & row; !brought.empty()) {
      row = row - brought;
      visit(function, brought);
    }
  };
  forEachExprWhile(root, [&](const Expr& expr) {
    if (const Expr* function = performedFunction(expr)) {
      consider(*function, expr.effects);
    } else if (const auto* scope = llvm::dyn_cast<UsingExpr>(&expr);
               scope && !((scope->disposalEffect - scope->resource->effects - scope->body->effects) & row).empty()) {
      row = row - scope->disposalEffect;
      visit(expr, scope->disposalEffect);
    } else if (const auto* region = llvm::dyn_cast<RegionExpr>(&expr)) {
      for (const Spawn& spawn : region->spawns) {
        consider(*spawn.work, spawn.list ? expr.effects : EffectRow());
      }
    }
    return !(expr.effects & row).empty();
  });
  // A JavaScript extern may be declared with effects that its library function lacks.
  if (!row.empty()) {
    visit(root, row);
  }
}

std::string BodyChecker::describeSource(const Expr& source) const {
  const auto* scope = llvm::dyn_cast<UsingExpr>(&source);
  return scope ? "disposing of " + quoted(scope->local->name) : excerpt(source.range);
}

void BodyChecker::requirePure(const Expr& expr, llvm::StringRef who) {
  if (!expr.effects.empty()) {
    forEachSource(expr, expr.effects, [&](const Expr& function, EffectRow row) {
      context_
          .error(Code::MissingEffect, function.range,
                 describeSource(function) + " performs " + spell(row) + ", but " + who + " is pure")
          .help("move the call into a function that declares the effect");
    });
  }
}

void BodyChecker::checkEffects(const Expr& body, EffectRow declared, llvm::ArrayRef<syntax::Name> written,
                               const llvm::Twine& who, bool isEntry) {
  if (body.effects == declared ||
      llvm::any_of(written, [&](const syntax::Name& name) { return !resolver_.findEffect(name.text); })) {
    return;
  }
  forEachSource(body, body.effects - declared, [&](const Expr& function, EffectRow row) {
    context_
        .error(Code::MissingEffect, function.range,
               describeSource(function) + " performs " + spell(row) + ", which " + who + " does not declare")
        .help(isEntry && row.has(Effect::Async)
                  ? "fibers need a run: move this into a function `work` and call `§fiber.runAsync(work)`"
                  : "write the effects after `=>` as " + spell(declared | body.effects));
  });

  // Async on an entry is already reported.
  EffectRow unused = declared - body.effects - (isEntry ? EffectRow::of(Effect::Async) : EffectRow());
  if (unused.empty() || isIncomplete_) {
    return;
  }
  forEachExpr(body, [&](const Expr& expr) { unused = unused - solver_.shape(expr.type)->row; });
  for (const syntax::Name& name : written) {
    const EffectRow named = *resolver_.findEffect(name.text);
    if (const EffectRow idle = named & unused; !idle.empty()) {
      context_.error(Code::UnusedEffect, name.range, who + " declares " + spell(idle) + " but never performs it")
          .help(idle == named ? "remove " + quoted("!" + name.text) : "replace the alias with " + spell(named - idle));
    }
  }
}

} // namespace sigilc::check
