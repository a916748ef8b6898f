#include "emit/types.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::emit {
namespace {

using ir::Layout;
using ir::Type;
using ir::TypeKind;

constexpr std::size_t maxRuntimeTuple = 8;
constexpr std::size_t maxLabel = 40;

std::string headName(const Type& type) {
  switch (type.kind) {
  case TypeKind::Unit: return "Unit";
  case TypeKind::Never: return "Never";
  case TypeKind::Bool: return "Bool";
  case TypeKind::Int: return "Int";
  case TypeKind::Float: return "Float";
  case TypeKind::Char: return "Char";
  case TypeKind::String: return "String";
  case TypeKind::Site: return "Site";
  case TypeKind::List: return "List";
  case TypeKind::Map: return "Map";
  case TypeKind::Tuple: return "Tuple";
  case TypeKind::Function: return "Fn";
  case TypeKind::Region: return "sigil::Region";
  case TypeKind::Range: return "sigil::Range";
  default: return type.name.empty() ? "Record" : type.name;
  }
}

void appendLabel(llvm::ArrayRef<const Type*> types, std::string& label) {
  for (const Type* type : types) {
    if (label.size() > maxLabel)
      return;
    label += "_" + headName(*type);
    appendLabel(type->arguments, label);
  }
}

std::string declaredName(const Type& type) {
  std::string name = headName(type) + instanceLabel(type.arguments);
  if (type.is(TypeKind::Record) && type.name.empty())
    for (const ir::Field& field : type.variants[0].fields)
      name += name.size() < maxLabel ? "_" + field.name : "";
  return name;
}

void declareWide(const std::string& name, std::vector<Doc> variants, Code& code) {
  const std::string base = "sigil::WideSum<" + name + ">";
  variants.insert(variants.begin(), name);
  code.open(Doc::list("struct " + name + " : " + base + ", sigil::detail::SumOperations<", std::move(variants), "> {"));
  code.line("using " + base + "::WideSum;");
  code.close("};");
}

} // namespace

bool isGenerated(const Type& type) {
  if (type.is(TypeKind::Tuple))
    return type.arguments.size() > maxRuntimeTuple;
  return (type.is(TypeKind::Record) || type.is(TypeKind::Sum)) && !type.isNative;
}

std::string instanceLabel(llvm::ArrayRef<const Type*> arguments) {
  std::string label;
  appendLabel(arguments, label);
  return label;
}

std::string TypeWriter::templateArguments(llvm::ArrayRef<const Type*> types) {
  std::string text;
  for (const Type* type : types)
    text += (text.empty() ? "<" : ", ") + spell(*type);
  return text.empty() ? text : text + ">";
}

void TypeWriter::startFile() {
  used_.clear();
  generated_.clear();
  required_.clear();
  toSupply_.clear();
}

const TypeWriter::Names& TypeWriter::namesOf(const Type& type) {
  const auto [entry, isNew] = names_.try_emplace(&type);
  Names& names = entry->second;
  if (isNew && isGenerated(type))
    nameGenerated(type, names);
  else if (isNew && type.isNative)
    nameNative(type, names);
  else if (isNew)
    names.variants = {names.type = spellBuiltIn(type)};
  if (used_.insert(&type).second)
    noteUse(type);
  return names;
}

void TypeWriter::noteUse(const Type& type) {
  if (isGenerated(type))
    return generated_.push_back(&type);
  if (type.is(TypeKind::Map)) {
    require(*type.arguments[0], Protocol::Equality);
    require(*type.arguments[0], Protocol::Hash);
  }
  if (!type.nativeModule.empty())
    modules_.insert(type.nativeModule);
  for (const Type* argument : type.arguments)
    spell(*argument);
}

std::string TypeWriter::spellBuiltIn(const Type& type) {
  if (!type.is(TypeKind::Function))
    return headName(type) + templateArguments(type.arguments);
  const std::string parameters = templateArguments(llvm::ArrayRef(type.arguments).drop_back());
  return "Fn<" + spell(*type.result()) + "(" + llvm::StringRef(parameters).substr(1, parameters.size() - 2).str() +
         ")>";
}

