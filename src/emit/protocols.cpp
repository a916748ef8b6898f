// Equality, hashing and printing for the generated types that need them.
#include "emit/literals.h"
#include "emit/types.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::emit {
namespace {

using ir::Layout;
using ir::Type;

/// The runtime compares and hashes empty variants itself, and C++ compares enums.
bool needsFunction(const Type& type, unsigned variant, Protocol protocol) {
  if (type.layout == Layout::Enum)
    return variant == 0 && protocol != Protocol::Equality;
  return protocol == Protocol::Show || type.variants.size() == 1 || !type.variants[variant].fields.empty();
}

void writeShow(const Type& type, const ir::Variant& variant, Code& code) {
  if (type.is(ir::TypeKind::Record)) {
    std::string opening = "{";
    for (const ir::Field& field : variant.fields) {
      const std::string before = std::exchange(opening, ",") + field.name + ":";
      code.line("sigil::showField(out, " + quoted(before) + ", value." + identifierFor(field.name) + ");");
    }
    return code.line("sigil::showText(out, " + quoted(variant.fields.empty() ? "{}" : "}") + ");");
  }
  std::vector<Doc> arguments{"out", quoted(variant.name)};
  for (const ir::Field& field : variant.fields)
    arguments.emplace_back("value." + field.name);
  code.line(Doc::list("sigil::showVariant(", std::move(arguments), ");"));
}

} // namespace

Doc TypeWriter::protocolHead(Protocol protocol, const std::string& type, bool namesParameters) {
  const auto parameter = [&](const char* name) {
    return "const " + type + (namesParameters ? "& " + std::string(name) : "&");
  };
  switch (protocol) {
  case Protocol::Equality: return Doc::list("inline bool operator==(", {parameter("left"), parameter("right")}, ")");
  case Protocol::Hash: return "inline sigil::Hash hashOf(" + parameter("value") + ")";
  default: return "inline void show(String& out, " + parameter("value") + ")";
  }
}

void TypeWriter::writeProtocols(Code& code) {
  if (llvm::any_of(toSupply_, [](const auto& entry) { return entry.second == Protocol::Hash; }))
    code.line("using sigil::hashOf;");
  // All are declared first, since types may be recursive.
  for (const bool defines : {false, true}) {
    for (const auto& [type, protocol] : toSupply_)
      for (unsigned index = 0; index < type->variants.size(); ++index) {
        if (!needsFunction(*type, index, protocol))
          continue;
        const bool isEnum = type->layout == Layout::Enum;
        const Doc head = protocolHead(protocol, isEnum ? spell(*type) : variant(*type, index),
                                      defines && (isEnum || !type->variants[index].fields.empty()));
        if (!defines) {
          code.line(head + ";");
          continue;
        }
        code.open(head + " {");
        if (isEnum)
          writeEnumProtocol(*type, protocol, code);
        else
          writeStructProtocol(*type, index, protocol, code);
        code.close();
        code.blank();
      }
    code.blank();
  }
}

void TypeWriter::writeEnumProtocol(const Type& type, Protocol protocol, Code& code) {
  if (protocol == Protocol::Hash)
    return code.line("return static_cast<sigil::Hash>(value);");
  std::vector<Doc> names;
  for (const ir::Variant& variant : type.variants)
    names.emplace_back(quoted(variant.name));
  code.line(Doc::list("static const char* const names[] = {", std::move(names), "};"));
  code.line("sigil::showVariant(out, names[static_cast<int>(value)]);");
}

void TypeWriter::writeStructProtocol(const Type& type, unsigned variant, Protocol protocol, Code& code) {
  if (protocol == Protocol::Show)
    return writeShow(type, type.variants[variant], code);
  std::vector<Doc> terms;
  for (const ir::Field& field : type.variants[variant].fields) {
    const std::string name = identifierFor(field.name);
    terms.emplace_back(protocol == Protocol::Hash ? "hashOf(value." + name + ")"
                                                  : "left." + name + " == right." + name);
  }
  if (terms.empty())
    code.line(protocol == Protocol::Hash ? "return 0;" : "return true;");
  else if (protocol == Protocol::Hash)
    code.line(Doc::list("return sigil::combineHashes(", std::move(terms), ");"));
  else
    code.line("return " + Doc::infix(std::move(terms), "&&") + ";");
}

} // namespace sigilc::emit
