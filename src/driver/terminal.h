#pragma once

#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace sigilc::driver {

/// Whether the stream is a terminal whose user has not turned colour off.
inline bool wantsColour(const llvm::raw_ostream& stream) {
  return stream.is_displayed() && llvm::StringRef(std::getenv("NO_COLOR")).empty() &&
         llvm::StringRef(std::getenv("TERM")) != "dumb";
}

} // namespace sigilc::driver
