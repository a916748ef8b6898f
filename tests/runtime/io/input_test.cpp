#include "program.h"

#include <doctest/doctest.h>

using namespace iotest;

namespace {
struct Input : Workspace {
  Input() : Workspace("tests/runtime/io/programs/input.sigil") {}
};
} // namespace

TEST_CASE_FIXTURE(Input, "standard input reads the same from a pipe and a file, with CRLF, CR or a byte order mark") {
  write("clean", "one\n\nthré\xFF\n");
  write("saved", "\xEF\xBB\xBFone\r\n\r\nthré\xFF");
  write("mac", "one\r\rthré\xFF\r");
  for (const char* script : {"$P lines <mac", "(head -c 7 saved; sleep .05; tail -c +8 saved) | $P lines",
                             "$P lines <clean", "$P lines <saved", "cat saved | $P lines"}) {
    CHECK(out(script) == "<one><><thré\xFF>\n");
  }
  CHECK(out("$P all <saved") == "<one\r\n\r\nthré\xFF>\n");
  CHECK(out("$P lines; $P lines <&-") == "\n\n");
  CHECK(out("seq 100000 | $P all | wc -l") == "100001\n");
}

TEST_CASE_FIXTURE(Input, "a wait for input can be cancelled, and leaves the input blocking") {
  CHECK(out("mkfifo pipe; exec <>pipe; before=$(grep flags /proc/$$/fdinfo/0); $P wait;"
            "[ \"$before\" = \"$(grep flags /proc/$$/fdinfo/0)\" ]") == "gave up\n");
}

TEST_CASE_FIXTURE(Input, "keys come one at a time") {
  CHECK(out(R"(printf 'W\n\033[1;5AÉ' | $P keys)") == "w esc é esc \n");
}

TEST_CASE_FIXTURE(Input, "a fault restores the terminal") {
  const std::string screen =
      out("(until grep -qs ready log; do sleep .01; done; printf q; until [ -s after ]; do sleep .01;"
          "done) | script -qfc \"stty -g >before; $P raw; stty -g >after\" log");
  CHECK(contains(screen, "runtime error"));
  CHECK(contains(screen, "\033[?25h"));
  CHECK(read("before") == read("after"));
}
