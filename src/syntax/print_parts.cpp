// Names, literals, types and patterns.
#include "syntax/literals.h"
#include "syntax/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <charconv>

namespace sigilc::syntax {
namespace {

using llvm::cast;

/// The shortest digits that read back as `value`, with a point and no exponent.
std::string floatText(double value) {
  std::array<char, 32> buffer{};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr;
  const auto [mantissa, exponent] = llvm::StringRef(buffer.data(), end - buffer.data()).split('e');
  std::string digits = mantissa.str();
  std::erase(digits, '.');
  const int wholeDigits = std::stoi(exponent.str()) + 1;
  if (wholeDigits <= 0) {
    return "0." + std::string(-wholeDigits, '0') + digits;
  }
  digits.resize(std::max<std::size_t>(digits.size(), wholeDigits + 1), '0');
  return digits.insert(wholeDigits, ".");
}

} // namespace

void Printer::name(const Name& name) {
  anchor(name.range.begin);
  write(name.text);
  anchor(name.range.end);
}

void Printer::name(const QualifiedName& qualified) {
  if (const Import* module = qualified.module) {
    const llvm::StringRef member = qualified.name.text;
    const bool isProjectType =
        module->root == Root::Source && module->path == "types" && startsUpper(member) && !isPrimitiveName(member);
    if (module->root == Root::Types || isProjectType) {
      write(spelling(Root::Types));
    } else {
      write(spelling(module->root));
      write(module->path);
      write(".");
    }
  }
  name(qualified.name);
}

/// A string holds its line breaks as they are.
void Printer::quoted(llvm::StringRef text, char quote) {
  out_.text += quote;
  for (const char each : text) {
    const bool isControl = each == '\r' || each == '\t' || (each == '\n' && quote == '\'');
    if (isControl || each == '\\' || each == quote) {
      out_.text += '\\';
    }
    out_.text += !isControl ? each : each == '\r' ? 'r' : each == '\t' ? 't' : 'n';
  }
  out_.text += quote;
}

void Printer::literal(const Literal& literal) {
  switch (literal.kind) {
  case LiteralKind::Unit: return write("()");
  case LiteralKind::Bool: return write(literal.boolean ? "true" : "false");
  case LiteralKind::Int: return write(std::to_string(literal.integer));
  case LiteralKind::Float: return write(floatText(literal.real));
  case LiteralKind::String: return quoted(literal.text, '"');
  case LiteralKind::Char: {
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
    char* end = bytes.data();
    llvm::ConvertCodePointToUTF8(literal.character, end);
    return quoted({bytes.data(), static_cast<std::size_t>(end - bytes.data())}, '\'');
  }
  }
}

EffectAliases::Names Printer::textsOf(List<Name> names) {
  EffectAliases::Names texts;
  for (const Name& name : names) {
    texts.push_back(name.text);
  }
  return texts;
}

/// The row of a function or effect declaration.
EffectAliases::Names Printer::declaredEffects(List<Name> effects, llvm::StringRef defining) const {
  EffectAliases::Names names = aliases_.spell(textsOf(effects), defining);
  if (order_ == Order::Canonical) {
    llvm::sort(names);
  }
  return names;
}

void Printer::effects(const EffectAliases::Names& names) {
  for (const llvm::StringRef effect : names) {
    write("!");
    write(effect);
  }
}

void Printer::result(const EffectAliases::Names& row, const Type& resultType, unsigned indent) {
  write("=>");
  effects(row);
  write(row.empty() ? "" : " ");
  type(resultType, indent);
}

void Printer::parameters(List<Parameter> parameters, unsigned indent) {
  write("(");
  separated(parameters, ",", [&](const Parameter& parameter) {
    name(parameter.name);
    write(parameter.isMutable ? ":mut " : ":");
    type(*parameter.type, indent);
  });
  write(")");
}

void Printer::typeParameters(List<TypeParameter> parameters) {
  if (parameters.empty()) {
    return;
  }
  write("[");
  separated(parameters, ",", [&](const TypeParameter& parameter) {
    write(parameter.isEffect ? "!" : "");
    name(parameter.name);
  });
  write("]");
}

void Printer::type(const Type& node, unsigned indent) {
  anchor(node.range.begin);
  switch (node.kind) {
  case TypeKind::Named:
    name(cast<NamedType>(node).name);
    if (const List<const Type*> arguments = cast<NamedType>(node).arguments; !arguments.empty()) {
      types("[]", arguments, indent);
    }
    break;
  case TypeKind::List: types("[]", cast<ListType>(node).element, indent); break;
  case TypeKind::Tuple: types("()", cast<TupleType>(node).elements, indent); break;
  case TypeKind::Map:
    write("{");
    type(*cast<MapType>(node).key, indent);
    write("↦");
    type(*cast<MapType>(node).value, indent);
    write("}");
    break;
  case TypeKind::Function:
    write("λ");
    functionType(cast<FunctionType>(node), {}, indent);
    break;
  }
  anchor(node.range.end);
}

/// After the `λ`.
void Printer::functionType(const FunctionType& function, List<bool> owned, unsigned indent) {
  std::size_t index = 0;
  write("(");
  separated(function.parameters, ",", [&](const Type* parameter) {
    write(!owned.empty() && owned[index++] ? "owned " : "");
    type(*parameter, indent);
  });
  write(")");
  result(aliases_.spell(textsOf(function.effects)), *function.result, indent);
}

void Printer::pattern(const Pattern& node, unsigned indent) {
  const auto part = [&](const Pattern* item, unsigned inner) { pattern(*item, inner); };
  anchor(node.range.begin);
  switch (node.kind) {
  case PatternKind::Wildcard: write("_"); break;
  case PatternKind::Binding: name(cast<BindingPattern>(node).name); break;
  case PatternKind::Literal: literal(cast<LiteralPattern>(node).value); break;
  case PatternKind::Constructor:
    name(cast<ConstructorPattern>(node).name);
    bracketed("()", cast<ConstructorPattern>(node).arguments, indent, part);
    break;
  case PatternKind::Tuple: bracketed("()", cast<TuplePattern>(node).elements, indent, part); break;
  case PatternKind::List: listPattern(cast<ListPattern>(node), indent); break;
  case PatternKind::Record:
    bracketed("{}", cast<RecordPattern>(node).fields, indent, [&](const FieldPattern& field, unsigned inner) {
      name(field.name);
      if (!field.isShorthand) {
        write(":");
        pattern(*field.pattern, inner);
      }
    });
    break;
  }
  anchor(node.range.end);
}

/// Unlike other brackets, these do not deepen the patterns inside them.
void Printer::listPattern(const ListPattern& list, unsigned indent) {
  std::vector<const Pattern*> items = list.elements.vec();
  if (list.rest != nullptr) {
    items.push_back(list.rest);
  }
  bracketed("[]", items, indent, [&](const Pattern* item, unsigned) {
    write(item == list.rest ? "." : "");
    pattern(*item, indent);
  });
}

} // namespace sigilc::syntax
