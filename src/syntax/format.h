// The canonical form of a file. `effectsFile` is the project's src/effects.lib.sigil, or null.
#pragma once

#include "syntax/parse.h"

#include <optional>
#include <string>

namespace sigilc::syntax {

/// Declarations come in this order of categories.
enum class Category : std::uint8_t {
  Label,
  Type,
  Derive,
  Protocol,
  Effect,
  Extern,
  FeatureFlag,
  Const,
  Transform,
  Function,
  Rule,
  Test,
};

Category categoryOf(const Decl& decl);
/// Whether the declarations of a category are sorted by name.
inline bool isSortedByName(Category category) { return category == Category::Effect || category == Category::Function; }

/// The first place where a source, comments aside, is not what the printer writes.
struct LayoutDifference {
  Loc loc;
  std::optional<std::string> expectedLine; ///< Absent when the file should end here.
};

/// It takes the declarations in the order in which they are written.
std::optional<LayoutDifference> findLayoutDifference(const File& file, const File* effectsFile);

/// The file with canonical layout and order, and with all its comments. A canonical file comes back unchanged.
/// Gives nothing, and reports why, if the result would pass a limit of the parser.
std::optional<std::string> format(const File& file, const File* effectsFile, Diagnostics& diagnostics);

} // namespace sigilc::syntax
