// A small typed IR with structured control flow.
//
// Until nestExpressions, it is in A-normal form: an operand is an atom (a literal, a variable, or a part of one), so
// the order of statements is the order of evaluation. Every path through a function's body ends in Return, Repeat or
// Unreachable, and those stand nowhere else.
#pragma once

#include "ir/types.h"

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <optional>

namespace sigilc::ir {

struct Position {
  unsigned file = 0; // An index into Program::files.
  unsigned line = 0; // 0 if the code has no source.
  unsigned column = 0;
};

/// A set of effects, one bit each.
using Effects = std::uint32_t;

enum class VarId : unsigned {};

enum class Op : std::uint8_t {
#define SIGIL_OP(name) name,
#include "ir/op.def"
};

struct Function;

/// A C++ function that an extern member names.
struct Native {
  struct Parameter {
    const Type* type;
    bool isOwned;
    /// Owned and not of a generic type, so the function may update it in place.
    bool isUpdated;
  };
  bool isBridge = false;
  std::string module;
  std::string name;
  std::vector<const Type*> typeArguments;
  std::vector<Parameter> parameters;
  const Type* result = nullptr;
  bool suspends = false;
  bool faults = false;
  bool hasEffects = false;
  /// It needs equality and hashing for its type arguments.
  bool comparesTypeArguments = false;
};

/// How a call that may suspend is made.
enum class Await : std::uint8_t {
  No,
  Suspend,
  RunToEnd, // The caller is pure.
  Forward,  // The caller returns the callee's task as its own.
};

struct Expr {
  Op op = Op::Unit;
  const Type* type = nullptr;
  std::vector<Expr> operands = {};
  /// A literal's bits, a variable, a field or element index, a count, or the effects of a called value.
  std::int64_t number = 0;
  unsigned variant = 0;
  Await await = Await::No;
  llvm::StringRef text = {};
  Position position = {};
  Function* function = nullptr;
  const Native* native = nullptr;

  bool is(Op other) const { return op == other; }
  VarId var() const { return static_cast<VarId>(number); }
  bool isVar(VarId id) const { return is(Op::Var) && var() == id; }
  bool calls(const Function& callee) const { return is(Op::Call) && function == &callee; }
  /// Whether it is the variable, moved or not.
  bool isAllOf(VarId id) const { return isVar(id) || (is(Op::Move) && operands[0].isVar(id)); }
  bool isLiteral() const { return op <= Op::Site; }
  bool isProjection() const { return is(Op::Field) || is(Op::Element) || is(Op::Rest); }
  bool isAtom() const { return isLiteral() || is(Op::Var) || (isProjection() && operands[0].isAtom()); }
  /// Whether it names storage that something else owns.
  bool isReference() const { return is(Op::Var) || isProjection() || is(Op::Index) || is(Op::Constant); }
  /// Whether this operation, its operands apart, may fault, loop or have effects.
  bool isOrdered() const;
};

struct Stmt;
using Block = std::vector<Stmt>;

/// Chosen if `test` holds and then, after `setup`, `guard` does. The last arm of a branch has neither.
struct Arm {
  std::optional<Expr> test;
  Block setup;
  std::optional<Expr> guard;
  Block body;
};

enum class StmtKind : std::uint8_t {
  Let,     // var = value
  Declare, // var, to be assigned by what follows
  Assign,  // var = value
  Store,   // value is Update: change its base, a variable, in place
  Do,      // value, for its effects
  Branch,  // arms
  ForEach, // var in value: body
  Return,  // value
  Repeat,  // value is a Call of this function: rebind the parameters and start again
  Unreachable,
};

struct Stmt {
  StmtKind kind = StmtKind::Unreachable;
  VarId var = {};
  Expr value = {};
  Position position = {};
  std::vector<Arm> arms = {};
  Block body = {};

