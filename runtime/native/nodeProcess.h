// What stands in for JavaScript's `process` object.
#pragma once

#include "sigil/native/program.h"

namespace sigil::nodeProcess {

inline String cwd(Site site) { return program::directory(site); }

inline String env(const String& name, Site site) {
  const Option<String> value = program::variable(name);
  if (value.is<None>()) {
    fault(site, concat(String::fromValid("the environment variable "), name, String::fromValid(" is not set")));
  }
  return value.as<Some<String>>()._0;
}

inline bool hasEnv(const String& name) { return !program::variable(name).is<None>(); }

} // namespace sigil::nodeProcess
