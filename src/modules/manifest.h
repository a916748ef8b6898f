#pragma once

#include "modules/modules.h"

namespace sigilc::modules {

/// Fills in the project's name, version and dependencies from its sigil.json, and reports what is wrong with it.
void readManifest(const SourceFile& manifest, Project& project, Diagnostics& diagnostics);

} // namespace sigilc::modules
