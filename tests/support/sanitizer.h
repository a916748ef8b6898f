#pragma once

#include <string>
#include <vector>

namespace sigilc::testing {

/// Options of sigilc that build a program with ASan, LSan and UBSan, and link it to a runtime that was built likewise.
inline const std::vector<std::string> sanitizerOptions{"-X-fsanitize=address,undefined", "-X-fno-sanitize-recover=all",
                                                       "-X-L" SIGIL_BINARY_DIR "/tests/sanitized"};

} // namespace sigilc::testing
