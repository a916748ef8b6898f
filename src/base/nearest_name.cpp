#include "base/nearest_name.h"

#include <algorithm>

namespace sigilc {
namespace {

bool differBySwap(llvm::StringRef left, llvm::StringRef right) {
  if (left.size() != right.size()) {
    return false;
  }
  const std::size_t at = std::mismatch(left.begin(), left.end(), right.begin()).first - left.begin();
  return at + 1 < left.size() && left[at] == right[at + 1] && left[at + 1] == right[at] &&
         left.substr(at + 2) == right.substr(at + 2);
}

} // namespace

NearestName::NearestName(llvm::StringRef written)
    : written_(written.lower()), bestDistance_(std::clamp<std::size_t>(written.size() / 3, 1, 4)) {}

void NearestName::consider(llvm::StringRef candidate, llvm::function_ref<bool()> isAllowed) {
  constexpr std::size_t longestName = 200;
  if (candidate.size() > longestName || candidate.size() > written_.size() + bestDistance_ ||
      written_.size() > candidate.size() + bestDistance_) {
    return;
  }
  const std::string lowered = candidate.lower();
  const unsigned distance =
      differBySwap(written_, lowered) ? 1 : llvm::StringRef(written_).edit_distance(lowered, true, bestDistance_);
  if (distance > bestDistance_ || distance >= std::max(written_.size(), lowered.size())) {
    return;
  }
  if ((best_.empty() || distance < bestDistance_ || candidate < best_) && (!isAllowed || isAllowed())) {
    best_ = candidate.str();
    bestDistance_ = distance;
  }
}

std::string NearestName::suggestion() const { return best_.empty() ? "" : "did you mean `" + best_ + "`?"; }

} // namespace sigilc
