#include "modules/modules.h"

#include "base/nearest_name.h"
#include "modules/files.h"
#include "modules/manifest.h"
#include "syntax/parse.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>
#include <set>

namespace sigilc::modules {
namespace {

using syntax::Import;
using syntax::Root;

constexpr llvm::StringLiteral libSuffix = ".lib.sigil";
constexpr std::size_t longestImportChain = 1000;

struct RootFolder {
  Root root;
  llvm::StringLiteral folder;
};

// Stdlib is last because its folder holds the others.
constexpr std::array<RootFolder, 4> libraryFolders = {
    {{Root::Core, "/core"}, {Root::World, "/world"}, {Root::Test, "/test"}, {Root::Stdlib, ""}}};
constexpr std::array<RootFolder, 2> projectFolders = {{{Root::Source, "/src"}, {Root::Config, "/config"}}};

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

std::string fileIn(const std::string& folder, llvm::StringRef modulePath) {
  return folder + '/' + replaced(modulePath, "::", "/") + libSuffix.str();
}

/// Names the module after the first of `folders` that holds its file.
bool nameBelow(const std::string& base, llvm::ArrayRef<RootFolder> folders, Module& module) {
  for (const RootFolder& each : folders) {
    if (llvm::StringRef below = pathBelow(base + each.folder.str(), module.filePath); below.consume_back(libSuffix)) {
      module.root = each.root;
      module.path = replaced(below, "/", "::");
      return true;
    }
  }
  return false;
}

/// The library modules that the code generated for a declaration calls.
std::vector<llvm::StringRef> modulesBehind(const syntax::Decl& decl) {
  using Names = std::vector<llvm::StringRef>;
  switch (decl.kind) {
  case syntax::DeclKind::Derive: return {"§jsonCodec"};
  case syntax::DeclKind::FeatureFlag: return {"§featureFlags"};
  case syntax::DeclKind::Test: return llvm::cast<syntax::TestDecl>(decl).world.empty() ? Names{} : Names{"†runtime"};
  case syntax::DeclKind::Extern:
    return decl.name.text == "console"        ? Names{"§io"}
           : decl.name.text == "fs::promises" ? Names{"§file"}
           : decl.name.text == "process"      ? Names{"§process"}
                                              : Names{};
  default: return {};
  }
}

/// Test modules of the language that have no runtime behind them here.
bool isUnsupported(const Import& import) {
  const llvm::StringRef subject = import.path.split("::").second;
  return import.root == Root::Test && (subject == "pty" || subject == "websocket" || subject == "fsWatch");
}

std::string nearestModule(const std::string& missingFile) {
  NearestName nearest(llvm::sys::path::filename(missingFile).drop_back(libSuffix.size()));
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(llvm::sys::path::parent_path(missingFile), error), end;
       !error && entry != end; entry.increment(error)) {
    if (llvm::StringRef name = llvm::sys::path::filename(entry->path()); name.consume_back(libSuffix)) {
      nearest.consider(name);
    }
  }
  return nearest.suggestion();
}

/// Visits modules depth first, so that each is finished after those that it names.
class Loader {
public:
  Loader(const Options& options, SourceManager& sources, Diagnostics& diagnostics)
      : options_(options), files_(options.overlay), libraryDir_(absolutePath(options.stdlibDir)), sources_(sources),
        diagnostics_(diagnostics) {}

  Graph run(llvm::ArrayRef<std::string> entryPaths) {
    for (const std::string& path : entryPaths) {
      entryNames_.emplace(absolutePath(path), path);
    }
    graph_.prelude = options_.followImports ? visit(libraryFile(Root::Core, "prelude"), {}) : nullptr;
    for (const std::string& path : entryPaths) {
      if (Module* entry = visit(absolutePath(path), {})) {
        entry->isEntry = true;
        graph_.entries.push_back(entry);
      }
    }
    // By index, since loading may add packages.
    for (std::size_t index = 0; options_.followImports && index < graph_.projects.size(); ++index) {
      loadBoundaryModules(*graph_.projects[index]);
    }
    return std::move(graph_);
  }

private:
  /// Null when the file cannot be read.
  Module* visit(const std::string& path, Range mention) {
    if (const auto known = modulesByFile_.find(path); known != modulesByFile_.end()) {
      reportCycle(known->second, mention);
      return known->second;
    }
    auto owner = std::make_unique<Module>();
    Module& module = *owner;
    module.filePath = path;
    Project* project = place(module);
    const auto entry = entryNames_.find(path);
    const std::string shownPath = entry != entryNames_.end() ? entry->second : shortPath(path);
    std::optional<std::string> text = files_.read(path, shownPath, mention, diagnostics_);
    modulesByFile_[path] = text ? &module : nullptr;
    if (!text) {
      return nullptr;
    }
    module.source = &sources_.add(shownPath, displayName(module), std::move(*text));
    const auto dialect = module.isLibrary() ? syntax::Dialect::Library : syntax::Dialect::User;
    module.file = syntax::parse(*module.source, dialect, graph_.arena, diagnostics_);
    open_.push_back(&module);
    loadDependencies(module, project);
    open_.pop_back();
    module.index = static_cast<unsigned>(graph_.modules.size());
    return graph_.modules.emplace_back(std::move(owner)).get();
  }

