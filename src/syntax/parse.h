#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"
#include "syntax/ast.h"

namespace sigilc::syntax {

inline constexpr std::size_t largestSource = std::size_t{64} << 20U;

/// Library files may also use `native`, `internal`, `suspends` and generic extern members.
enum class Dialect : std::uint8_t { User, Library };

/// Parses one source. When it is wrong, reports its errors and gives null.
const File* parse(const SourceFile& source, Dialect dialect, Arena& arena, Diagnostics& diagnostics);

} // namespace sigilc::syntax
