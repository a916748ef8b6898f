// What the passes of the checker share: the program so far, and the names that each module declares.
#pragma once

#include "check/program.h"
#include "check/reference_graph.h"
#include "modules/modules.h"

#include <llvm/ADT/DenseMap.h>

#include <variant>

namespace sigilc::check {

inline constexpr uint32_t maxTypeSize = 100'000;

/// A member of an extern that is not C++, with its type if one is declared.
struct HostMember {
  llvm::StringRef path;
  llvm::StringRef name;
  const Type* type = nullptr;
};

/// What a name in an expression stands for; monostate after an error.
using Value = std::variant<std::monostate, Local*, const Function*, const Constant*, const Variant*,
                           const ExternMember*, HostMember>;

template <class T>
using Table = llvm::DenseMap<llvm::StringRef, T>;

struct ExternScope {
  const syntax::ExternDecl* decl = nullptr;
  Table<Value> members;
};

template <class Checked, class Syntax>
struct Declared {
  Checked* checked;
  const Syntax* syntax;
};

struct ModuleScope {
  Module* module = nullptr;
  /// Neither it nor a module that it names has an error of names or types, so its trees are complete.
  bool isSound = false;
  Table<TypeDecl*> types;
  Table<Value> values;
  /// The sums of one module may share a variant's name; the type that is needed then decides.
  llvm::DenseMap<std::pair<const TypeDecl*, llvm::StringRef>, const Variant*> sharedVariants;
  Table<EffectRow> effects;
  Table<Label*> labels;
  Table<ExternScope> externs;
  /// In the scope of derived code, which sees what is internal: the types that the compiler has named for it.
  std::optional<Table<const Type*>> givenTypes;

  std::vector<Declared<TypeDecl, syntax::TypeDecl>> typeDecls;
  std::vector<Declared<Function, syntax::FunctionDecl>> functions;
  std::vector<Declared<Constant, syntax::Decl>> constants;
  std::vector<Declared<Test, syntax::TestDecl>> tests;

  const modules::Module& source() const { return *module->source; }

  /// One of the module's functions with its syntax; null if the compiler wrote it.
  const Declared<Function, syntax::FunctionDecl>* findWritten(const Function& function) const {
    const size_t position = function.index - module->functions.front()->index;
    return position < functions.size() ? &functions[position] : nullptr;
  }

  /// The module's declarations of one kind.
  template <class Decl>
  std::vector<const Decl*> decls() const {
    std::vector<const Decl*> result;
    for (const syntax::Decl* decl : source().file->decls) {
      if (const auto* wanted = llvm::dyn_cast<Decl>(decl)) {
        result.push_back(wanted);
      }
    }
    return result;
  }
};

struct Context {
  const modules::Graph& graph;
  SourceManager& sources;
  Diagnostics& diagnostics;
  Program& program;
  /// By module index.
  std::vector<ModuleScope> scopes;
  llvm::DenseMap<std::pair<const Protocol*, llvm::StringRef>, unsigned> stateIndices{};
  /// Built on first use, once all modules are checked.
  std::optional<ReferenceGraph> references{};

  const ReferenceGraph& getReferences() { return references ? *references : references.emplace(program); }
  /// Whether the program's own code declares it, and its trees are complete.
  bool isSoundUserCode(const Module& module) const { return !module.isLibrary && scopeOf(*module.source).isSound; }

  Diagnostic& error(Code code, Range range, const llvm::Twine& message) {
    return diagnostics.error(code, range, message);
  }

  const ModuleScope& scopeOf(const modules::Module& module) const { return scopes[module.index]; }
  /// Null unless that module is loaded and already declared.
  const ModuleScope* library(syntax::Root root, llvm::StringRef path) const;

  /// Makes a declaration for a piece of syntax.
  template <class Checked>
  Checked* declare(const ModuleScope& scope, const syntax::Name& name, Range range, bool isInternal = false) {
    auto* decl = program.arena.make<Checked>();
    static_cast<Declaration&>(*decl) = {name.text, scope.module, range, name.range, 0, isInternal};
    return decl;
  }

  /// Reports a second declaration of `name`.
  void duplicate(Code code, const syntax::Name& name, Range first);
  /// Reports a type that is too large, and gives Error in its place.
  const Type* withinLimits(const Type* type, Range range);
  /// Reports the first field that is repeated or out of byte order. Gives the positions of the distinct names, sorted.
  llvm::SmallVector<unsigned, 8> sortFields(llvm::ArrayRef<syntax::Name> names, Code code, llvm::StringRef what);
};

/// Gives a declaration its index, and lists it in its program and module.
template <class Checked>
void enlist(Checked* decl, std::vector<const Checked*>& inProgram, std::vector<const Checked*>& inModule) {
  decl->index = inProgram.size();
  inProgram.push_back(decl);
  inModule.push_back(decl);
}

/// The declaration behind a value; a constructor's is its type. Null for locals and host members.
const Declaration* declarationOf(const Value& value);

/// `text` in backticks.
std::string quoted(const llvm::Twine& text);
/// "1 argument", "2 arguments"
std::string counted(size_t count, llvm::StringRef noun);
inline constexpr size_t maxListedNames = 100;
/// "`a`, `b` and `c`". A longer list than `maxListedNames` ends in "and more".
std::string quotedList(llvm::ArrayRef<llvm::StringRef> names);

} // namespace sigilc::check
