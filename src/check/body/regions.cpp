#include "base/nearest_name.h"
#include "check/body/checker.h"

namespace sigilc::check {
namespace {

/// What a literal `Some(…)` holds, or null.
const Expr* someOf(const Expr* option) {
  const auto* construct = option ? llvm::dyn_cast<ConstructExpr>(&withoutAscriptions(*option)) : nullptr;
  return construct && construct->arguments.size() == 1 ? &withoutAscriptions(*construct->arguments.front()) : nullptr;
}

} // namespace

void BodyChecker::checkWidth(RegionExpr& region, const syntax::Expr& written) {
  region.width = infer(written);
  if (!fits(*region.width, basic(TypeKind::Int))) {
    context_.error(Code::RegionWidth, written.range, "a region's width is an `Int`, not " + spell(region.width->type));
  } else if (integerLiteral(*region.width).value_or(1) < 1) {
    context_.error(Code::RegionWidth, written.range, "a region's width is at least 1")
        .help("the width is how many children may run at once");
  }
}

const Expr* BodyChecker::checkPolicyField(const syntax::FieldValue& field, const Type* payload) {
  const Type* type = types_.declared(*context_.program.option, payload);
  const Expr* value = infer(*field.value, {type});
  if (fits(*value, type)) {
    return value;
  }
  context_
      .error(Code::RegionPolicy, value->range,
             quoted(field.name.text) + " is " + spell(type) + ", not " + spell(value->type))
      .help(payload->is(TypeKind::Int) ? "write it like `windowMs:Some(1000)`"
                                       : "write it like `jitterMs:Some({max:25,min:1})`");
  return failed(value->range);
}

void BodyChecker::checkPolicyLiterals(const RegionExpr& region) {
  const auto time = [&](const Expr* expr) -> std::optional<int64_t> {
    const std::optional<int64_t> value = expr ? integerLiteral(*expr) : std::nullopt;
    if (value.value_or(0) >= 0) {
      return value;
    }
    context_.error(Code::RegionPolicy, expr->range, "a time cannot be negative");
    return std::nullopt;
  };
  time(someOf(region.windowMs));
  if (const auto* jitter = llvm::dyn_cast_or_null<RecordExpr>(someOf(region.jitterMs));
      jitter && jitter->fields.size() == 2) {
    const std::optional<int64_t> max = time(jitter->fields[0]);
    const std::optional<int64_t> min = time(jitter->fields[1]);
    if (max && min && *min > *max) {
      context_
          .error(Code::RegionPolicy, jitter->fields[1]->range,
                 "the jitter's `min` of " + llvm::Twine(*min) + " is above its `max` of " + llvm::Twine(*max))
          .help("swap them: " + quoted("{max:" + llvm::Twine(*min) + ",min:" + llvm::Twine(*max) + "}"));
    }
  }
}

void BodyChecker::checkStopOn(RegionExpr& region, const syntax::Expr& written, const Type* errorType) {
  region.stopOn = infer(written, {types_.function(errorType, {}, basic(TypeKind::Bool))});
  if (const Type* shape = callbackShape(*region.stopOn, errorType, "`stopOn`", Code::RegionPolicy)) {
    requirePureCallback(*region.stopOn, shape, "`stopOn`", Code::RegionPolicy);
    if (!solver_.fits(shape->result(), basic(TypeKind::Bool))) {
      context_.error(Code::RegionPolicy, written.range, "`stopOn` returns `Bool`, not " + spell(shape->result()));
    }
  }
}

void BodyChecker::checkPolicy(RegionExpr& region, const syntax::RecordExpr& written, const Type* errorType) {
  if (written.fields.empty()) {
    context_.error(Code::RegionPolicy, written.range, "this policy is empty")
        .help("remove `:{}`, or give `jitterMs`, `stopOn` or `windowMs`");
  }
  const Type* integer = basic(TypeKind::Int);
  llvm::SmallVector<syntax::Name, 3> names;
  for (const syntax::FieldValue& field : written.fields) {
    if (field.name.text == "jitterMs") {
      region.jitterMs = checkPolicyField(field, types_.record({"max", "min"}, {integer, integer}));
    } else if (field.name.text == "stopOn") {
      checkStopOn(region, *field.value, errorType);
    } else if (field.name.text == "windowMs") {
      region.windowMs = checkPolicyField(field, integer);
    } else {
      NearestName nearest(field.name.text);
      for (llvm::StringRef name : {"jitterMs", "stopOn", "windowMs"}) {
        nearest.consider(name);
      }
      context_.error(Code::RegionPolicy, field.name.range, "a policy has no field " + quoted(field.name.text))
          .help(nearest.suggestion())
          .help("its fields are `jitterMs`, `stopOn` and `windowMs`, in this order");
      continue;
    }
    names.push_back(field.name);
  }
  context_.sortFields(names, Code::RecordLiteralOrder, "policy");
  checkPolicyLiterals(region);
}

Spawn BodyChecker::checkSpawn(const syntax::Spawn& written, Meeting& results, EffectRow& effects) {
  Spawn spawn{written.range};
  const Type* result = basic(TypeKind::Error);
  EffectRow row;
  if (written.items) {
    spawn.list = infer(*written.items);
    const Type* element = elementOf(*spawn.list, "`spawnEach`", Code::RegionChild);
    spawn.work = infer(*written.work, {types_.function(element, {}, results.expected.type)});
    if (const Type* shape = callbackShape(*spawn.work, element, "`spawnEach`", Code::RegionChild)) {
      result = shape->result();
      row = shape->row;
    }
    effects |= spawn.list->effects;
  } else {
    spawn.work = infer(*written.work, results.expected);
    result = spawn.work->type;
    row = spawn.work->effects;
  }
  effects |= spawn.work->effects | row;

  const Type* shape = solver_.shape(result);
  const bool diverges = !written.items && shape->is(TypeKind::Never);
  if (!shape->is(TypeKind::Error) && !diverges) {
    if (!solver_.fits(shape, types_.declared(*context_.program.result, freshTypes(2)))) {
      context_.error(Code::RegionChild, spawn.work->range, "a child returns a `Result[T,E]`, not " + spell(result))
          .help(shape->is(TypeKind::Function) && !written.items ? "`spawn` takes a call, as in `spawn work()`"
                                                                : "wrap its value in `Ok(…)`");
      result = basic(TypeKind::Error);
    } else if (row.empty() && !isIncomplete_) {
      context_.error(Code::RegionChild, spawn.work->range, "this child is pure, so it has nothing to wait for")
          .help("call it directly, or use `map`; a region's children are effectful");
    }
  }
  addToMeeting(results, result, spawn.work->range);
  return spawn;
}

const Expr* BodyChecker::inferRegion(const syntax::RegionExpr& written, Expectation expected) {
  const Program& program = context_.program;
  const Type* unknown = basic(TypeKind::Error);
  const Type* list = expectedShape(expected, TypeKind::List);
  const Type* outcome = list ? solver_.shape(list->element()) : nullptr;
  const bool isGuided = outcome && outcome->decl == program.concurrentOutcome;
  Meeting results{
      {isGuided ? types_.declared(*program.result, outcome->parts) : unknown}, "children", Code::RegionChild};

  auto* region = make<RegionExpr>(written.range, unknown);
  region->name = written.name.text;
  checkWidth(*region, *written.width);
  llvm::SmallVector<Spawn, 4> spawns;
  for (const syntax::Spawn& spawn : written.spawns) {
    spawns.push_back(checkSpawn(spawn, results, region->effects));
  }
  region->spawns = arena_.copy(spawns);
  if (spawns.empty()) {
    context_.error(Code::RegionEmpty, written.name.range, "the region " + quoted(region->name) + " has no children")
        .help("add `spawn work()` or `spawnEach items work`");
    results.joined = unknown;
  }
  region->childResult =
      results.joined ? solver_.shape(results.joined) : types_.declared(*program.result, freshTypes(2));
  const bool isKnown = !region->childResult->is(TypeKind::Error);
  if (isKnown) {
    region->type = types_.list(types_.declared(*program.concurrentOutcome, region->childResult->parts));
  }
  track(region->childResult);
  track(region->type);
  if (written.policy) {
    checkPolicy(*region, *written.policy, isKnown ? region->childResult->parts[1] : unknown);
  }
  for (const Expr* setting : {region->width, region->jitterMs, region->stopOn, region->windowMs}) {
    region->effects |= setting ? setting->effects : EffectRow();
  }
  return region;
}

} // namespace sigilc::check
