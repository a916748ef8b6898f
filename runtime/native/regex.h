// §regex. Matching with an invalid pattern is a fault.
#pragma once

#include "sigil/core/core.h"

namespace sigil::regex {

/// The captures, the end, the whole match and the start.
using Match = Tuple<List<String>, Int, String, Int>;

/// Why the pattern or the flags are wrong, if they are.
Option<String> problem(const String& flags, const String& pattern);

Bool isMatch(const String& flags, const String& input, const String& pattern, Site site);

/// The first `limit` matches, or all if it is negative.
List<Match> matches(const String& flags, const String& input, Int limit, const String& pattern, Site site);

/// Fills in $1 to $9, $& and $$.
String expand(ListView<String> captures, const String& full, const String& replacement);

} // namespace sigil::regex
