#include "support/workspace.h"

using namespace sigilc::testing;

TEST_CASE_FIXTURE(Workspace, "fmt rewrites what it can, and keeps permissions and links") {
  const std::string loose = "λmain() => Int = 1\r\n";
  write("real/a.sigil", loose);
  write("broken.sigil", "λmain( =>\n");
  output("chmod 640 real/a.sigil; ln -s real/a.sigil link.sigil");

  CHECK(output("sigilc fmt --check real || echo $?") == "would format real/a.sigil\n1\n");
  CHECK(read("real/a.sigil") == loose);
  expectFailure("sigilc check --canonical real/a.sigil", 1, "SIGIL-CANON-SOURCE-FORM");

  expectFailure("sigilc fmt broken.sigil link.sigil", 1, "broken.sigil:1:8: error");
  CHECK(read("broken.sigil") == "λmain( =>\n");
  CHECK(read("real/a.sigil") == "λmain()=>Int=1\n");
  CHECK(output("stat -c %a real/a.sigil; readlink link.sigil; ls real") == "640\nreal/a.sigil\na.sigil\n");
  CHECK(output("sigilc fmt --check real; sigilc check --canonical real/a.sigil >/dev/null").empty());
}
