// The types of the IR: concrete, interned, and without effects, refinements or aliases.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace sigilc::ir {

enum class TypeKind : std::uint8_t {
  Unit,
  Never,
  Bool,
  Int,
  Float,
  Char,
  String,
  Site, // A place in the source, for faults.
  List,
  Map,
  Tuple,
  Function,
  Record,
  Sum,
  Opaque,
  Region,
  Range, // Numbers that a loop counts through.
};

/// How a tuple, record or sum is laid out.
enum class Layout : std::uint8_t { Other, Enum, Struct, BoxedStruct, Union, BoxedUnion };

struct Type;

struct Field {
  std::string name;
  const Type* type;
};

struct Variant {
  std::string name;
  std::vector<Field> fields;
  /// For a sum that the runtime defines: the arguments of this variant's C++ template.
  std::vector<const Type*> templateArguments;
};

struct Type {
  TypeKind kind = TypeKind::Unit;
  unsigned id = 0;
  /// A list's element; a map's key and value; a function's parameters, then its result; else the type arguments.
  std::vector<const Type*> arguments;
  /// Tuples and records have exactly one.
  std::vector<Variant> variants;
  /// The declared name, if any.
  std::string name;
  /// Whether the runtime defines the type, and in which native module (none for the prelude).
  bool isNative = false;
  std::string nativeModule;
  /// Holds the arguments of a tail call, so it is never worth a box.
  bool isCallFrame = false;

  // The rest is filled in by chooseLayouts.
  Layout layout = Layout::Other;
  /// Whether copying a value touches a reference count.
  bool isCounted = false;
  /// Whether a value might refer to the list that holds it.
  bool mayHoldItself = false;

  bool is(TypeKind other) const { return kind == other; }
  bool isBoxed() const { return layout == Layout::BoxedStruct || layout == Layout::BoxedUnion; }
  /// Whether it has more variants than C++ templates over all of them can bear.
  bool isWide() const { return variants.size() > 128 && !isCallFrame; }
  bool isScalar() const { return kind <= TypeKind::Char || kind == TypeKind::Site; }
  const Type* element() const { return arguments.front(); }
  const Type* result() const { return arguments.back(); }
  /// The types that a value of this one holds directly.
  std::vector<const Type*> parts() const;
};

class TypeTable {
public:
  /// A type that its kind and arguments define: anything but a record, a sum or an opaque type.
  const Type* get(TypeKind kind, std::vector<const Type*> arguments = {});
  /// A type distinct from all others. The caller fills it in, so that it may mention itself.
  Type& create(TypeKind kind);

  auto begin() { return types_.begin(); }
  auto end() { return types_.end(); }
  auto begin() const { return types_.begin(); }
  auto end() const { return types_.end(); }
  std::size_t size() const { return types_.size(); }
  Type& operator[](std::size_t id) { return types_[id]; }

private:
  std::deque<Type> types_;
  std::map<std::pair<TypeKind, std::vector<const Type*>>, const Type*> structural_;
};

/// Whether values of the two types may hold one list, map or box between them. Needs the layouts.
bool mayShare(const Type& left, const Type& right);

/// The name of the field at `index` of a tuple or variant.
std::string positionalName(std::size_t index);

} // namespace sigilc::ir