  void loadDependencies(Module& module, Project* project) {
    if (project != nullptr && projectsWithEffects_.insert(project).second) {
      project->effects = loadIfPresent(*project, "effects");
    }
    if (module.file == nullptr || !options_.followImports) {
      return;
    }
    for (const Import* import : module.file->imports) {
      module.imports.push_back(import->root == Root::Extern ? nullptr : resolve(*import, project));
    }
    for (const syntax::Decl* decl : module.file->decls) {
      for (const llvm::StringRef name : modulesBehind(*decl)) {
        loadLibraryIfPresent(name);
      }
    }
  }

  /// A module may name itself.
  void reportCycle(const Module* target, Range mention) {
    const auto first = std::find(open_.begin(), open_.end(), target);
    if (first == open_.end() || target == open_.back() || !mention.valid()) {
      return;
    }
    std::string cycle;
    std::for_each(first, open_.end(), [&](const Module* each) { cycle += each->name() + " → "; });
    diagnostics_.error(Code::ImportCycle, mention, "modules use each other in a circle: " + cycle + target->name())
        .help("move what they share into a module of its own");
  }

  /// Gives the module its root, path and project.
  Project* place(Module& module) {
    if (nameBelow(libraryDir_, libraryFolders, module)) {
      return nullptr;
    }
    Project* project = projectOf(llvm::sys::path::parent_path(module.filePath));
    module.project = project;
    if (project == nullptr || !nameBelow(project->root, projectFolders, module)) {
      llvm::StringRef name = llvm::sys::path::filename(module.filePath);
      module.path = (name.consume_back(libSuffix) ? name : llvm::sys::path::stem(name)).str();
    } else if (project->isPackage) {
      module.root = Root::Package;
      module.path = module.path == "package" ? project->name : project->name + "::" + module.path;
    }
    return project;
  }

  std::string displayName(const Module& module) const {
    if (module.isLibrary()) {
      return "stdlib/" + pathBelow(libraryDir_, module.filePath).str();
    }
    if (module.project == nullptr) {
      return llvm::sys::path::filename(module.filePath).str();
    }
    return (module.project->isPackage ? module.project->name + '/' : "") +
           pathBelow(module.project->root, module.filePath).str();
  }

  /// The project whose sigil.json is nearest above, or null.
  Project* projectOf(llvm::StringRef directory) {
    if (directory.empty()) {
      return nullptr;
    }
    const auto [known, isNew] = projectsByFolder_.emplace(directory.str(), nullptr);
    if (isNew) {
      const std::string manifest = directory.rtrim('/').str() + "/sigil.json";
      known->second = files_.exists(manifest) ? openProject(directory, manifest)
                                              : projectOf(llvm::sys::path::parent_path(directory));
    }
    return known->second;
  }

  Project* openProject(llvm::StringRef root, const std::string& manifest) {
    Project& project = *graph_.projects.emplace_back(std::make_unique<Project>());
    project.root = root.str();
    if (std::optional<std::string> text = files_.read(manifest, shortPath(manifest), {}, diagnostics_)) {
      readManifest(sources_.add(shortPath(manifest), "sigil.json", std::move(*text)), project, diagnostics_);
    }
    return &project;
  }

  const Module* loadIfPresent(const Project& project, llvm::StringRef name) {
    const std::string path = fileIn(project.root + "/src", name);
    return files_.exists(path) ? visit(absolutePath(path), {}) : nullptr;
  }

  void loadBoundaryModules(Project& project) {
    project.topology = loadIfPresent(project, "topology");
    project.policies = loadIfPresent(project, "policies");
    if (!options_.env.empty() && !project.isPackage) {
      loadSelectedConfig(project, {});
    }
  }

  std::string libraryFile(Root root, llvm::StringRef path) const {
    const auto* folder = std::find_if(libraryFolders.begin(), libraryFolders.end(),
                                      [&](const RootFolder& each) { return each.root == root; });
    return absolutePath(fileIn(libraryDir_ + folder->folder.str(), path));
  }

  void loadLibraryIfPresent(llvm::StringRef name) {
    for (const RootFolder& each : libraryFolders) {
      if (name.consume_front(spelling(each.root))) {
        if (const std::string path = libraryFile(each.root, name); files_.exists(path)) {
          visit(path, {});
        }
        return;
      }
    }
  }