void TypeWriter::nameNative(const Type& type, Names& names) {
  const std::string scope = type.nativeModule.empty() ? "" : "sigil::" + type.nativeModule + "::";
  names.type = scope + type.name + templateArguments(type.arguments);
  for (const ir::Variant& variant : type.variants)
    names.variants.push_back(scope + variant.name + templateArguments(variant.templateArguments));
}

void TypeWriter::nameGenerated(const Type& type, Names& names) {
  names.type = globals_.claim(declaredName(type));
  NameScope enumerators;
  for (const ir::Variant& variant : type.variants) {
    if (type.layout == Layout::Struct)
      names.variants.push_back(names.type);
    else if (type.layout == Layout::BoxedStruct)
      names.variants.push_back(globals_.claim(names.type + "_fields"));
    else if (type.layout == Layout::Enum)
      names.variants.push_back(names.type + "::" + enumerators.claim(variant.name));
    else
      names.variants.push_back(globals_.claim(variant.name + instanceLabel(type.arguments)));
  }
}

void TypeWriter::require(const Type& type, Protocol protocol) {
  if (type.is(TypeKind::Opaque) || !required_.emplace(&type, protocol).second)
    return;
  if (isGenerated(type))
    toSupply_.emplace_back(&type, protocol);
  for (const Type* part : type.parts())
    require(*part, protocol);
}

void TypeWriter::writeDefinitions(Code& code) {
  // Spelling a type's parts may name more types.
  for (std::size_t next = 0; next < toSupply_.size(); ++next)
    spell(*toSupply_[next].first);
  for (std::size_t next = 0; next < generated_.size(); ++next)
    for (const Type* part : generated_[next]->parts())
      spell(*part);
  for (const Type* type : generated_)
    declare(*type, code);
  code.blank();
  llvm::DenseSet<const Type*> seen;
  for (const Type* type : generated_)
    defineInOrder(*type, seen, code);
  for (const Type* type : generated_)
    if (type->isBoxed())
      defineStructs(*type, code);
  writeProtocols(code);
}

void TypeWriter::declare(const Type& type, Code& code) {
  const Names& names = namesOf(type);
  std::vector<Doc> variants;
  for (const llvm::StringRef name : names.variants) {
    variants.emplace_back(name.substr(name.rfind(':') + 1).str());
    if (type.layout != Layout::Enum)
      code.line("struct " + name.str() + ";");
  }
  const std::string alias = "using " + names.type + " = ";
  if (type.layout == Layout::Enum)
    code.line(Doc::list("enum class " + names.type + " {", std::move(variants), "};"));
  else if (type.layout == Layout::BoxedStruct)
    code.line(Doc::list(alias + "Box<", std::move(variants), ">;"));
  else if (type.isWide())
    declareWide(names.type, std::move(variants), code);
  else if (type.layout != Layout::Struct)
    code.line(Doc::list(alias + (type.isBoxed() ? "BoxedSum<" : "Sum<"), std::move(variants), ">;"));
}

/// Defines an unboxed type after all the unboxed ones that it holds.
void TypeWriter::defineInOrder(const Type& type, llvm::DenseSet<const Type*>& seen, Code& code) {
  if (type.isBoxed() || !seen.insert(&type).second)
    return;
  for (const Type* part : type.parts())
    defineInOrder(*part, seen, code);
  if (isGenerated(type) && type.layout != Layout::Enum)
    defineStructs(type, code);
}

void TypeWriter::defineStructs(const Type& type, Code& code) {
  for (unsigned index = 0; index < type.variants.size(); ++index) {
    const std::vector<ir::Field>& fields = type.variants[index].fields;
    if (fields.empty() && !type.isWide()) {
      code.line("struct " + variant(type, index) + " {};");
      continue;
    }
    code.open("struct " + variant(type, index) + " {");
    if (type.isWide())
      code.line("static constexpr sigil::VariantIndex<" + spell(type) + "> _index{" + std::to_string(index) + "};");
    for (const ir::Field& field : fields)
      code.line(spell(*field.type) + " " + identifierFor(field.name) + ";");
    code.close("};");
  }
  code.blank();
}

void TypeWriter::writeTraits(Code& code) {
  for (const Type* type : generated_)
    if (type->mayHoldItself) {
      code.line("template <>");
      code.line("inline constexpr bool sigil::mayHoldItself<program::" + spell(*type) + "> = true;");
    }
}

} // namespace sigilc::emit
