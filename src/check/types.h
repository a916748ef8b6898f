#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace sigilc::check {

struct TypeDecl;

enum class Effect : uint8_t {
  Async,
  Clock,
  Fail,
  Fs,
  FsWatch,
  Http,
  Log,
  Process,
  Pty,
  Random,
  Sql,
  Stream,
  Task,
  Tcp,
  Terminal,
  Timer,
  WebSocket
};
inline constexpr unsigned effectCount = static_cast<unsigned>(Effect::WebSocket) + 1;
inline constexpr unsigned maxEffectVariables = 32;

llvm::StringRef effectName(Effect effect);
std::optional<Effect> effectNamed(llvm::StringRef name);

/// A set of effects. Bit i of `variables` is the enclosing declaration's i-th effect variable.
struct EffectRow {
  uint32_t effects = 0;
  uint32_t variables = 0;

  static EffectRow of(Effect effect) { return {1U << static_cast<unsigned>(effect), 0}; }
  static EffectRow ofVariable(unsigned index) { return {0, 1U << index}; }

  bool empty() const { return effects == 0 && variables == 0; }
  bool has(Effect effect) const { return (effects & of(effect).effects) != 0; }
  bool includes(EffectRow other) const { return (other - *this).empty(); }

  EffectRow operator|(EffectRow other) const { return {effects | other.effects, variables | other.variables}; }
  EffectRow operator&(EffectRow other) const { return {effects & other.effects, variables & other.variables}; }
  EffectRow operator-(EffectRow other) const { return {effects & ~other.effects, variables & ~other.variables}; }
  EffectRow& operator|=(EffectRow other) { return *this = *this | other; }
  bool operator==(const EffectRow&) const = default;
};

enum class TypeKind : uint8_t {
  Int,
  Float,
  Bool,
  String,
  Char,
  Unit,
  Never,
  List,      // parts: the element
  Map,       // parts: key, value
  Tuple,     // parts: the members
  Record,    // parts: the fields' types; names: their names, in byte order
  Function,  // parts: the parameters, then the result; row
  Owned,     // parts: the resource
  Sum,       // decl (a sum, or an opaque native type); parts: its type arguments
  Named,     // decl (an alias or a record, perhaps refined or labelled); parts: its type arguments
  Parameter, // the enclosing declaration's index-th type parameter; names: its name
  Variable,  // being inferred; never in a finished program
  Error,     // already reported; never in a finished program
};

/// Far above what programs need, yet reached quickly by one that grows its types without end.
inline constexpr uint16_t maxTypeDepth = 300;

/// Types are interned, so equal pointers mean equal spelling. To compare meanings, compare erased types.
struct Type {
  /// What occurs anywhere in a type, so that rewrites can skip the rest.
  enum Flag : uint8_t { HasGeneric = 1, HasVariable = 2, HasError = 4, HasErasable = 8 };

  TypeKind kind = TypeKind::Error;
  uint8_t flags = 0;
  uint16_t depth = 1; // saturates
  uint32_t index = 0;
  uint32_t size = 1; // nodes when written out as a tree; saturates
  EffectRow row;
  const TypeDecl* decl = nullptr;
  llvm::ArrayRef<const Type*> parts;
  llvm::ArrayRef<llvm::StringRef> names;

  bool is(TypeKind other) const { return kind == other; }
  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool isPlainAlias() const;
  const Type* element() const { return parts[0]; }
  const Type* key() const { return parts[0]; }
  const Type* value() const { return parts[1]; }
  llvm::ArrayRef<const Type*> parameters() const { return parts.drop_back(); }
  const Type* result() const { return parts.back(); }
};

/// What one use of a generic declaration binds its type parameters and effect variables to, in declared order.
struct GenericArguments {
  llvm::ArrayRef<const Type*> types;
  llvm::ArrayRef<EffectRow> effects;
};

EffectRow substitute(EffectRow row, const GenericArguments& arguments);

/// Makes and owns all types.
class TypeStore {
public:
  TypeStore();
  TypeStore(const TypeStore&) = delete;
  TypeStore& operator=(const TypeStore&) = delete;
  ~TypeStore();

  /// A type without parts: Int to Never, or Error.
  const Type* basic(TypeKind kind) const;
  const Type* list(const Type* element);
  const Type* map(const Type* key, const Type* value);
  const Type* tuple(llvm::ArrayRef<const Type*> members);
  const Type* record(llvm::ArrayRef<llvm::StringRef> names, llvm::ArrayRef<const Type*> fields);
  const Type* function(llvm::ArrayRef<const Type*> parameters, EffectRow row, const Type* result);
  const Type* owned(const Type* resource);
  /// All that have been made so far.
  llvm::ArrayRef<const Type*> getOwnedTypes() const;
  /// A Sum or a Named type, as the declaration's form says.
  const Type* declared(const TypeDecl& decl, llvm::ArrayRef<const Type*> arguments);
  /// The declared type applied to its own parameters.
  const Type* declaredGenerically(const TypeDecl& decl);
  const Type* parameter(unsigned index, llvm::StringRef name);
  const Type* variable(unsigned index);
  /// `type` with other parts and another row.
  const Type* rebuild(const Type* type, llvm::ArrayRef<const Type*> parts, EffectRow row);

  const Type* substitute(const Type* type, const GenericArguments& arguments);
  /// The definition of a Named type, for its arguments. It may be Named in turn. A run of plain aliases is one step.
  const Type* unfold(const Type* named);
  /// Unfolds until the outermost layer is not Named.
  const Type* shape(const Type* type);

  /// The declaration whose protocol governs values of this type, or null.
  const TypeDecl* protocolTypeOf(const Type* type);
  /// Whether a `where` clause applies anywhere in the type.
  bool isRefined(const Type* type) const;

  /// The run-time meaning of a type: no effects, refinements, labels or aliases. Erased types are equal exactly when
  /// their pointers are. The only Named types left are recursive records, and a Record that spells one out is folded
  /// into it; `erase(field)` for each field of `shape(type)` gives the fields. Erase after substituting, not before.
  const Type* erase(const Type* type);
  /// The first declaration that names this erased Record, if any.
  const TypeDecl* recordName(const Type* erased);
  /// Tells `erase` and `recordName` about a record declaration.
  void addRecord(const TypeDecl& decl);

private:
  struct State;
  const Type* intern(const Type& prototype);
  const Type* eraseParts(const Type* type);
  const Type* foldRecord(const Type* record);
  std::unique_ptr<State> state_;
};

/// Sigil's spelling, as in `!Fs!Log` and `λ(Int)=>!Log [String]`. Very large types are cut short.
std::string toString(EffectRow row, llvm::ArrayRef<llvm::StringRef> effectVariables = {});
std::string toString(const Type* type, llvm::ArrayRef<llvm::StringRef> effectVariables = {});

} // namespace sigilc::check
