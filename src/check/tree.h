// Typed patterns and expressions. Nodes live in the program's arena; use llvm::isa, cast and dyn_cast on them.
//
// Once erased, the types on both sides of every flow (argument and parameter, arm and match, body and result, item
// and list) are equal, unless the flowing expression's own type is Never.
#pragma once

#include "base/source.h"
#include "check/types.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Casting.h>

namespace sigilc::check {

struct Constant;
struct ExternMember;
struct Function;
struct Variant;

/// A parameter or bound name. `index` is unique within the top-level declaration, lambdas included.
struct Local {
  llvm::StringRef name;
  Range range;
  const Type* type = nullptr;
  unsigned index = 0;
  unsigned uses = 0;
};

/// The value of a literal; its type tells which member holds it.
struct Literal {
  int64_t integer = 0; // Int; Bool as 0 or 1; Char as its code point
  double real = 0;
  llvm::StringRef text;
};

enum class PatternKind : uint8_t { Wildcard, Binding, Literal, Constructor, Tuple, Record, List };

struct Pattern {
  PatternKind kind = PatternKind::Wildcard;
  Range range;
  const Type* type = nullptr;
  /// A constructor's payload, a tuple's members, all of a record's fields in order, or a list's leading items.
  llvm::ArrayRef<const Pattern*> parts;
  const Local* local = nullptr;     // Binding
  const Variant* variant = nullptr; // Constructor
  const Pattern* rest = nullptr;    // List: a Binding or Wildcard for the remaining items; null if there are none
  Literal literal;
};

enum class ExprKind : uint8_t {
  Literal,
  Local,
  Function,
  Constant,
  Extern,
  Call,
  Construct,
  Lambda,
  List,
  Map,
  Tuple,
  Record,
  Field,
  Index,
  Unary,
  Binary,
  Ascribe,
  Block,
  Match,
  Using,
  ListOperation,
  Region,
  Fault,
  State, // in contracts only
};

struct Expr {
  ExprKind kind;
  Range range;
  const Type* type = nullptr;
  /// All that evaluating it may perform, by the signatures involved.
  EffectRow effects;
};

template <ExprKind Kind>
struct ExprOf : Expr {
  ExprOf() : Expr{Kind, {}, nullptr, {}} {}
  static bool classof(const Expr* expr) { return expr->kind == Kind; }
};

using Exprs = llvm::ArrayRef<const Expr*>;

struct LiteralExpr : ExprOf<ExprKind::Literal> {
  Literal value;
};

struct LocalExpr : ExprOf<ExprKind::Local> {
  const Local* local = nullptr;
};

struct FunctionExpr : ExprOf<ExprKind::Function> {
  const Function* function = nullptr;
  GenericArguments arguments;
};

struct ConstantExpr : ExprOf<ExprKind::Constant> {
  const Constant* constant = nullptr;
};

/// A member of a native module or a bridge. It is always the callee of a call; other uses are wrapped in a lambda.
struct ExternExpr : ExprOf<ExprKind::Extern> {
  const ExternMember* member = nullptr;
  GenericArguments arguments;
};

/// Also `x|>f`.
struct CallExpr : ExprOf<ExprKind::Call> {
  const Expr* callee = nullptr;
  Exprs arguments;
};

/// The type arguments are the parts of the shape of `type`. A constructor used as a value is wrapped in a lambda.
struct ConstructExpr : ExprOf<ExprKind::Construct> {
  const Variant* variant = nullptr;
  Exprs arguments;
};

/// Its row and result are those of `type`.
struct LambdaExpr : ExprOf<ExprKind::Lambda> {
  llvm::ArrayRef<const Local*> parameters;
  const Expr* body = nullptr;
};

struct ListExpr : ExprOf<ExprKind::List> {
  Exprs items;
};

struct MapExpr : ExprOf<ExprKind::Map> {
  Exprs keys;
  Exprs values;
};

struct TupleExpr : ExprOf<ExprKind::Tuple> {
  Exprs members;
};

/// The fields are in the type's order, which is also the source's.
struct RecordExpr : ExprOf<ExprKind::Record> {
  Exprs fields;
};

struct FieldExpr : ExprOf<ExprKind::Field> {
  const Expr* record = nullptr;
  unsigned index = 0;
};

struct IndexExpr : ExprOf<ExprKind::Index> {
  const Expr* list = nullptr;
  const Expr* index = nullptr;
};

enum class OperandKind : uint8_t { Int, Float, Bool, Char, String, List, Map, Other };
enum class UnaryOperator : uint8_t { Negate, Not, Length };
enum class BinaryOperator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  And,
  Or,
  Concat, // String: `++`, or `+` beside a String, where an operand of another type stands for its text. List: `⧺`.
};

