#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace sigilc {

/// Finds the candidate that a misspelt name most likely meant. The answer does not depend on the candidates' order.
class NearestName {
public:
  explicit NearestName(llvm::StringRef written);

  /// `isAllowed` is asked only about a candidate that is near.
  void consider(llvm::StringRef candidate, llvm::function_ref<bool()> isAllowed = nullptr);
  template <class Names>
  void considerAll(const Names& candidates) {
    for (llvm::StringRef candidate : candidates) {
      consider(candidate);
    }
  }
  /// Empty when no candidate is close.
  const std::string& best() const { return best_; }
  /// "did you mean `name`?", or empty, which Diagnostic::help ignores.
  std::string suggestion() const;

private:
  std::string written_;
  std::string best_;
  unsigned bestDistance_;
};

} // namespace sigilc
