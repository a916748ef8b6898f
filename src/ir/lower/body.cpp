#include "ir/lower/body.h"

#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace sigilc::ir {
namespace {

/// What to call a value that the source leaves unnamed.
std::string describe(const Expr& value) {
  switch (value.op) {
  case Op::Add: return "sum";
  case Op::Subtract: return "difference";
  case Op::Multiply: return "product";
  case Op::Divide: return "quotient";
  case Op::Remainder: return "remainder";
  case Op::Length: return "length";
  case Op::Index: return "item";
  case Op::Closure: return value.function->name + "Fn";
  case Op::Constant: return value.function->name + "Value";
  case Op::Call: return value.function->name + "Result";
  case Op::CallNative: return value.native->name + "Result";
  case Op::RegionStep: return "outcomes";
  default: break;
  }
  switch (value.type->kind) {
  case TypeKind::Bool: return "holds";
  case TypeKind::String: return "text";
  case TypeKind::List: return "list";
  default: return "value";
  }
}

/// Such a value may be built after later arguments, which then no longer keep its input from being updated in place.
bool isWorthDelaying(const Expr& value) {
  return value.is(Op::Append) || value.is(Op::Prepend) || value.is(Op::Join) || value.is(Op::Concat) ||
         (value.is(Op::CallNative) && !value.isOrdered() && !value.type->isScalar());
}

} // namespace

BodyLowering::BodyLowering(LoweringContext& context, Function& function, const Instantiation& instantiation)
    : context_(context), function_(function), instantiation_(instantiation), block_(&function.body),
      isPure_(function.effects == 0) {}

BodyLowering::BodyLowering(BodyLowering& outer, Function& lambda)
    : BodyLowering(outer.context_, lambda, outer.instantiation_) {
  outer_ = &outer;
  range_ = outer.range_;
  decisive_ = outer.decisive_;
}

void BodyLowering::lowerFunction(const check::Function& source) {
  for (std::size_t index = 0; index < source.parameters.size(); ++index)
    locals_[source.parameters[index]] = function_.read(function_.parameters[index]);
  if (function_.isLibrary)
    callerSite_ = function_.read(function_.parameters.back());
  deliver(*source.body, {StmtKind::Return});
}

void BodyLowering::lowerConstant(const check::Constant& source) { deliver(*source.value, {StmtKind::Return}); }

const check::Type* BodyLowering::substituted(const check::Type* type) const {
  return context_.checked.types.substitute(type, instantiation_.arguments());
}

const Type* BodyLowering::typeOf(const check::Type* type) const { return context_.lower(substituted(type), range_); }

Expr BodyLowering::literal(const check::Literal& value, const Type* type) const {
  switch (type->kind) {
  case TypeKind::Bool: return {.op = Op::Bool, .type = type, .number = value.integer};
  case TypeKind::Int: return integer(value.integer);
  case TypeKind::Char: return {.op = Op::Char, .type = type, .number = value.integer};
  case TypeKind::Float: return {.op = Op::Float, .type = type, .number = std::bit_cast<std::int64_t>(value.real)};
  case TypeKind::String: return {.op = Op::String, .type = type, .text = value.text};
  default: return unit();
  }
}

Expr BodyLowering::integer(std::int64_t value) const {
  return {.op = Op::Int, .type = basic(TypeKind::Int), .number = value};
}

Expr BodyLowering::unit() const { return {.op = Op::Unit, .type = basic(TypeKind::Unit)}; }

Expr BodyLowering::label(llvm::StringRef text) const {
  return {.op = Op::Label, .type = basic(TypeKind::Site), .text = text};
}

Expr BodyLowering::siteOf(Range range) {
  if (!callerSite_ && outer_ && function_.isLibrary)
    callerSite_ = capture(outer_->siteOf(range), "site");
  if (callerSite_)
    return *callerSite_;
  return {.op = Op::Site, .type = basic(TypeKind::Site), .position = context_.positionOf(range)};
}

