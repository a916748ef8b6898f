#pragma once

#include "driver/failure.h"
#include "driver/options.h"

namespace sigilc::driver {

// One function for each command. Each may also end by throwing Failure.
ExitStatus buildCommand(const Options& options);
ExitStatus runCommand(const Options& options);
ExitStatus checkCommand(const Options& options);
ExitStatus testCommand(const Options& options);
ExitStatus formatCommand(const Options& options);
ExitStatus initCommand(const Options& options);
ExitStatus explainCommand(const Options& options);
ExitStatus configCommand(const Options& options);
ExitStatus cleanCommand();

} // namespace sigilc::driver
