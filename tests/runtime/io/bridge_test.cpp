#include "program.h"

#include <doctest/doctest.h>

using namespace iotest;

TEST_CASE("a bridge takes and gives Sigil values, and faults at its caller") {
  const Workspace example("docs/examples/bridge/main.sigil");
  CHECK(example.out("$P ff nonsense 7f") == "{high:255,low:127}\n");
  const Ran ran = example.run("$P nonsense");
  CHECK(ran.status == 70);
  CHECK(contains(ran.output, "main.sigil:11:"));
  CHECK(contains(ran.output, "runtime error: no numbers to take the range of"));
}

TEST_CASE("a bridge builds when the program calls only part of it") {
  const Workspace example("docs/examples/bridge/main.sigil");
  CHECK(example.out("cp -r '" SIGIL_SOURCE_DIR "/docs/examples/bridge/.' . &&"
                    "sed -i 's/^λmain.*/λmain()=>[Int]=numbersIn(\"10\")/' main.sigil &&"
                    "'" SIGIL_BINARY_DIR "/bin/sigilc' run -O0 main.sigil") == "[16]\n");
}
