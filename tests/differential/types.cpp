#include "types.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <deque>
#include <set>

namespace differential {
namespace {

Type intern(TypeNode node) {
  static std::map<std::tuple<std::string, Types, const Declaration*>, TypeNode> known;
  return &known.try_emplace({node.text, node.parts, node.declaration}, node).first->second;
}

std::string textOf(const Types& types) {
  Words words;
  for (const Type type : types)
    words.push_back(type->text);
  return join(words);
}

bool isPlain(Type type, std::set<Type>& seen) {
  if (type->is(Kind::Function) || type == anyU || type == anyV)
    return false;
  if (!seen.insert(type).second)
    return true;
  Types parts = type->parts;
  for (const Variant& variant : variantsOf(type))
    llvm::append_range(parts, variant.fields);
  return llvm::all_of(parts, [&](Type part) { return isPlain(part, seen); });
}

} // namespace

const Type intType = intern({Kind::Int, "Int"}), floatType = intern({Kind::Float, "Float"}),
           boolType = intern({Kind::Bool, "Bool"}), charType = intern({Kind::Char, "Char"}),
           unitType = intern({Kind::Unit, "Unit"}), stringType = intern({Kind::String, "String"});
const Type plainT = intern({Kind::Variable, "T"}), anyU = intern({Kind::Variable, "U"}),
           anyV = intern({Kind::Variable, "V"});

std::string join(const Words& words, const char* separator) { return llvm::join(words, separator); }

std::string rowText(Row row) {
  std::string text;
  for (const auto& name : llvm::enumerate(Words{"!Fail", "!Log", "!Timer", "!Fx"}))
    if (row >> name.index() & 1)
      text += name.value();
  return row == 0 ? text : text + " ";
}

std::string Variant::spell(Words parts) const {
  if (!isRecord())
    return name + "(" + join(parts) + ")";
  for (size_t index = 0; index < parts.size(); ++index)
    parts[index] = fieldNames[index] + ":" + parts[index];
  return "{" + join(parts) + "}";
}

Type listOf(Type item) { return intern({Kind::List, "[" + item->text + "]", {item}}); }
Type mapOf(Type key, Type value) {
  return intern({Kind::Map, "{" + key->text + "↦" + value->text + "}", {key, value}});
}
Type tupleOf(const Types& parts) { return intern({Kind::Tuple, "(" + textOf(parts) + ")", parts}); }

Type functionOf(Types parameters, Type result, Row row) {
  const std::string text = "λ(" + textOf(parameters) + ")=>" + rowText(row) + result->text;
  parameters.push_back(result);
  return intern({Kind::Function, text, parameters, row});
}

Type instanceOf(const Declaration& declaration, const Types& arguments) {
  const std::string text = declaration.name + (arguments.empty() ? "" : "[" + textOf(arguments) + "]");
  return intern({Kind::Declared, text, arguments, 0, &declaration});
}

Type optionOf(Type value) {
  static const Declaration option{"Option", {anyU}, {{"None"}, {"Some", {anyU}}}};
  return instanceOf(option, {value});
}

Type resultOf(Type value, Type error) {
  static const Declaration result{"Result", {anyU, anyV}, {{"Ok", {anyU}}, {"Err", {anyV}}}};
  return instanceOf(result, {value, error});
}

Type outcomeOf(Type value, Type error) {
  static const Declaration outcome{
      "ConcurrentOutcome", {anyU, anyV}, {{"Aborted"}, {"Failure", {anyV}}, {"Success", {anyU}}}};
  return instanceOf(outcome, {value, error});
}

Declaration& declare(std::string name) {
  static std::deque<Declaration> declarations;
  return declarations.emplace_back(Declaration{std::move(name)});
}

std::vector<Variant> variantsOf(Type type) {
  if (type->is(Kind::Tuple))
    return {{"", type->parts}};
  if (!type->declaration)
    return {};
  Substitution arguments;
  for (size_t index = 0; index < type->parts.size(); ++index)
    arguments.types[type->declaration->parameters[index]] = type->parts[index];
  std::vector<Variant> variants = type->declaration->variants;
  for (Variant& variant : variants)
    for (Type& field : variant.fields)
      field = substitute(field, arguments);
  return variants;
}

bool isPlain(Type type) {
  std::set<Type> seen;
  return isPlain(type, seen);
}

Type substitute(Type type, const Substitution& substitution) {
  Types parts;
  for (const Type part : type->parts)
    parts.push_back(substitute(part, substitution));
  switch (type->kind) {
  case Kind::Variable: return substitution.types.contains(type) ? substitution.types.at(type) : type;
  case Kind::List: return listOf(parts[0]);
  case Kind::Map: return mapOf(parts[0], parts[1]);
  case Kind::Tuple: return tupleOf(parts);
  case Kind::Declared: return instanceOf(*type->declaration, parts);
  case Kind::Function:
    return functionOf({parts.begin(), parts.end() - 1}, parts.back(),
                      type->row & rowVariable ? (type->row & ~rowVariable) | substitution.row : type->row);
  default: return type;
  }
}

bool unify(Type pattern, Type type, Substitution& substitution) {
  if (pattern->is(Kind::Variable))
    return (pattern != plainT || isPlain(type)) && substitution.types.try_emplace(pattern, type).first->second == type;
  if (pattern->kind != type->kind || pattern->declaration != type->declaration || pattern->row != type->row ||
      pattern->parts.size() != type->parts.size())
    return false;
  for (size_t index = 0; index < type->parts.size(); ++index)
    if (!unify(pattern->parts[index], type->parts[index], substitution))
      return false;
  return true;
}

} // namespace differential
