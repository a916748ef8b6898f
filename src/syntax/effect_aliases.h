#pragma once

#include "syntax/ast.h"

#include <map>
#include <set>
#include <vector>

namespace sigilc::syntax {

/// A project's effect aliases. With them, a set of effects has one canonical spelling.
class EffectAliases {
public:
  using Names = std::vector<llvm::StringRef>;

  /// `effectsFile` is src/effects.lib.sigil, or null.
  explicit EffectAliases(const File* effectsFile);

  /// The fewest names that stand for the same effects, sorted; without aliases, `written` as it is.
  /// `defining` is the alias whose definition this is, if any.
  Names spell(const Names& written, llvm::StringRef defining = "") const;

private:
  using Set = std::set<llvm::StringRef>;

  Set expand(const Names& names) const;
  Names shortestCover(const Set& effects, const Names& candidates) const;

  std::map<llvm::StringRef, Set> expansions_;
  mutable std::map<Set, Names> spellings_;
};

} // namespace sigilc::syntax
