// Child processes.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::process {

/// The code, standard error and standard output.
using Ended = Tuple<Int, String, String>;

Task<Ended> run(List<String> argv, Option<String> cwd, Map<String, String> env, Option<String> input);

/// These give a number for the functions below: the pid, or a negative one if no process runs.
Int start(ListView<String> argv, const Option<String>& cwd, const Map<String, String>& env);
Int pretend(const Ended& result);

Task<Ended> wait(Int id, Site site);
Unit kill(Int id);
Task<Unit> dispose(Int id);

} // namespace sigil::process
