// The large stack that all Sigil code runs on.
#pragma once

namespace sigil::detail {

/// Overflowing the stack is a fault.
void runOnLargeStack(void (*entry)());

} // namespace sigil::detail
