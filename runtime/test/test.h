#pragma once

#include "sigil/core/core.h"

namespace sigil::test {

/// One `test` declaration. `run` is to the test what main() is to a program: it calls runProgram.
struct Case {
  const char* name;
  Site site;
  int (*run)(int argc, char** argv);
};

/// The main function of a test executable. It runs the one case that `sigilc test` picks by its index.
int runTests(int argc, char** argv, const Case* cases, int count);

/// Takes the value of the test's body.
void finish(bool passed);

/// Remembers a comparison that came out false, to be shown if the test fails. The sides are Sigil literals.
void mismatch(const String& left, const char* comparison, const String& right, Site site);

} // namespace sigil::test
