// The syntax tree. Nodes live in an arena and never change after parsing. Switch on `kind`, or use llvm::isa, cast and
// dyn_cast. Parentheses and block braces leave no node. Chains of operators and bindings are flat, so the depth of a
// tree is bounded by `maxNesting`.
#pragma once

#include "base/source.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Casting.h>

#include <cstdint>

namespace sigilc::syntax {

inline constexpr unsigned maxNesting = 256;

template <class T>
using List = llvm::ArrayRef<T>;

/// The base of each concrete node; it sets the kind and serves llvm::isa.
template <class Base, auto Kind>
struct NodeOf : Base {
  NodeOf() { this->kind = Kind; }
  static bool classof(const Base* node) { return node->kind == Kind; }
};

// Names

struct Name {
  llvm::StringRef text;
  Range range;
};

enum class Root : std::uint8_t {
  Stdlib,  ///< §
  Core,    ///< ¶
  World,   ///< †
  Test,    ///< ※
  Source,  ///< •
  Types,   ///< µ, with the path "types"
  Config,  ///< ¤
  Package, ///< ☴
  Extern,  ///< no sigil: `bridge::name.member`, `native::list.take`
};

/// The sigil that spells a root.
llvm::StringRef spelling(Root root);

/// A module that a file names. Each distinct one appears once, in File::imports.
struct Import {
  Root root;
  llvm::StringRef path; ///< Without the root: "list", "check::log", "bridge::pty".
  Range range;          ///< Its first mention.
  unsigned index;       ///< In File::imports.
};

/// `name`, `§list.sum`, `µTodo` or `bridge::pty.open`. `console.log` is a FieldExpr on the name `console`.
struct QualifiedName {
  const Import* module = nullptr; ///< Null for a bare name.
  Name name;
  Range range;
};

// Types

enum class TypeKind : std::uint8_t { Named, List, Map, Tuple, Function };

struct Type {
  TypeKind kind{};
  Range range;
};

/// A primitive (Int, Float, Bool, String, Char, Unit, Never), a type parameter or a declared type.
struct NamedType : NodeOf<Type, TypeKind::Named> {
  QualifiedName name;
  List<const Type*> arguments;
};

struct ListType : NodeOf<Type, TypeKind::List> {
  const Type* element = nullptr;
};

struct MapType : NodeOf<Type, TypeKind::Map> {
  const Type* key = nullptr;
  const Type* value = nullptr;
};

struct TupleType : NodeOf<Type, TypeKind::Tuple> {
  List<const Type*> elements; ///< Two or more.
};

struct FunctionType : NodeOf<Type, TypeKind::Function> {
  List<const Type*> parameters;
  List<Name> effects; ///< Without the `!`, which their ranges include.
  const Type* result = nullptr;
};

/// `T`, or the effect variable `!Fx`.
struct TypeParameter {
  Name name;
  bool isEffect = false;
};

struct Parameter {
  Name name;
  const Type* type = nullptr;
  bool isMutable = false; ///< `xs:mut [Int]`
};

/// What functions and lambdas share.
struct Signature {
  List<Parameter> parameters;
  List<Name> effects;
  const Type* result = nullptr;
  Range range; ///< From `(` to the end of the result type.
};

// Literals

enum class LiteralKind : std::uint8_t { Unit, Bool, Int, Float, Char, String };

struct Literal {
  LiteralKind kind = LiteralKind::Unit;
  union {
    std::int64_t integer = 0; ///< Never negative, except that -9223372036854775808 is one literal.
    bool boolean;
    double real;
    char32_t character;
  };
  llvm::StringRef text; ///< A string's value, with escapes and CRLF resolved; a number's digits.
};

// Patterns

enum class PatternKind : std::uint8_t { Wildcard, Binding, Literal, Constructor, List, Record, Tuple };

struct Pattern {
  PatternKind kind{};
  Range range;
};

struct WildcardPattern : NodeOf<Pattern, PatternKind::Wildcard> {};

struct BindingPattern : NodeOf<Pattern, PatternKind::Binding> {
  Name name;
};

struct LiteralPattern : NodeOf<Pattern, PatternKind::Literal> {
  Literal value;
};

/// `Some(x)`; `None` and `None()` are the same.
struct ConstructorPattern : NodeOf<Pattern, PatternKind::Constructor> {
  QualifiedName name;
  List<const Pattern*> arguments;
};

struct ListPattern : NodeOf<Pattern, PatternKind::List> {
  List<const Pattern*> elements;
  const Pattern* rest = nullptr; ///< `.rest` is a BindingPattern and `._` a WildcardPattern; null when absent.
};

struct FieldPattern {
  Name name;
  const Pattern* pattern = nullptr; ///< For the shorthand `{x}`, a BindingPattern named x.
  bool isShorthand = false;
};

struct RecordPattern : NodeOf<Pattern, PatternKind::Record> {
  List<FieldPattern> fields;
};

struct TuplePattern : NodeOf<Pattern, PatternKind::Tuple> {
  List<const Pattern*> elements; ///< Two or more.
};

// Expressions

enum class ExprKind : std::uint8_t {
  Literal,
  Name,
  List,
  Tuple,
  Record,
  Map,
  Lambda,
  Call,
  Field,
  Index,
  Unary,
  Chain,
  Ascription,
  Let,
  Match,
  Using,
  Region,
};

struct Expr {
  ExprKind kind{};
  Range range;
};

struct LiteralExpr : NodeOf<Expr, ExprKind::Literal> {
  Literal value;
};

/// A variable, function, constant, constructor, feature flag, protocol state or extern.
struct NameExpr : NodeOf<Expr, ExprKind::Name> {
  QualifiedName name;
};

struct ListExpr : NodeOf<Expr, ExprKind::List> {
  List<const Expr*> elements;
};

struct TupleExpr : NodeOf<Expr, ExprKind::Tuple> {
  List<const Expr*> elements; ///< Two or more.
};

struct FieldValue {
  Name name;
  const Expr* value = nullptr;
};

/// Fields are as written: order and repeats are the checker's business. `{}` is the empty record.
struct RecordExpr : NodeOf<Expr, ExprKind::Record> {
  List<FieldValue> fields;
};

struct MapEntry {
  const Expr* key = nullptr;
  const Expr* value = nullptr;
};

struct MapExpr : NodeOf<Expr, ExprKind::Map> {
  List<MapEntry> entries;
};

struct LambdaExpr : NodeOf<Expr, ExprKind::Lambda> {
  Signature signature;
  const Expr* body = nullptr;
};

struct CallExpr : NodeOf<Expr, ExprKind::Call> {
  const Expr* callee = nullptr;
  List<const Expr*> arguments;
};

struct FieldExpr : NodeOf<Expr, ExprKind::Field> {
  const Expr* object = nullptr;
  Name field;
};

struct IndexExpr : NodeOf<Expr, ExprKind::Index> {
  const Expr* object = nullptr;
  const Expr* index = nullptr;
};

enum class UnaryOp : std::uint8_t { Negate, Not, Length };
llvm::StringRef spelling(UnaryOp op);

struct UnaryExpr : NodeOf<Expr, ExprKind::Unary> {
  UnaryOp op{};
  const Expr* operand = nullptr;
};

enum class BinaryOp : std::uint8_t {
  Pipe,
  Map,
  Filter,
  Reduce,
  And,
  Or,
  Equal,
  NotEqual,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Add,
  Subtract,
  Append,     ///< ++
  ListAppend, ///< ⧺
  Multiply,
  Divide,
  Remainder,
  Power, ///< ^
};
llvm::StringRef spelling(BinaryOp op);

/// Loosest first.
enum class Precedence : std::uint8_t { Pipe, ListOp, Logical, Comparison, Additive, Multiplicative, Prefix, Postfix };
Precedence precedenceOf(BinaryOp op);

struct ChainLink {
  BinaryOp op{};
  Range opRange;
  const Expr* operand = nullptr;
  const Expr* initial = nullptr; ///< `reduce operand from initial`
};

/// `first op operand op operand …`: one or more operators of one precedence, applied from the left.
struct ChainExpr : NodeOf<Expr, ExprKind::Chain> {
  const Expr* first = nullptr;
  List<ChainLink> links;
};

/// `(value:type)`
struct AscriptionExpr : NodeOf<Expr, ExprKind::Ascription> {
  const Expr* value = nullptr;
  const Type* type = nullptr;
};

/// `l pattern=value;`
struct Binding {
  const Pattern* pattern = nullptr;
  const Expr* value = nullptr;
  Range range;
};

/// One or more bindings, each in scope for those after it and for the body.
struct LetExpr : NodeOf<Expr, ExprKind::Let> {
  List<Binding> bindings;
  const Expr* body = nullptr;
};

struct MatchArm {
  const Pattern* pattern = nullptr;
  const Expr* guard = nullptr; ///< `when guard`, or null.
  const Expr* body = nullptr;
  Range range;
};

struct MatchExpr : NodeOf<Expr, ExprKind::Match> {
  const Expr* subject = nullptr;
  List<MatchArm> arms; ///< One or more.
};

/// `using name=resource{body}`
struct UsingExpr : NodeOf<Expr, ExprKind::Using> {
  const BindingPattern* binding = nullptr;
  const Expr* resource = nullptr;
  const Expr* body = nullptr;
};

/// `spawn work`, or `spawnEach items work`.
struct Spawn {
  const Expr* items = nullptr; ///< Null for `spawn`.
  const Expr* work = nullptr;
  Range range;
};

/// `concurrent name@width:{policy}{spawns}`. The checker refuses an empty policy or body.
struct RegionExpr : NodeOf<Expr, ExprKind::Region> {
  Name name;
  const Expr* width = nullptr;
  const RecordExpr* policy = nullptr; ///< Null when absent.
  List<Spawn> spawns;
};

// Declarations

enum class DeclKind : std::uint8_t {
  Label,
  Type,
  Derive,
  Protocol,
  Effect,
  Extern,
  FeatureFlag,
  Const,
  Function,
  Rule,
  Test
};

struct Decl {
  DeclKind kind{};
  bool isInternal = false; ///< Visible to library modules only.
  Range range;
  /// An extern's path ("console", "native::list"); a test's description; the keyword of a rule or derive.
  Name name;
};

/// `label Name combines [A,B]`
struct LabelDecl : NodeOf<Decl, DeclKind::Label> {
  List<QualifiedName> combines;
};

struct Variant {
  Name name;
  List<const Type*> payload;
  Range range;
};

struct FieldType {
  Name name;
  const Type* type = nullptr;
};

enum class TypeForm : std::uint8_t { Alias, Record, Sum, Opaque };

struct TypeDecl : NodeOf<Decl, DeclKind::Type> {
  TypeForm form{};       ///< Opaque is `native t Chan[T]`.
  bool isNative = false; ///< A runtime header defines the C++ type.
  List<TypeParameter> typeParameters;
  const Type* aliased = nullptr;
  List<FieldType> fields;
  List<Variant> variants;
  const Expr* constraint = nullptr; ///< `where …`, or null.
  List<QualifiedName> labels;
};

/// `derive json Type`
struct DeriveDecl : NodeOf<Decl, DeclKind::Derive> {
  /// Each of these, followed by the name of the target, names a function that it gives.
  static constexpr llvm::StringLiteral verbs[] = {"decode", "encode", "parse", "stringify"};

