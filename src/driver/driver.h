#pragma once

namespace sigilc::driver {

/// Carries out a command line, and gives the exit status.
int run(int argc, char** argv);

} // namespace sigilc::driver
