#pragma once

#include <string>

namespace sigilc::driver {

/// Removes the run path from the ELF file `executable`, unless it needs a library from there. Some builds of GCC add
/// their own directory to every link, and have no option to leave it out. Any other kind of file is left unchanged.
void removeUnusedRunPath(std::string& executable);

} // namespace sigilc::driver
