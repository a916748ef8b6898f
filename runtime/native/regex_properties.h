// Unicode properties. Their data is PCRE2's.
#pragma once

#include "sigil/native/regex_tree.h"

#include <optional>

namespace sigil::regex {

/// The PCRE2 escape for JavaScript's \p{`name`}, or for \P{`name`} if `isNegated`.
std::optional<std::string> translateProperty(std::string_view name, bool isNegated);

/// Every character that the class matches.
CharSet resolveClass(const CharClass& charClass);

} // namespace sigil::regex
