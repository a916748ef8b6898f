#include "support/workspace.h"

#include <llvm/ADT/StringExtras.h>

using namespace sigilc::testing;

TEST_CASE_FIXTURE(Workspace, "an installed tree can be moved, and serves a CMake project") {
  output("cmake --install '" SIGIL_BINARY_DIR "' --prefix \"$PWD/first\"; mv first 'moved tree'");
  CHECK(output("find 'moved tree' -type l").empty());
  CHECK_FALSE(contains(output("'moved tree/bin/sigilc' config --cflags --libs"), SIGIL_BINARY_DIR));
  CHECK(
      output("cd tmp; '../moved tree/bin/sigilc' run '../moved tree/share/doc/sigilc/docs/examples/urlAudit.sigil'") ==
      read("moved tree/share/doc/sigilc/docs/examples/urlAudit.out"));

  output("cp -r '" SIGIL_SOURCE_DIR "/tests/install/sample' 'my project'; "
         "cmake -S 'my project' -B out -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/moved tree\"; "
         "cmake --build out; ctest --test-dir out --no-tests=error");
  CHECK(contains(output("cmake --build out"), "no work to do"));
  write("my project/src/words.lib.sigil", "λgreeting()=>String=\"Hello again\"\n");
  CHECK(output("cmake --build out >&2; out/bin/greeter") == "Hello again\n");
}

TEST_CASE_FIXTURE(Workspace, "completion offers commands, options, their values and sources") {
  write("audit.sigil", "");
  write("audit.txt", "");
  write("complete", "source '" SIGIL_SOURCE_DIR "/cmake/completion.bash'\n"
                    "COMP_WORDS=(sigilc \"$@\") COMP_CWORD=$#\n"
                    "_sigilc sigilc \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"\n");
  CHECK(output("bash complete cl") == "clean\n");
  CHECK(output("bash complete test --ju") == "--junit\n");
  CHECK(output("bash complete run --scheduler l") == "lifo\n");
  CHECK(output("bash complete run au") == "audit.sigil\n");
}

TEST_CASE_FIXTURE(Workspace, "the man page and the manual name every option") {
  const std::string options =
      output("for command in build run check test fmt config; do sigilc $command --help; done | "
             "grep '^  -' | cut -c-26 | grep -oE -- '--[a-z-]+' | grep -vx -- --help | sort -u");
  const std::string manPage = output("tr -d '\\\\' <'" SIGIL_SOURCE_DIR "/docs/sigilc.1'");
  const std::string manual =
      output("cat '" SIGIL_SOURCE_DIR "/docs/command-line.md' '" SIGIL_SOURCE_DIR "/docs/testing.md'");
  CHECK(contains(options, "--emit-cpp"));
  for (const llvm::StringRef option : llvm::split(options, '\n')) {
    CHECK_MESSAGE(contains(manPage, option), option.str());
    CHECK_MESSAGE(contains(manual, option), option.str());
  }
}
