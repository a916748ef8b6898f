#include "sigil/native/console.h"

#include "sigil/world/hooks.h"

namespace sigil::console {
namespace {

bool takenByWorld(const String& message) { return world::hooks.log != nullptr && world::hooks.log(message); }

} // namespace

Unit print(const String& message) {
  if (!takenByWorld(message))
    writeOutput(message);
  return {};
}

Unit println(const String& message) {
  if (!takenByWorld(message))
    writeOutputLine(message);
  return {};
}

Unit eprint(const String& message) {
  if (!takenByWorld(message))
    writeError(message);
  return {};
}

Unit eprintln(const String& message) {
  if (!takenByWorld(message))
    writeError(concat(message, "\n"_s));
  return {};
}

} // namespace sigil::console