  bool is(StmtKind other) const { return kind == other; }
  bool hasValue() const { return value.type != nullptr; }
  bool hasVar() const { return kind <= StmtKind::Store || kind == StmtKind::ForEach; }
};

/// What a use does with a counted value, from the least demanding to the most.
enum class Use : std::uint8_t { Read, Keep, Update };

struct Variable {
  std::string name;
  const Type* type = nullptr;
  /// Made by the compiler, so it may be folded into its use.
  bool isTemporary = false;
  /// A parameter that the source does not show: a capture, or the caller's site.
  bool isImplicit = false;
  /// An accumulator, or the result of a branch.
  bool isAssigned = false;
  /// A Let that takes its own copy, where it would else be an alias.
  bool isCopy = false;
  /// For a parameter: the most that the function does with it. It is borrowed if that is Read.
  Use use = Use::Keep;
  /// A parameter that recursion reads at every level, and keeps only now and then.
  bool isWalked = false;
  /// A borrowed parameter that a loop may point at a value of its own.
  bool hasHolder = false;
  /// Set by insertMoves: whether it only refers to a value, and the variable that owns that value.
  bool isAlias = false;
  bool isView = false; // A borrowed list.
  VarId root = {};
};

enum class Convention : std::uint8_t {
  Plain,
  Coroutine,
  Forwarding, // A plain function that returns a coroutine's task.
  Shortcut,   // A plain function that returns either its result or such a task.
};

/// What the C++ compiler is told.
enum class Inlining : std::uint8_t { Unasked, Suggested, Forced };

struct Function {
  /// The module's name (none for the entry module), the source name, and what tells its instances apart.
  std::string module;
  std::string name;
  std::vector<const Type*> typeArguments;
  std::string suffix;
  Position position;
  /// The source's own signature line, for readers.
  std::string comment;
  bool isLibrary = false;
  bool isConstant = false;
  Inlining inlining = Inlining::Unasked;

  /// Captures come last.
  std::vector<VarId> parameters;
  const Type* result = nullptr;
  Effects effects = 0;
  std::vector<Variable> variables;
  Block body;
  Convention convention = Convention::Plain;

  Variable& operator[](VarId id) { return variables[static_cast<unsigned>(id)]; }
  const Variable& operator[](VarId id) const { return variables[static_cast<unsigned>(id)]; }
  VarId add(Variable variable);
  VarId addTemporary(std::string name, const Type* type);
  Expr read(VarId id) const;
  std::vector<Expr> readParameters() const;
  /// A call of this function.
  Expr call(std::vector<Expr> arguments);
  bool suspends() const { return convention != Convention::Plain; }
  /// A constant that C++ can hold as `constexpr`.
  bool isLiteralConstant() const;
};

struct SourceFile {
  /// The same from any directory.
  std::string displayName;
  std::string path;
};

struct Test {
  std::string name;
  Function* entry;
};

struct Program {
  TypeTable types;
  std::vector<SourceFile> files;
  unsigned entryFile = 0;
  std::vector<std::unique_ptr<Function>> functions;
  std::deque<Native> natives;
  /// What the program is entered by: main, the tests, or, with neither, a library's functions.
  Function* main = nullptr;
  std::vector<Test> tests;
  std::vector<Function*> exported;
  /// Whether a JavaScript extern lets code that is typed as pure have effects.
  bool hasUndeclaredEffects = false;

  Function& addFunction(Function function = {});
};

/// The part `index` of `base`, whose variant is known.
Expr fieldOf(Expr base, unsigned variant, std::size_t index);
/// The Construct that gives the same value as an Update.
Expr constructInstead(Expr update);
/// The variable at the bottom of a chain of projections and moves.
VarId variableUnder(const Expr& expr);
/// Whether two atoms are spelled alike.
bool isSameAtom(const Expr& left, const Expr& right);
bool isTailCall(const Stmt& stmt);
/// Whether it calls `§numeric.range`.
bool isRangeCall(const Expr& expr);
/// Whether it defines a variable as the empty list.
bool startsEmptyList(const Stmt& stmt);
/// The test of a sum's variant with which the arm begins, if it does.
const Expr* leadingVariantTest(const Arm& arm);
/// Whether control never runs off the block's end.
bool leavesFunction(const Block& block);

} // namespace sigilc::ir
