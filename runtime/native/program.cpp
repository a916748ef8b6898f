#include "sigil/native/program.h"

#include "sigil/core/program.h"
#include "sigil/core/text.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace sigil::program {

List<String> arguments() { return programArguments(); }

String directory(Site site) {
  const std::unique_ptr<char, void (*)(void*)> path(::getcwd(nullptr, 0), std::free);
  if (!path) {
    faultFormatted(site, "cannot find the current directory: %s", std::strerror(errno));
  }
  return decodeUtf8(path.get());
}

Map<String, String> environment() {
  Map<String, String> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const size_t equals = text.find('='); equals != std::string_view::npos) {
      variables.set(decodeUtf8(text.substr(0, equals)), decodeUtf8(text.substr(equals + 1)));
    }
  }
  return variables;
}

Option<String> variable(const String& name) {
  const std::string key = encodeUtf8(name);
  const bool possible = key.find_first_of(std::string_view("=\0", 2)) == std::string::npos;
  if (const char* value = possible ? std::getenv(key.c_str()) : nullptr) {
    return Some<String>{decodeUtf8(value)};
  }
  return None{};
}

// A status has eight bits, and a failure such as 256 must not read as success.
Never exit(Int code) { exitProgram(code != 0 && code % 256 == 0 ? 255 : static_cast<int>(code & 0xFF)); }

Never stop(const String& message, Site site) { fault(site, message); }

} // namespace sigil::program
