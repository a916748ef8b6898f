#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"
#include "syntax/ast.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sigilc::modules {

struct Module;

/// A folder with a sigil.json: the user's project, or an installed package.
struct Project {
  std::string root; ///< Absolute.
  std::string name;
  std::string version;
  std::map<std::string, std::string> dependencies; ///< Name to exact version.
  bool isPackage = false;                          ///< Reached through ☴.

  // Modules that apply without being named. Each is null when the project has no such file.
  const Module* effects = nullptr;  ///< src/effects.lib.sigil; it precedes the project's other modules.
  const Module* topology = nullptr; ///< src/topology.lib.sigil
  const Module* policies = nullptr; ///< src/policies.lib.sigil
  const Module* config = nullptr;   ///< config/<env>.lib.sigil, when an environment is selected.
};

/// One parsed file.
struct Module {
  unsigned index = 0; ///< In Graph::modules.
  /// Stdlib, Core, World, Test, Config, Package, or else Source.
  syntax::Root root = syntax::Root::Source;
  /// Below the root: "list", "check::log", "router::flags". A file that no root reaches has its base name, unsuffixed.
  std::string path;
  std::string filePath; ///< Absolute.
  const SourceFile* source = nullptr;
  const syntax::File* file = nullptr;
  const Project* project = nullptr; ///< Null for library modules and standalone files.
  bool isEntry = false;
  /// What each of `file->imports` names; null for Root::Extern.
  std::vector<const Module*> imports;

  const Module* resolve(const syntax::Import& import) const { return imports[import.index]; }
  /// Whether it ships with the compiler: §, ¶, † or ※.
  bool isLibrary() const { return root <= syntax::Root::Test; }
  /// Whether its name ends in .lib.sigil.
  bool isLibFile() const { return llvm::StringRef(filePath).ends_with(".lib.sigil"); }
  /// The tree of its project's effect aliases, or null.
  const syntax::File* effectsFile() const {
    return project != nullptr && project->effects != nullptr ? project->effects->file : nullptr;
  }
  /// As source spells it: "§list", "•types".
  std::string name() const { return syntax::spelling(root).str() + path; }
};

/// The entry files and all that they reach. It owns their trees.
struct Graph {
  /// Each module comes after those that it names. The prelude is first.
  std::vector<std::unique_ptr<Module>> modules;
  std::vector<const Module*> entries; ///< In the order given.
  std::vector<std::unique_ptr<Project>> projects;
  const Module* prelude = nullptr; ///< ¶prelude, whose names every module sees.
  Arena arena;

  /// A loaded library module, or null.
  const Module* findLibrary(syntax::Root root, llvm::StringRef path) const;
};

struct Options {
  std::string stdlibDir; ///< Holds NAME.lib.sigil, core/, world/ and test/.
  std::string env;       ///< --env, or empty.
  /// When false, only the entries and their projects' effect aliases are loaded, and `imports` stay empty.
  bool followImports = true;
  /// Texts that stand in for files, by path: `options.overlay["main.sigil"] = "…"`.
  std::map<std::string, std::string> overlay;
};

/// Parses the entry files and every module that they reach. On any error it reports all that it finds and gives
/// nothing.
std::optional<Graph> load(llvm::ArrayRef<std::string> entryPaths, const Options& options, SourceManager& sources,
                          Diagnostics& diagnostics);

} // namespace sigilc::modules
