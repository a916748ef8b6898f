#include "emit/symbols.h"

#include "emit/literals.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace sigilc::emit {

Symbols::Symbols(const ir::Program& program) : program(program) {
  for (const auto& function : program.functions) {
    const std::string prefix = function->module.empty() ? "" : function->module + "_";
    functions_[function.get()] =
        globals.claim(prefix + function->name + instanceLabel(function->typeArguments) + function->suffix);
  }
}

void Symbols::startFile() {
  nativeModules.clear();
  bridges.clear();
  types.startFile();
  usesTasks = usesRegions = false;
}

std::string Symbols::nameOf(const ir::Native& native) {
  if (native.isBridge) {
    bridges.insert(native.module);
    return bridgeNamespace(native.module) + "::" + identifierFor(native.name);
  }
  if (native.module.empty())
    return "sigil::" + native.name;
  nativeModules.insert(native.module);
  // Its result may be a map that nothing else spells, whose keys need their functions.
  types.spell(*native.result);
  if (native.comparesTypeArguments)
    for (const ir::Type* type : native.typeArguments)
      for (const Protocol protocol : {Protocol::Equality, Protocol::Hash})
        types.require(*type, protocol);
  return "sigil::" + native.module + "::" + native.name + types.templateArguments(native.typeArguments);
}

std::string Symbols::site(ir::Position position) {
  std::string& macro = siteMacros_[position.file];
  if (macro.empty()) {
    const llvm::StringRef path = program.files[position.file].displayName;
    const llvm::StringRef stem = path.substr(path.rfind('/') + 1).split('.').first;
    macro = position.file == program.entryFile ? "AT" : "AT_" + siteNames_.claim(stem);
  }
  return macro + "(" + std::to_string(position.line) + ", " + std::to_string(position.column) + ")";
}

std::string Symbols::lineDirective(ir::Position position) const {
  llvm::SmallString<128> path(program.files[position.file].path);
  llvm::sys::fs::make_absolute(path);
  llvm::sys::path::remove_dots(path, true);
  return "#line " + std::to_string(position.line) + " " + quoted(path) + "\n";
}

void Symbols::writeSiteMacros(Code& code) const {
  for (const auto& [file, macro] : siteMacros_)
    code.line("#define " + macro + "(line, column) SIGIL_SITE(" + quoted(program.files[file].displayName) +
              ", line, column)");
}

std::string bridgeNamespace(llvm::StringRef provider) {
  std::string name = "bridge";
  for (const llvm::StringRef part : llvm::split(provider, '/'))
    name += "::" + identifierFor(part);
  return name;
}

} // namespace sigilc::emit
