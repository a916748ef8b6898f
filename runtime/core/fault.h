// Faults: errors that unwind to the nearest `isolate`, or else end the program with a message and status 70.
#pragma once

#include "sigil/core/basics.h"

namespace sigil {

inline constexpr int faultStatus = 70;

[[noreturn, gnu::cold]] void fault(Site site, const char* message);
[[noreturn, gnu::cold]] void fault(Site site, const String& message);
[[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void faultFormatted(Site site, const char* format, ...);

/// These end the program without unwinding, and do not allocate.
[[noreturn, gnu::cold]] void fatalFault(Site site, const char* message) noexcept;
[[noreturn, gnu::cold]] void unreachable() noexcept;
[[noreturn, gnu::cold]] void outOfMemory() noexcept;

/// Writes what follows a fault's message, such as " (in region invoices, child 3)", as snprintf would. It may be called
/// from a signal handler or with no memory left, so it must not allocate.
using FaultContext = void (*)(char* text, std::size_t capacity);
void setFaultContext(FaultContext describe);

/// Throws the fault if the program can observe its unwinding, and otherwise returns.
using FaultThrower = void (*)(Site site, const String& message, const char* context);
void setFaultThrower(FaultThrower thrower);

/// Writes a fault's line to standard error.
void printFault(Site site, const String& message, const char* context);

} // namespace sigil