struct UnaryExpr : ExprOf<ExprKind::Unary> {
  UnaryOperator op = UnaryOperator::Negate;
  OperandKind operandKind = OperandKind::Int;
  const Expr* operand = nullptr;
};

/// A chain of operators nests to the left, to any depth: walk `left` with a loop.
struct BinaryExpr : ExprOf<ExprKind::Binary> {
  BinaryOperator op = BinaryOperator::Add;
  OperandKind operandKind = OperandKind::Int;
  Range operatorRange;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

/// `(value:Type)`. It does nothing at run time.
struct AscribeExpr : ExprOf<ExprKind::Ascribe> {
  const Expr* value = nullptr;
};

/// `l pattern=value;`. The pattern cannot fail.
struct Binding {
  const Pattern* pattern = nullptr;
  const Expr* value = nullptr;
};

/// A whole chain of bindings.
struct BlockExpr : ExprOf<ExprKind::Block> {
  llvm::ArrayRef<Binding> bindings;
  const Expr* result = nullptr;
};

struct Arm {
  const Pattern* pattern = nullptr;
  const Expr* guard = nullptr; // may be null
  const Expr* body = nullptr;
};

/// Some arm always applies, though it may take the guards to see that (`n when n<0`, `n when n≥0`).
struct MatchExpr : ExprOf<ExprKind::Match> {
  const Expr* subject = nullptr;
  llvm::ArrayRef<Arm> arms;
};

/// `resource` is an Owned[T], and `local` a T.
struct UsingExpr : ExprOf<ExprKind::Using> {
  const Local* local = nullptr;
  const Expr* resource = nullptr;
  const Expr* body = nullptr;
  EffectRow disposalEffect;
};

enum class ListOperator : uint8_t { Map, Filter, Reduce };

struct ListOperationExpr : ExprOf<ExprKind::ListOperation> {
  ListOperator op = ListOperator::Map;
  const Expr* list = nullptr;
  const Expr* function = nullptr;
  const Expr* initial = nullptr; // Reduce only
};

/// `spawn work`, or with a list `spawnEach list work`, where `work` is a function.
struct Spawn {
  Range range;
  const Expr* list = nullptr;
  const Expr* work = nullptr;
};

/// Policy fields that are not written are null.
struct RegionExpr : ExprOf<ExprKind::Region> {
  llvm::StringRef name;
  const Expr* width = nullptr;
  const Expr* jitterMs = nullptr;
  const Expr* stopOn = nullptr;
  const Expr* windowMs = nullptr;
  llvm::ArrayRef<Spawn> spawns;
  const Type* childResult = nullptr; // Result[T,E]
};

/// Ends the program with a fault at `range`. Its type is Never. Run-time checks are made of it.
struct FaultExpr : ExprOf<ExprKind::Fault> {
  llvm::StringRef message;
};

/// `handle.state=Open`, of type Bool.
struct StateExpr : ExprOf<ExprKind::State> {
  const Expr* handle = nullptr;
  const TypeDecl* protocolType = nullptr;
  unsigned state = 0;
};

/// Visits the direct subexpressions in source order.
void forEachChild(const Expr& expr, llvm::function_ref<void(const Expr&)> visit);
/// Visits `root` and all below it in source order, parents first, without recursion.
void forEachExpr(const Expr& root, llvm::function_ref<void(const Expr&)> visit);
/// Likewise, but skips what lies below an expression for which `visit` gives false.
void forEachExprWhile(const Expr& root, llvm::function_ref<bool(const Expr&)> visit);
void forEachBoundLocal(const Pattern& pattern, llvm::function_ref<void(const Local&)> visit);

const Expr& withoutAscriptions(const Expr& expr);
/// Whether it is a name, a field of one, or the length of either.
bool isPath(const Expr& expr);
/// The value of an Int literal, which may be negated or ascribed.
std::optional<int64_t> integerLiteral(const Expr& expr);
/// The function that `expr` calls by name; null if it is no such call.
const Function* calledFunction(const Expr& expr);

} // namespace sigilc::check
