#include "syntax/effect_aliases.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <tuple>

namespace sigilc::syntax {

EffectAliases::EffectAliases(const File* effectsFile) {
  std::vector<const EffectDecl*> pending;
  Set unresolved;
  for (const Decl* decl : effectsFile != nullptr ? effectsFile->decls : List<const Decl*>()) {
    if (llvm::isa<EffectDecl>(decl) && unresolved.insert(decl->name.text).second) {
      pending.push_back(llvm::cast<EffectDecl>(decl));
    }
  }
  const auto resolve = [&](const EffectDecl* alias) {
    Names names;
    for (const Name& effect : alias->effects) {
      if (unresolved.contains(effect.text)) {
        return false;
      }
      names.push_back(effect.text);
    }
    expansions_[alias->name.text] = expand(names);
    unresolved.erase(alias->name.text);
    return true;
  };
  while (std::erase_if(pending, resolve) > 0) { // what is left is circular, and the checker says so
  }
}

EffectAliases::Set EffectAliases::expand(const Names& names) const {
  Set effects;
  for (const llvm::StringRef name : names) {
    if (const auto alias = expansions_.find(name); alias != expansions_.end()) {
      effects.insert(alias->second.begin(), alias->second.end());
    } else {
      effects.insert(name);
    }
  }
  return effects;
}

EffectAliases::Names EffectAliases::spell(const Names& written, llvm::StringRef defining) const {
  if (expansions_.empty() || written.empty()) {
    return written;
  }
  const Set effects = expand(written);
  if (const auto known = spellings_.find(effects); known != spellings_.end() && defining.empty()) {
    return known->second;
  }
  Names candidates;
  for (const auto& [name, expansion] : expansions_) {
    // Two equal aliases must not come to be defined by each other.
    const bool isCircular = !defining.empty() && expansion == effects && !llvm::is_contained(written, name);
    if (!isCircular && std::includes(effects.begin(), effects.end(), expansion.begin(), expansion.end())) {
      candidates.push_back(name);
    }
  }
  const Names spelling = shortestCover(effects, candidates);
  return defining.empty() ? spellings_[effects] = spelling : spelling;
}

/// Ties go to fewer plain effects, then to byte order.
EffectAliases::Names EffectAliases::shortestCover(const Set& effects, const Names& candidates) const {
  constexpr std::size_t mostCandidates = 12; // every subset is tried
  const std::size_t count = std::min(candidates.size(), mostCandidates);
  std::tuple<std::size_t, std::size_t, Names> best{effects.size() + 1, 0, {}};
  for (unsigned subset = 0; subset < 1U << count; ++subset) {
    Names names;
    for (std::size_t index = 0; index < count; ++index) {
      if ((subset >> index & 1U) != 0) {
        names.push_back(candidates[index]);
      }
    }
    const Set covered = expand(names);
    std::set_difference(effects.begin(), effects.end(), covered.begin(), covered.end(), std::back_inserter(names));
    llvm::sort(names);
    best = std::min(best, {names.size(), effects.size() - covered.size(), names});
  }
  return std::get<Names>(best);
}

} // namespace sigilc::syntax
