#pragma once

#include <doctest/doctest.h>

#include <map>
#include <string>

namespace sigilc::testing {

/// Sources by path. The entry is main.sigil, or src/main.sigil beside a sigil.json.
using Files = std::map<std::string, std::string>;

/// Each error as its code without "SIGIL-", a space, and the text that it underlines; joined by " | ". It is "ok"
/// if there is none, and then the program has also been held to what the checker promises the back end.
std::string verdict(const Files& files, const std::string& environment = "");
std::string verdict(const std::string& source);
/// The errors as the user sees them.
std::string report(const std::string& source);

} // namespace sigilc::testing

#define ACCEPTS(source) CHECK_EQ(sigilc::testing::verdict(std::string(source)), "ok")
#define REFUSES(source, errors) CHECK_EQ(sigilc::testing::verdict(std::string(source)), errors)
#define EXPLAINS(source, text) CHECK_EQ(sigilc::testing::report(source).c_str(), doctest::Contains(text))
