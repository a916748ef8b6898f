// How types and effects are spelt.
#include "check/program.h"

#include <array>

namespace sigilc::check {
namespace {

constexpr std::array<llvm::StringLiteral, effectCount> effectNames = {
    "Async",  "Clock", "Fail",   "Fs",   "FsWatch", "Http",     "Log",   "Process",  "Pty",
    "Random", "Sql",   "Stream", "Task", "Tcp",     "Terminal", "Timer", "WebSocket"};

constexpr size_t maxTextSize = 400;

class TypeWriter {
public:
  explicit TypeWriter(llvm::ArrayRef<llvm::StringRef> effectVariables) : effectVariables_(effectVariables) {}

  void write(const Type* type) {
    switch (type->kind) {
    case TypeKind::Int: text += "Int"; break;
    case TypeKind::Float: text += "Float"; break;
    case TypeKind::Bool: text += "Bool"; break;
    case TypeKind::String: text += "String"; break;
    case TypeKind::Char: text += "Char"; break;
    case TypeKind::Unit: text += "Unit"; break;
    case TypeKind::Never: text += "Never"; break;
    case TypeKind::List: writeAll("[", type->parts, "]"); break;
    case TypeKind::Map: writeAll("{", type->parts, "}", {}, "↦"); break;
    case TypeKind::Tuple: writeAll("(", type->parts, ")"); break;
    case TypeKind::Record: writeAll("{", type->parts, "}", type->names); break;
    case TypeKind::Owned: writeAll("Owned[", type->parts, "]"); break;
    case TypeKind::Function:
      writeAll("λ(", type->parameters(), ")=>");
      text += type->row.empty() ? "" : toString(type->row, effectVariables_) + " ";
      write(type->result());
      break;
    case TypeKind::Sum:
    case TypeKind::Named:
      text += type->decl->module->prefix;
      text += type->decl->name;
      if (!type->parts.empty()) {
        writeAll("[", type->parts, "]");
      }
      break;
    case TypeKind::Parameter: text += type->names.front(); break;
    case TypeKind::Variable:
    case TypeKind::Error: text += "_"; break;
    }
  }

  std::string text;

private:
  void writeAll(llvm::StringRef open, llvm::ArrayRef<const Type*> parts, llvm::StringRef close,
                llvm::ArrayRef<llvm::StringRef> names = {}, llvm::StringRef separator = ",") {
    text += open;
    for (size_t index = 0; index < parts.size(); ++index) {
      text += index == 0 ? "" : separator;
      if (text.size() > maxTextSize) {
        text += "…";
        break;
      }
      text += names.empty() ? "" : names[index].str() + ":";
      write(parts[index]);
    }
    text += close;
  }

  llvm::ArrayRef<llvm::StringRef> effectVariables_;
};

} // namespace

llvm::StringRef effectName(Effect effect) { return effectNames[static_cast<size_t>(effect)]; }

std::optional<Effect> effectNamed(llvm::StringRef name) {
  const auto* found = llvm::find(effectNames, name);
  return found == effectNames.end() ? std::nullopt : std::optional(static_cast<Effect>(found - effectNames.begin()));
}

std::string toString(EffectRow row, llvm::ArrayRef<llvm::StringRef> effectVariables) {
  std::string text;
  for (unsigned index = 0; index < effectCount; ++index) {
    if (row.has(static_cast<Effect>(index))) {
      text += "!" + effectNames[index].str();
    }
  }
  for (unsigned index = 0; index < maxEffectVariables; ++index) {
    if (row.includes(EffectRow::ofVariable(index))) {
      text += "!" + (index < effectVariables.size() ? effectVariables[index].str() : "_");
    }
  }
  return text;
}

std::string toString(const Type* type, llvm::ArrayRef<llvm::StringRef> effectVariables) {
  TypeWriter writer(effectVariables);
  writer.write(type);
  return std::move(writer.text);
}

} // namespace sigilc::check
