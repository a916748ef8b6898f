#include "syntax/walk.h"

namespace sigilc::syntax {
namespace {

using llvm::cast;

/// Walks any mix of nodes, absent nodes, lists and parts of nodes.
class Walker {
public:
  explicit Walker(const Visitor& visitor) : visitor_(visitor) {}

  template <class... Parts>
  void operator()(const Parts&... parts) const {
    (visit(parts), ...);
  }

private:
  template <class Node>
  void visit(const Node* node) const {
    if (node != nullptr) {
      walk(*node, visitor_);
    }
  }
  template <class Item>
  void visit(List<Item> items) const {
    for (const Item& item : items) {
      visit(item);
    }
  }
  void visit(const Parameter& part) const { visit(part.type); }
  void visit(const Signature& part) const { (*this)(part.parameters, part.result); }
  void visit(const FieldPattern& part) const { visit(part.pattern); }
  void visit(const FieldValue& part) const { visit(part.value); }
  void visit(const FieldType& part) const { visit(part.type); }
  void visit(const MapEntry& part) const { (*this)(part.key, part.value); }
  void visit(const ChainLink& part) const { (*this)(part.operand, part.initial); }
  void visit(const Binding& part) const { (*this)(part.pattern, part.value); }
  void visit(const MatchArm& part) const { (*this)(part.pattern, part.guard, part.body); }
  void visit(const Spawn& part) const { (*this)(part.items, part.work); }
  void visit(const Variant& part) const { visit(part.payload); }
  void visit(const ExternMember& part) const { visit(part.type); }

  const Visitor& visitor_;
};

} // namespace

void walk(const Type& type, const Visitor& visitor) {
  if (visitor.type) {
    visitor.type(type);
  }
  const Walker each(visitor);
  switch (type.kind) {
  case TypeKind::Named: return each(cast<NamedType>(type).arguments);
  case TypeKind::List: return each(cast<ListType>(type).element);
  case TypeKind::Map: return each(cast<MapType>(type).key, cast<MapType>(type).value);
  case TypeKind::Tuple: return each(cast<TupleType>(type).elements);
  case TypeKind::Function: return each(cast<FunctionType>(type).parameters, cast<FunctionType>(type).result);
  }
}

void walk(const Pattern& pattern, const Visitor& visitor) {
  if (visitor.pattern) {
    visitor.pattern(pattern);
  }
  const Walker each(visitor);
  switch (pattern.kind) {
  case PatternKind::Wildcard:
  case PatternKind::Binding:
  case PatternKind::Literal: return;
  case PatternKind::Constructor: return each(cast<ConstructorPattern>(pattern).arguments);
  case PatternKind::List: return each(cast<ListPattern>(pattern).elements, cast<ListPattern>(pattern).rest);
  case PatternKind::Record: return each(cast<RecordPattern>(pattern).fields);
  case PatternKind::Tuple: return each(cast<TuplePattern>(pattern).elements);
  }
}

void walk(const Expr& expr, const Visitor& visitor) {
  if (visitor.expr) {
    visitor.expr(expr);
  }
  const Walker each(visitor);
  switch (expr.kind) {
  case ExprKind::Literal:
  case ExprKind::Name: return;
  case ExprKind::List: return each(cast<ListExpr>(expr).elements);
  case ExprKind::Tuple: return each(cast<TupleExpr>(expr).elements);
  case ExprKind::Record: return each(cast<RecordExpr>(expr).fields);
  case ExprKind::Map: return each(cast<MapExpr>(expr).entries);
  case ExprKind::Lambda: return each(cast<LambdaExpr>(expr).signature, cast<LambdaExpr>(expr).body);
  case ExprKind::Call: return each(cast<CallExpr>(expr).callee, cast<CallExpr>(expr).arguments);
  case ExprKind::Field: return each(cast<FieldExpr>(expr).object);
  case ExprKind::Index: return each(cast<IndexExpr>(expr).object, cast<IndexExpr>(expr).index);
  case ExprKind::Unary: return each(cast<UnaryExpr>(expr).operand);
  case ExprKind::Chain: return each(cast<ChainExpr>(expr).first, cast<ChainExpr>(expr).links);
  case ExprKind::Ascription: return each(cast<AscriptionExpr>(expr).value, cast<AscriptionExpr>(expr).type);
  case ExprKind::Let: return each(cast<LetExpr>(expr).bindings, cast<LetExpr>(expr).body);
  case ExprKind::Match: return each(cast<MatchExpr>(expr).subject, cast<MatchExpr>(expr).arms);
  case ExprKind::Using: {
    const auto& scope = cast<UsingExpr>(expr);
    return each(scope.binding, scope.resource, scope.body);
  }
  case ExprKind::Region: {
    const auto& region = cast<RegionExpr>(expr);
    return each(region.width, region.policy, region.spawns);
  }
  }
}

void walk(const Decl& decl, const Visitor& visitor) {
  const Walker each(visitor);
  switch (decl.kind) {
  case DeclKind::Label:
  case DeclKind::Protocol:
  case DeclKind::Effect:
  case DeclKind::Rule: return;
  case DeclKind::Derive: return each(cast<DeriveDecl>(decl).target);
  case DeclKind::Extern: return each(cast<ExternDecl>(decl).members);
  case DeclKind::FeatureFlag: return each(cast<FeatureFlagDecl>(decl).type, cast<FeatureFlagDecl>(decl).defaultValue);
  case DeclKind::Const: return each(cast<ConstDecl>(decl).value, cast<ConstDecl>(decl).type);
  case DeclKind::Test: return each(cast<TestDecl>(decl).world, cast<TestDecl>(decl).body);
  case DeclKind::Type: {
    const auto& type = cast<TypeDecl>(decl);
    return each(type.aliased, type.fields, type.variants, type.constraint);
  }
  case DeclKind::Function: {
    const auto& function = cast<FunctionDecl>(decl);
    return each(function.signature, function.precondition, function.measure, function.postcondition, function.body);
  }
  }
}

llvm::StringRef bareName(const Expr& expr) {
  const auto* name = llvm::dyn_cast<NameExpr>(&expr);
  return name != nullptr && name->name.module == nullptr ? name->name.name.text : "";
}

bool isBool(const Expr& expr, bool value) {
  const auto* literal = llvm::dyn_cast<LiteralExpr>(&expr);
  return literal != nullptr && literal->value.kind == LiteralKind::Bool && literal->value.boolean == value;
}

const CallExpr* asCallTo(const Expr& expr, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<CallExpr>(&expr);
  return call != nullptr && bareName(*call->callee) == name ? call : nullptr;
}

} // namespace sigilc::syntax
