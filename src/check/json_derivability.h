#pragma once

#include "check/program.h"

#include <llvm/ADT/DenseMap.h>

#include <optional>
#include <vector>

namespace sigilc::check {

/// The part of a type that keeps `derive json` from it.
struct JsonObstacle {
  const Type* type;
  llvm::StringRef why;
};

/// Whether a sum is written as its only payload, as `t Id=Id(Int)` is.
bool isJsonWrapper(const TypeDecl& sum);

/// Says which types `derive json` supports.
class JsonDerivability {
public:
  explicit JsonDerivability(const Program& program) : program_(program) {}

  /// The first obstacle to `derive json` for this type, if there is one.
  std::optional<JsonObstacle> obstacleTo(const Type* type);

private:
  // Each of these visits a type, and says whether some value of it is written as `null`.
  bool visit(const Type* type);
  bool visitParts(const Type* type);
  bool visitVariants(const Type* sum);
  bool refuse(const Type* type, llvm::StringRef why);

  const Program& program_;
  std::optional<JsonObstacle> obstacle_;
  std::vector<const Type*> open_;
  llvm::DenseMap<const Type*, bool> supported_; ///< With what `visit` said.
};

} // namespace sigilc::check
