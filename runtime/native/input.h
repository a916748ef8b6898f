// Standard input. What a cancelled read had received stays for the next one.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::input {

Task<String> readAll(Site site);
Task<Option<String>> readLine(Site site);
/// None for an escape sequence and at the end.
Task<Option<String>> readKey(Site site);

} // namespace sigil::input
