#include "sigil/core/fault.h"

#include "sigil/core/arithmetic.h"
#include "sigil/core/output.h"
#include "sigil/core/program.h"
#include "sigil/core/text.h"

#include <cerrno>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>

namespace sigil {
namespace {

FaultContext faultContext = nullptr;
FaultThrower faultThrower = nullptr;

struct ContextText {
  ContextText() {
    // Cleared meanwhile, in case describing faults too.
    if (const FaultContext describe = std::exchange(faultContext, nullptr)) {
      describe(text, sizeof text);
      faultContext = describe;
    }
  }

  char text[512] = "";
};

void writeFaultLine(Site site, std::string_view message, const char* context) {
  detail::flushOutputOrDrop();
  const std::string_view location = site != nullptr ? site : program_invocation_short_name;
  const std::string_view pieces[] = {location, ": runtime error: ", message, context, "\n"};
  for (const std::string_view piece : pieces)
    detail::writeErrorBytes(piece.data(), piece.size());
}

} // namespace

void setFaultContext(FaultContext describe) { faultContext = describe; }
void setFaultThrower(FaultThrower thrower) { faultThrower = thrower; }

void printFault(Site site, const String& message, const char* context) {
  writeFaultLine(site, encodeUtf8(message), context);
}

void fatalFault(Site site, const char* message) noexcept {
  writeFaultLine(site, message, ContextText().text);
  exitProgram(faultStatus);
}

void fault(Site site, const String& message) {
  const ContextText context;
  if (faultThrower != nullptr)
    faultThrower(site, message, context.text);
  printFault(site, message, context.text);
  exitProgram(faultStatus);
}

void fault(Site site, const char* message) {
  static String text; // A local would leak, since the core is built without exceptions.
  fault(site, text = decodeUtf8(message));
}

void faultFormatted(Site site, const char* format, ...) {
  char message[1024];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fault(site, message);
}

void unreachable() noexcept { fatalFault(nullptr, "reached code that cannot be reached; this is a bug in sigilc"); }
void outOfMemory() noexcept { fatalFault(nullptr, "out of memory"); }

void detail::overflow(Site site) { fault(site, "integer overflow: the result does not fit in 64 bits"); }
void detail::divisionByZero(Site site) { fault(site, "division by zero"); }
void detail::indexOutOfRange(Int index, Int size, Site site) {
  faultFormatted(site, "index %" PRId64 " is out of range for a list of length %" PRId64, index, size);
}

} // namespace sigil
