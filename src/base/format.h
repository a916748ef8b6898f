// std::format for LLVM's strings, which it would otherwise print as ranges of characters.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <format>

template <>
struct std::formatter<llvm::StringRef> : std::formatter<std::string_view> {};
