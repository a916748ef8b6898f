#include "check/body/checker.h"

#include "check/boundaries/boundaries.h"
#include "check/coverage/coverage.h"

namespace sigilc::check {

using llvm::cast;

namespace {

/// The effects of `found`'s functions that `wanted`'s lack, or the other way round, for types of one shape.
EffectRow rowDifference(Solver& solver, const Type* found, const Type* wanted) {
  if (!solver.align(found, wanted) || found == wanted || found->parts.size() != wanted->parts.size()) {
    return {};
  }
  EffectRow difference = (found->row - wanted->row) | (wanted->row - found->row);
  for (auto [left, right] : llvm::zip(found->parts, wanted->parts)) {
    difference |= rowDifference(solver, left, right);
  }
  return difference;
}

/// How to turn one simple type into another.
std::string conversionHelp(const Type* found, const Type* wanted, const Program& program) {
  if (found->is(TypeKind::Int) && wanted->is(TypeKind::Float)) {
    return "write a Float literal such as `1.0`, or convert with `§float.toFloat`";
  }
  if (found->is(TypeKind::Float) && wanted->is(TypeKind::Int)) {
    return "numbers convert only when asked: `§float.round` or `§float.toInt` one way, `§float.toFloat` the other";
  }
  if (wanted->is(TypeKind::String) && (found->is(TypeKind::Int) || found->is(TypeKind::Float))) {
    return "`\"\"+x` gives a number's text";
  }
  if (found->decl && (found->decl == program.option || found->decl == program.result) && wanted->decl != found->decl) {
    return "take the value out of the " + quoted(found->decl->name) + " with `match`";
  }
  if (wanted->decl && (wanted->decl == program.option || wanted->decl == program.result) && wanted->parts[0] == found) {
    return wanted->decl == program.option ? "wrap it in `Some(…)`" : "wrap it in `Ok(…)`";
  }
  if (found->is(TypeKind::Function) && !wanted->is(TypeKind::Function)) {
    return "this is a function; call it to get its result";
  }
  if (wanted->is(TypeKind::Parameter)) {
    return "the caller chooses " + quoted(wanted->names.front()) + ", so only a value of that very type will do";
  }
  return "";
}

} // namespace

BodyChecker::BodyChecker(Context& context, const ModuleScope& scope, Generics generics)
    : context_(context), scope_(scope), arena_(context.program.arena), types_(context.program.types),
      resolver_(context, scope, generics), solver_(types_) {}

const Expr* BodyChecker::inferForm(const syntax::Expr& written, Expectation expected) {
  using Kind = syntax::ExprKind;
  switch (written.kind) {
  case Kind::Literal: return inferLiteral(cast<syntax::LiteralExpr>(written));
  case Kind::Name:
  case Kind::Field:
    if (const std::optional<Value> value = reference(written, expected.type)) {
      return inferReference(written.range, *value, expected);
    }
    return inferField(cast<syntax::FieldExpr>(written));
  case Kind::List: return inferList(cast<syntax::ListExpr>(written), expected);
  case Kind::Tuple: return inferTuple(cast<syntax::TupleExpr>(written), expected);
  case Kind::Record: return inferRecord(cast<syntax::RecordExpr>(written), expected);
  case Kind::Map: return inferMap(cast<syntax::MapExpr>(written), expected);
  case Kind::Lambda: return inferLambda(cast<syntax::LambdaExpr>(written));
  case Kind::Call: {
    llvm::SmallVector<Argument, 6> arguments;
    for (const syntax::Expr* argument : cast<syntax::CallExpr>(written).arguments) {
      arguments.push_back({argument});
    }
    return inferCall(written.range, *cast<syntax::CallExpr>(written).callee, arguments, expected);
  }
  case Kind::Index: return inferIndex(cast<syntax::IndexExpr>(written));
  case Kind::Unary: return inferUnary(cast<syntax::UnaryExpr>(written));
  case Kind::Chain: return inferChain(cast<syntax::ChainExpr>(written), expected);
  case Kind::Ascription: return inferAscription(cast<syntax::AscriptionExpr>(written));
  case Kind::Let: return inferBlock(cast<syntax::LetExpr>(written), expected);
  case Kind::Match: return inferMatch(cast<syntax::MatchExpr>(written), expected);
  case Kind::Using: return inferUsing(cast<syntax::UsingExpr>(written), expected);
  case Kind::Region: return inferRegion(cast<syntax::RegionExpr>(written), expected);
  }
  llvm_unreachable("every kind of expression is handled");
}

const Expr* BodyChecker::infer(const syntax::Expr& written, Expectation expected) {
  const Expr* expr = inferForm(written, expected);
  isIncomplete_ |= expr->type->has(Type::HasError);
  if (expected.isRequired && require(*expr, expected.type)) {
    // Hide the wrong type from the enclosing blocks, which would report it again.
    auto* accepted = make<AscribeExpr>(expr->range, basic(TypeKind::Error), expr);
    accepted->value = expr;
    return accepted;
  }
  return expr;
}

bool BodyChecker::fits(const Expr& expr, const Type* type) {
  return expr.type == type || has(expr, TypeKind::Never) || solver_.fits(expr.type, type);
}

Diagnostic* BodyChecker::require(const Expr& expr, const Type* type) {
  if (fits(expr, type)) {
    return nullptr;
  }
  const std::string message = "expected " + spell(type) + ", found " + spell(expr.type);
  if (isHandleType(solver_.shape(type))) {
    const Code code = has(expr, TypeKind::String)              ? Code::TopologyRawEndpoint
                      : isHandleType(solver_.shape(expr.type)) ? Code::TopologyKindMismatch
                                                               : Code::TopologyInvalidHandle;
    return &context_.error(code, expr.range, message).help("pass a handle of that kind, declared with `§topology`");
  }
  Diagnostic& error = context_.error(Code::TypeError, expr.range, message);
  if (spell(type) == spell(expr.type)) {
    return &error.help("these are two different types of the same name; rename one");
  }
  if (const EffectRow difference = rowDifference(solver_, expr.type, type); !difference.empty()) {
    return &error.help(
        "the types differ in " + spell(difference) +
        (solver_.shape(type)->is(TypeKind::Sum) && solver_.shape(type)->decl->form == TypeForm::Opaque
             ? ", and the type argument of " + quoted(solver_.shape(type)->decl->name) + " must match exactly"
             : ": allow it in the expected type, or use an effect variable such as `!Fx` to pass it on"));
  }
  return &error.help(conversionHelp(solver_.shape(expr.type), solver_.shape(type), context_.program));
}

const Expr* BodyChecker::meet(Meeting& meeting, const syntax::Expr& written) {
  const Expr* expr = infer(written, meeting.expected);
  addToMeeting(meeting, expr->type, expr->range);
  return expr;
}

void BodyChecker::addToMeeting(Meeting& meeting, const Type* type, Range range) {
  if (solver_.shape(type)->is(TypeKind::Never)) {
    return;
  }
  if (meeting.expected.isRequired || !meeting.joined) {
    meeting.joined = meeting.expected.isRequired ? meeting.expected.type : type;
    meeting.first = range;
  } else if (const Type* joined = solver_.join(meeting.joined, type)) {
    meeting.joined = joined;
  } else {
    context_
        .error(meeting.code, range,
               "this is " + spell(type) + ", but the " + meeting.what + " before it are " + spell(meeting.joined))
        .note(meeting.first, "the first is here");
  }
}

const Type* BodyChecker::expectedShape(Expectation expected, TypeKind kind) {
  const Type* shape = expected.type ? solver_.shape(expected.type) : nullptr;
  return shape && shape->is(kind) ? shape : nullptr;
}

Local* BodyChecker::makeLocal(llvm::StringRef name, Range range, const Type* type) {
  auto* local = arena_.make<Local>(name, range, type, localCount_++);
  track(local->type);
  return local;
}

Local* BodyChecker::bind(const syntax::Name& name, const Type* type) {
  Local* local = makeLocal(name.text, name.range, type);
  if (name.text == "_") {
    return local;
  }
  Local*& entry = visible_[name.text];
  if (entry) {
    context_.error(Code::Shadowing, name.range, quoted(name.text) + " is already bound")
        .help("choose another name; a local name cannot be shadowed")
        .note(entry->range, "it is first bound here");
  }
  inScope_.push_back(local);
  hidden_.push_back(std::exchange(entry, local));
  return local;
}

void BodyChecker::leaveScope(size_t depth) {
  while (inScope_.size() > depth) {
    visible_[inScope_.pop_back_val()->name] = hidden_.pop_back_val();
  }
}

void BodyChecker::finish() {
  solver_.defaultVariables();
  for (const Type** slot : unsettled_) {
    *slot = solver_.resolve(*slot);
  }
  for (GenericArguments* generics : unsettledGenerics_) {
    TypeList settled;
    for (const Type* type : generics->types) {
      settled.push_back(solver_.resolve(type));
    }
    generics->types = arena_.copy(settled);
  }
  for (const MatchExpr* match : matches_) {
    checkCoverage(context_, *scope_.module, *match);
  }
  for (const Pattern* pattern : destructurings_) {
    checkIrrefutable(context_, *scope_.module, *pattern);
  }
}

std::string BodyChecker::spell(const Type* type) {
  return quoted(toString(solver_.resolve(type), resolver_.generics().effects));
}

std::string BodyChecker::spell(EffectRow row) const { return quoted(toString(row, resolver_.generics().effects)); }

std::string BodyChecker::excerpt(Range range) const {
  const llvm::StringRef text = context_.sources.text(range);
  return text.size() > 60 || text.contains('\n') ? "this function" : quoted(text);
}

} // namespace sigilc::check
