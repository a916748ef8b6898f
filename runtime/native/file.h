// Files and directories.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::file {

/// A value, or the name of an errno value and its description.
template <typename T>
using Outcome = Result<T, Tuple<String, String>>;

Task<Outcome<Unit>> copy(bool recursive, bool replace, Option<String> sandbox, String source, String target);
Task<bool> exists(String path);
Task<Outcome<List<String>>> listDir(String path);
Task<Outcome<Unit>> makeDir(String path);
Task<Outcome<Unit>> makeDirs(String path);
Task<Outcome<String>> makeTempDir(Option<String> base, String prefix);
Task<Outcome<String>> readText(String path);
Task<Outcome<Unit>> remove(String path);
Task<Outcome<Unit>> removeTree(String path);
Task<Outcome<Unit>> rename(String source, String target);
Task<Outcome<Unit>> writeText(bool append, String content, String path);

} // namespace sigil::file
