// Which file may hold which declarations.
#include "check/style/rules.h"
#include "syntax/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace sigilc::style {
namespace {

using namespace syntax;

/// A project file that holds all declarations of one or two categories, and nothing else.
struct Home {
  const char* path;
  const char* holds;
  std::array<Category, 2> categories;
  Code code;
};

constexpr std::array<Home, 4> homes = {{
    {"src/types.lib.sigil", "types and labels", {Category::Type, Category::Label}, Code::TypePlacement},
    {"src/effects.lib.sigil", "effect aliases", {Category::Effect, Category::Effect}, Code::EffectPlacement},
    {"src/policies.lib.sigil", "rules and transforms", {Category::Rule, Category::Transform}, Code::PolicyPlacement},
    {"src/flags.lib.sigil", "feature flags", {Category::FeatureFlag, Category::FeatureFlag}, Code::FeatureFlagForm},
}};

bool isTimestamp(llvm::StringRef text) {
  constexpr llvm::StringLiteral shape = "0000-00-00T00-00-00Z";
  return std::equal(text.begin(), text.end(), shape.begin(), shape.end(),
                    [](char each, char wanted) { return wanted == '0' ? llvm::isDigit(each) : each == wanted; });
}

void checkPurpose(const modules::Module& module, Diagnostics& diagnostics) {
  const List<const Decl*> decls = module.file->decls;
  const auto* main =
      llvm::find_if(decls, [](const Decl* decl) { return llvm::isa<FunctionDecl>(decl) && decl->name.text == "main"; });
  const auto* test = llvm::find_if(decls, [](const Decl* decl) { return llvm::isa<TestDecl>(decl); });
  const bool isUnderTests = llvm::StringRef(module.source->displayName()).starts_with("tests/");
  if (main != decls.end() && module.isLibFile()) {
    diagnostics.error(Code::LibraryHasMain, (*main)->name.range, "a library has no `main`")
        .help("remove it, or drop `.lib` from the file's name");
  } else if (main == decls.end() && !module.isLibFile() && !(isUnderTests && test != decls.end())) {
    diagnostics.error(Code::ExecutableNeedsMain, module.source->start(), "this program has no `main`")
        .help("add `λmain()=>Unit=()`, or end the file's name in .lib.sigil");
  } else if (main == decls.end() && test != decls.end()) {
    diagnostics.error(Code::TestNeedsMain, (*test)->name.range, "a file with tests needs a `main`")
        .help("add `λmain()=>Unit=()`");
  }
  if (test != decls.end() && module.project != nullptr && !isUnderTests &&
      !llvm::StringRef(module.source->displayName()).contains("/tests/")) {
    diagnostics.error(Code::TestLocation, (*test)->name.range, "a project's tests belong under tests/")
        .help("move them to a file there");
  }
}

void checkHome(const modules::Module& module, const Home& home, Diagnostics& diagnostics) {
  const bool isHome = module.source->displayName() == home.path;
  for (const Decl* decl : module.file->decls) {
    if (llvm::is_contained(home.categories, categoryOf(*decl)) != isHome) {
      diagnostics.error(home.code, decl->name.range,
                        isHome ? llvm::Twine(home.path) + " holds only " + home.holds
                               : llvm::Twine("a project's ") + home.holds + " belong in " + home.path);
    }
  }
  if (!isHome || home.code != Code::TypePlacement) {
    return;
  }
  for (const Import* import : module.file->imports) {
    if (import->root != Root::Stdlib && import->root != Root::Core) {
      diagnostics.error(home.code, import->range, llvm::Twine(home.path) + " names only `§` and `¶` modules")
          .help("the file's own types need no root");
    }
  }
}

} // namespace

void checkPlacement(const modules::Module& module, Diagnostics& diagnostics) {
  checkPurpose(module, diagnostics);
  if (module.project == nullptr) {
    return;
  }
  for (const Home& home : homes) {
    checkHome(module, home, diagnostics);
  }
  for (const Decl* decl : module.file->decls) {
    if (const auto* flag = llvm::dyn_cast<FeatureFlagDecl>(decl);
        flag != nullptr && !isTimestamp(flag->createdAt.text)) {
      diagnostics.error(Code::FeatureFlagForm, flag->createdAt.range, "`createdAt` is not a canonical timestamp")
          .help("write it as YYYY-MM-DDTHH-mm-ssZ, in UTC");
    }
  }
}

} // namespace sigilc::style
