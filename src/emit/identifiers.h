// C++ identifiers for Sigil names.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

namespace sigilc::emit {

/// `name`, with `_` after it if C++, its headers or generated code have a use for it.
std::string identifierFor(llvm::StringRef name);

/// Hands out identifiers that differ from all those in scope.
class NameScope {
public:
  std::string claim(llvm::StringRef name);
  /// Keeps an identifier from being handed out.
  void avoid(llvm::StringRef identifier) { taken_.insert(identifier); }

  /// Names claimed after `mark` are free again after `release`.
  std::size_t mark() const { return claimed_.size(); }
  void release(std::size_t mark);

private:
  struct Claim {
    std::string base;
    std::string identifier;
  };

  llvm::StringSet<> taken_;
  llvm::StringMap<unsigned> counts_;
  std::vector<Claim> claimed_;
};

} // namespace sigilc::emit
