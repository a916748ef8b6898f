// C++ literals that mean exactly the given value.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace sigilc::emit {

std::string quoted(llvm::StringRef bytes);
std::string charLiteral(char32_t codePoint);
std::string intLiteral(std::int64_t value);
std::string floatLiteral(double value);

} // namespace sigilc::emit