Expr BodyLowering::read(const check::Local& local) {
  if (const auto found = locals_.find(&local); found != locals_.end())
    return found->second;
  // A name is unbound only after something that never returns.
  if (!outer_)
    return {.op = Op::Unit, .type = basic(TypeKind::Never)};
  const Expr captured = capture(outer_->read(local), local.name.str());
  return locals_[&local] = captured;
}

Expr BodyLowering::capture(const Expr& outerAtom, std::string name) {
  if (outerAtom.isLiteral())
    return outerAtom;
  captures_.push_back(outerAtom);
  function_.parameters.push_back(function_.add({.name = std::move(name), .type = outerAtom.type, .isImplicit = true}));
  return function_.read(function_.parameters.back());
}

void BodyLowering::name(const check::Local& local, Expr value) {
  const bool needsNoVariable = value.type->is(TypeKind::Unit) || value.type->is(TypeKind::Never);
  if (needsNoVariable) {
    value = bind(std::move(value));
  } else if (!value.is(Op::Var)) {
    const VarId var = function_.add({.name = local.name.str(), .type = value.type});
    add(StmtKind::Let, std::move(value), var);
    value = function_.read(var);
  } else if (Variable& variable = function_[value.var()]; variable.isTemporary) {
    variable.name = local.name;
    variable.isTemporary = false;
  }
  locals_[&local] = std::move(value);
}

void BodyLowering::add(Stmt stmt) {
  if (!block_->empty() && block_->back().is(StmtKind::Unreachable))
    return;
  stmt.position = context_.positionOf(range_);
  block_->push_back(std::move(stmt));
}

void BodyLowering::add(StmtKind kind, Expr value, VarId var) {
  add({.kind = kind, .var = var, .value = std::move(value)});
}

VarId BodyLowering::addAccumulator(std::string name, Expr initial) {
  const VarId var = function_.addTemporary(std::move(name), initial.type);
  function_[var].isAssigned = true;
  add(StmtKind::Let, std::move(initial), var);
  return var;
}

Block BodyLowering::nested(llvm::function_ref<void()> fill) {
  Block block;
  const llvm::SaveAndRestore<Block*> inside(block_, &block);
  fill();
  return block;
}

void BodyLowering::addIf(Expr test, llvm::function_ref<void()> fill) {
  Stmt branch{.kind = StmtKind::Branch, .arms = std::vector<Arm>(2)};
  branch.arms[0].test = std::move(test);
  branch.arms[0].body = nested(fill);
  add(std::move(branch));
}

Expr BodyLowering::bind(Expr value) {
  const Type* type = value.type;
  if (type->is(TypeKind::Unit) || type->is(TypeKind::Never)) {
    if (!value.isAtom())
      add(StmtKind::Do, std::move(value));
    if (type->is(TypeKind::Never))
      add({.kind = StmtKind::Unreachable});
    return {.op = Op::Unit, .type = type};
  }
  if (value.isAtom())
    return value;
  const VarId var = function_.addTemporary(describe(value), type);
  add(StmtKind::Let, std::move(value), var);
  return function_.read(var);
}

std::vector<Expr> BodyLowering::atoms(check::Exprs exprs) {
  std::vector<Expr> values;
  for (const check::Expr* expr : exprs) {
    Expr value = compute(*expr);
    values.push_back(isWorthDelaying(value) ? std::move(value) : bind(std::move(value)));
  }
  for (Expr& value : values)
    value = bind(std::move(value));
  return values;
}

void BodyLowering::send(Expr value, Destination destination) {
  const bool isTailValue = destination.kind == StmtKind::Return && value.type == function_.result;
  if (destination.kind == StmtKind::Do || (value.type->is(TypeKind::Never) && (!isTailValue || value.isAtom())))
    bind(std::move(value));
  else
    add(destination.kind, std::move(value), destination.var);
}

} // namespace sigilc::ir