  const Module* resolve(const Import& import, Project* project) {
    if (import.root <= Root::Test) {
      return loadNamed(libraryFile(import.root, import.path), import);
    }
    if (project == nullptr) {
      diagnostics_
          .error(Code::ProjectRootRequired, import.range,
                 "`" + spelling(import.root) + "` names part of a project, but no sigil.json lies above this file")
          .help("run `sigilc init` in the project's folder, or declare what you need in this file");
      return nullptr;
    }
    if (import.root == Root::Package) {
      return loadPackage(import, *project);
    }
    if (import.root == Root::Source && import.path == "config") {
      return loadSelectedConfig(*project, import.range);
    }
    return loadNamed(fileIn(project->root + (import.root == Root::Config ? "/config" : "/src"), import.path), import);
  }

  const Module* loadNamed(const std::string& path, const Import& import) {
    if (open_.size() > longestImportChain) {
      diagnostics_.error(Code::ImportCycle, import.range,
                         "more than " + llvm::Twine(longestImportChain) + " modules use each other in one chain");
      return nullptr;
    }
    if (files_.exists(path)) {
      return visit(absolutePath(path), import.range);
    }
    const std::string name = (import.root == Root::Types ? "•" : spelling(import.root)).str() + import.path.str();
    if (isUnsupported(import)) {
      diagnostics_.error(Code::ImportNotFound, import.range, "`" + name + "` is not supported yet");
      return nullptr;
    }
    Diagnostic& error = diagnostics_.error(Code::ImportNotFound, import.range, "there is no module `" + name + "`");
    error.help(diagnostics_.isFlooded() ? "" : nearestModule(path));
    if (import.root > Root::Test) {
      error.help("it would be the file " + shortPath(path));
    }
    return nullptr;
  }

  const Module* loadSelectedConfig(Project& project, Range mention) {
    if (options_.env.empty()) {
      diagnostics_.error(Code::ConfigEnvRequired, mention, "`•config` needs an environment")
          .help("pass `--env NAME` to select config/NAME.lib.sigil");
      return nullptr;
    }
    const std::string path = project.root + "/config/" + options_.env + libSuffix.str();
    if (files_.exists(path)) {
      project.config = visit(absolutePath(path), mention);
    } else if (projectsWithoutConfig_.insert(&project).second) {
      diagnostics_
          .error(Code::ConfigModuleNotFound, mention,
                 "environment `" + options_.env + "` needs the file " + shortPath(path))
          .help(nearestModule(path));
    }
    return project.config;
  }

  const Module* loadPackage(const Import& import, const Project& user) {
    const auto [name, inner] = import.path.split("::");
    const auto dependency = user.dependencies.find(name.str());
    if (dependency == user.dependencies.end()) {
      NearestName nearest(name);
      nearest.considerAll(llvm::make_first_range(user.dependencies));
      diagnostics_
          .error(Code::ImportNotFound, import.range, "package `" + name + "` is not a dependency of this project")
          .help(nearest.best().empty() ? "list it under \"dependencies\" in sigil.json" : nearest.suggestion());
      return nullptr;
    }
    const std::string& version = dependency->second;
    const std::string root = absolutePath(user.root + "/.sigil/packages/" + name + "/" + version);
    Project* package = files_.exists(root + "/sigil.json") ? projectOf(root) : nullptr;
    if (package == nullptr || package->name != name || package->version != version) {
      diagnostics_.error(Code::ImportNotFound, import.range, "package `" + name + "` " + version + " is not installed")
          .help("its files, with a sigil.json of that name and version, belong in " + shortPath(root));
      return nullptr;
    }
    package->isPackage = true;
    return loadNamed(fileIn(root + "/src", inner.empty() ? "package" : inner), import);
  }

  const Options& options_;
  Files files_;
  std::string libraryDir_;
  SourceManager& sources_;
  Diagnostics& diagnostics_;
  Graph graph_;
  std::map<std::string, std::string> entryNames_; ///< As the user typed them, by absolute path.
  std::map<std::string, Module*> modulesByFile_;
  std::map<std::string, Project*> projectsByFolder_;
  std::set<const Project*> projectsWithEffects_;
  std::set<const Project*> projectsWithoutConfig_;
  std::vector<const Module*> open_; ///< The modules being visited, outermost first.
};

} // namespace

const Module* Graph::findLibrary(Root root, llvm::StringRef path) const {
  const auto found = std::find_if(modules.begin(), modules.end(), [&](const std::unique_ptr<Module>& module) {
    return module->root == root && module->path == path;
  });
  return found == modules.end() ? nullptr : found->get();
}

std::optional<Graph> load(llvm::ArrayRef<std::string> entryPaths, const Options& options, SourceManager& sources,
                          Diagnostics& diagnostics) {
  const std::size_t errorsBefore = diagnostics.errorCount();
  Graph graph = Loader(options, sources, diagnostics).run(entryPaths);
  return diagnostics.errorCount() == errorsBefore ? std::optional(std::move(graph)) : std::nullopt;
}

} // namespace sigilc::modules
