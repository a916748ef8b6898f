// The generator's own types.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace differential {

using Words = std::vector<std::string>;

/// A set of effects. Fx is the one effect variable.
using Row = unsigned;
constexpr Row failEffect = 1, logEffect = 2, timerEffect = 4, rowVariable = 8;

enum class Kind { Int, Float, Bool, Char, Unit, String, List, Map, Tuple, Function, Declared, Variable };

struct TypeNode;
using Type = const TypeNode*;
using Types = std::vector<Type>;

/// One case of a sum; or, without a name, a record or a tuple.
struct Variant {
  std::string name;
  Types fields = {};
  Words fieldNames = {};

  bool isRecord() const { return !fieldNames.empty(); }
  /// Expressions, patterns and printed values all have this form.
  std::string spell(Words parts) const;
};

struct Declaration {
  std::string name;
  Types parameters = {};
  /// The first can be built without recursion.
  std::vector<Variant> variants = {};
};

struct TypeNode {
  Kind kind;
  std::string text;
  /// A function's result comes last.
  Types parts = {};
  Row row = 0;
  const Declaration* declaration = nullptr;

  bool is(Kind other) const { return kind == other; }
  Types parameters() const { return {parts.begin(), parts.end() - 1}; }
};

struct Substitution {
  std::map<Type, Type> types = {};
  Row row = rowVariable;
};

extern const Type intType, floatType, boolType, charType, unitType, stringType;
/// T stands only for plain types; U and V for any.
extern const Type plainT, anyU, anyV;

Type listOf(Type item);
Type mapOf(Type key, Type value);
Type tupleOf(const Types& parts);
Type functionOf(Types parameters, Type result, Row row = 0);
Type instanceOf(const Declaration& declaration, const Types& arguments = {});
Type optionOf(Type value);
Type resultOf(Type value, Type error);
Type outcomeOf(Type value, Type error);
/// A declaration that lives as long as the types that name it.
Declaration& declare(std::string name);

/// Empty unless the type is a tuple or a declared one.
std::vector<Variant> variantsOf(Type type);
/// Whether its values hold no functions, so that they can be compared and printed.
bool isPlain(Type type);
Type substitute(Type type, const Substitution& substitution);
/// Binds the variables of `pattern` so that it becomes `type`.
bool unify(Type pattern, Type type, Substitution& substitution);

std::string join(const Words& words, const char* separator = ",");
std::string rowText(Row row);

} // namespace differential
