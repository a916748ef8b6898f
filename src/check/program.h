// The checker's result: every declaration, fully typed and resolved. Names point into the loaded modules, which must
// outlive the program.
#pragma once

#include "base/arena.h"
#include "check/tree.h"

#include <deque>
#include <vector>

namespace sigilc::modules {
struct Module;
} // namespace sigilc::modules

namespace sigilc::check {

struct Module;
struct Protocol;

struct Declaration {
  llvm::StringRef name;
  const Module* module = nullptr;
  Range range;
  Range nameRange;
  /// Dense among the program's declarations of one kind; rises with module order, then source order.
  unsigned index = 0;
  bool isInternal = false;
};

struct Generics {
  llvm::ArrayRef<llvm::StringRef> types;
  llvm::ArrayRef<llvm::StringRef> effects;

  bool empty() const { return types.empty() && effects.empty(); }
};

struct Label : Declaration {
  llvm::ArrayRef<const Label*> combines;
};

struct Variant {
  llvm::StringRef name;
  Range range;
  const TypeDecl* owner = nullptr;
  unsigned index = 0;
  llvm::ArrayRef<const Type*> payload; // in terms of the owner's type parameters
};

enum class TypeForm : uint8_t { Sum, Opaque, Record, Alias };
enum class Variance : uint8_t { Unused = 0, Covariant = 1, Contravariant = 2, Invariant = 3 };

struct TypeDecl : Declaration {
  TypeForm form = TypeForm::Alias;
  /// The runtime defines its C++ type: a `native t`, or a type of the prelude.
  bool isNative = false;
  /// A record that holds itself other than through a sum's variants. It keeps its name when erased.
  bool isRecursiveRecord = false;
  /// An alias that is only another name: it has no `where` clause, labels or protocol.
  bool isPlainAlias = false;
  /// It has a `where` clause, or its definition names a type for which this holds.
  bool holdsRefinement = false;
  Generics generics;
  llvm::ArrayRef<Variance> variances;
  llvm::ArrayRef<Variant> variants; // Sum
  const Type* definition = nullptr; // Record, Alias

  const Local* constraintValue = nullptr;
  unsigned constraintLocalCount = 0;
  const Expr* constraint = nullptr; // the `where` clause
  llvm::ArrayRef<const Label*> labels;
  const Protocol* protocol = nullptr;
};

/// The types that a declaration holds: its definition, or its variants' payloads.
std::vector<const Type*> contentsOf(const TypeDecl& decl);

struct Protocol {
  llvm::ArrayRef<llvm::StringRef> states;
  unsigned initial = 0;
};

/// For the prover only. Absent clauses are null.
struct Contract {
  const Expr* precondition = nullptr;
  const Expr* postcondition = nullptr;
  const Local* result = nullptr;
  Exprs measure;
  /// The parts of the postcondition that a protocol's `via` grants without proof.
  llvm::ArrayRef<const StateExpr*> transitions;
  bool changesState = false;
};

/// Transforms and derived JSON codecs are functions too.
struct Function : Declaration {
  Generics generics;
  /// A Function type. A call to `console.log` declared without effects performs Log although no row says so.
  const Type* type = nullptr;
  llvm::ArrayRef<const Local*> parameters;
  const Expr* body = nullptr;
  unsigned localCount = 0;
  Contract contract;
  bool isTotal = false;
  bool isTransform = false;
  /// Written by the compiler for `derive json`.
  bool isDerived = false;
};

/// Pure. Computing it never needs its own value, though it may hold a function that names it. Feature flags are
/// constants too.
struct Constant : Declaration {
  const Type* type = nullptr;
  const Expr* value = nullptr;
  unsigned localCount = 0;
};

/// Its name is its description. The body is a Bool.
struct Test : Declaration {
  EffectRow effects;
  /// The entries of the world clause, in order; each pattern is a Binding.
  llvm::ArrayRef<Binding> world;
  const Expr* body = nullptr;
  unsigned localCount = 0;
};

enum class ExternKind : uint8_t { Native, Bridge };

struct ExternMember : Declaration {
  ExternKind kind = ExternKind::Native;
  llvm::StringRef provider; // `list` in `native::list`; `a/b` in `bridge::a::b`
  Generics generics;
  const Type* type = nullptr; // a Function type
  llvm::ArrayRef<bool> ownedParameters;
  bool faults = false;
  bool suspends = false;
};

/// Declarations are listed in source order.
struct Module {
  const modules::Module* source = nullptr;
  llvm::StringRef name;   // its file's name without folders and extensions: `list`
  llvm::StringRef prefix; // how other modules write its members: `§list.`; empty for the prelude and programs
  bool isLibrary = false;
  bool isEntry = false;
  std::vector<const TypeDecl*> types;
  std::vector<const ExternMember*> externs;
  std::vector<const Constant*> constants;
  std::vector<const Function*> functions;
  std::vector<const Test*> tests;
  const Function* main = nullptr;
};

/// Visits every expression at the top of a declaration, with the type that it must have and its function, if any.
void forEachBody(const Module& module, llvm::function_ref<void(const Expr&, const Type*, const Function*)> visit);

struct Program {
  Arena arena;
  /// Later phases go on making types.
  mutable TypeStore types;
  /// Each module comes after those that it uses.
  std::deque<Module> modules;

  /// Every declaration of a kind, by its index.
  std::vector<const Label*> labels;
  std::vector<const TypeDecl*> typeDecls;
  std::vector<const ExternMember*> externs;
  std::vector<const Constant*> constants;
  std::vector<const Function*> functions;
  std::vector<const Test*> tests;

  /// Whether a JavaScript extern is called, whose effects need not be declared.
  bool hasUndeclaredEffects = false;

  /// The prelude's types.
  const TypeDecl* option = nullptr;
  const TypeDecl* result = nullptr;
  const TypeDecl* concurrentOutcome = nullptr;
};

} // namespace sigilc::check