  const NamedType* target = nullptr;
};

/// `From → To via f, g`
struct Transition {
  Name from;
  Name to;
  List<Name> via;
  Range range;
};

/// The name is that of the type which it governs.
struct ProtocolDecl : NodeOf<Decl, DeclKind::Protocol> {
  List<Transition> transitions;
  Name initial;
  Name terminal;
};

/// `effect Name=!A!B`
struct EffectDecl : NodeOf<Decl, DeclKind::Effect> {
  List<Name> effects;
};

/// `name:faults suspends λ[T](owned T)=>T`
struct ExternMember {
  Name name;
  bool subscribes = false;
  bool faults = false;
  bool suspends = false;
  List<TypeParameter> typeParameters;
  List<bool> owned; ///< One per parameter, when `type` is a FunctionType.
  const Type* type = nullptr;
  Range range;
};

struct ExternDecl : NodeOf<Decl, DeclKind::Extern> {
  bool isTyped = false; ///< False for a bare `e console`.
  List<ExternMember> members;
};

struct FeatureFlagDecl : NodeOf<Decl, DeclKind::FeatureFlag> {
  const Type* type = nullptr;
  Name createdAt; ///< The string's value.
  const Expr* defaultValue = nullptr;
};

/// `c name=(value:type)`
struct ConstDecl : NodeOf<Decl, DeclKind::Const> {
  const Expr* value = nullptr;
  const Type* type = nullptr;
};

enum class Mode : std::uint8_t { Ordinary, Total };

struct FunctionDecl : NodeOf<Decl, DeclKind::Function> {
  Mode mode{}; ///< With the file's default applied.
  bool isTransform = false;
  List<TypeParameter> typeParameters;
  Signature signature;
  const Expr* precondition = nullptr;  ///< `requires`, or null.
  const Expr* measure = nullptr;       ///< `decreases`, or null.
  const Expr* postcondition = nullptr; ///< `ensures`, or null.
  const Expr* body = nullptr;
};

enum class RuleAction : std::uint8_t { Allow, Block, Through };

/// `rule [labels] for boundary=Through(transform)`
struct RuleDecl : NodeOf<Decl, DeclKind::Rule> {
  List<QualifiedName> labels;
  QualifiedName boundary;
  RuleAction action{};
  QualifiedName transform; ///< For Through.
};

/// `test "description" =>!Effects world {c …} {body}`
struct TestDecl : NodeOf<Decl, DeclKind::Test> {
  List<Name> effects;
  List<const ConstDecl*> world;
  const Expr* body = nullptr;
};

/// One parsed source.
struct File {
  const SourceFile* source = nullptr;
  Mode defaultMode{};
  Range modeRange; ///< Of `mode total`; invalid when absent.
  List<const Decl*> decls;
  List<const Import*> imports;
  List<Range> comments;
};

} // namespace sigilc::syntax
