// Compilers that are too old, and executables that run on other machines.
#include "support/workspace.h"

#include <format>

using namespace sigilc::testing;

namespace {

class HelloWorkspace : public Workspace {
public:
  HelloWorkspace() { write("a.sigil", "λmain()=>String=\"hello\"\n"); }

  /// Writes the script `cxx`, which runs `command` with the script's arguments.
  void writeCompiler(const std::string& command) const {
    writeScript("cxx", std::format("#!/bin/sh\nexec {} \"$@\"\n", command));
  }
};

} // namespace

TEST_CASE_FIXTURE(HelloWorkspace, "sigilc, CMake and bootstrap.sh name the compiler version found and required") {
  write("old/version", "#define _GLIBCXX_RELEASE 12\n");
  const std::pair<std::string, std::string> compilers[] = {
      {"g++ -w -D__GNUC__=15 -D__GNUC_MINOR__=1 -D__GNUC_PATCHLEVEL__=0", "GCC 15.1.0 is too old; GCC 16 or clang 22"},
      {"clang++-22 -w -D__clang_major__=21 -D__clang_minor__=1 -D__clang_patchlevel__=3",
       "clang 21.1.3 is too old; clang 22 or GCC 16"},
      {"clang++-22 -w -I" + path("old"), "libstdc++ 12 is too old; the libstdc++ of GCC 16"}};
  for (const auto& [command, message] : compilers) {
    writeCompiler(command);
    const auto result = sigilc({"a.sigil", "--cxx", "./cxx"});
    CHECK(result.exitCode == 3);
    CHECK_MESSAGE(result.errors.starts_with("sigilc: error: ./cxx: " + message), result.errors);
    CHECK_FALSE(has("a"));
    expectFailure("CXX=./cxx sh '" SIGIL_SOURCE_DIR "/cmake/bootstrap.sh'", 3, message);
    // CMake wraps its messages.
    CHECK(contains(output("CXX=$PWD/cxx cmake --fresh -S '" SIGIL_SOURCE_DIR "' -B out 2>&1 | tr -s ' \\n' ' '"),
                   message));
  }
}

TEST_CASE_FIXTURE(HelloWorkspace, "bootstrap.sh names a missing compiler and an old CMake") {
  expectFailure("CXX=./missing sh '" SIGIL_SOURCE_DIR "/cmake/bootstrap.sh'", 3, "./missing: cannot run this compiler");
  writeScript("bin/cmake", "#!/bin/sh\necho cmake version 3.25.1\n");
  expectFailure("CXX=g++ PATH=$PWD/bin:$PATH sh '" SIGIL_SOURCE_DIR "/cmake/bootstrap.sh'", 3,
                "CMake 3.25.1 is too old; CMake 4.4");
}

TEST_CASE_FIXTURE(HelloWorkspace, "executables have a static C++ runtime, and no run path that they do not use") {
  writeCompiler("g++ -Wl,-rpath," + path("compiler/lib"));
  write("a.sigil", "λmain()=>!Fs Bool=§file.exists(\"a.sigil\")\n");
  CHECK(output("sigilc a.sigil --cxx ./cxx; ./a") == "true\n");
  const std::string dynamicSections = output("readelf -d a '" + sigilcPath + "' | grep -e NEEDED; readelf -d a");
  CHECK(contains(dynamicSections, "libuv"));
  for (const char* entry : {"libstdc++", "libgcc_s", "RPATH", "RUNPATH"})
    CHECK_MESSAGE(!contains(dynamicSections, entry), dynamicSections);
}

TEST_CASE_FIXTURE(HelloWorkspace, "a run path is kept if the user sets it or a library is loaded from it") {
  CHECK(contains(output("sigilc a.sigil -X-Wl,-rpath,/plugins; readelf -d a"), "[/plugins"));
  output("mkdir lib; g++ -shared -x c++ /dev/null -o lib/libextra.so");
  writeCompiler(std::format("g++ -L{0} -Wl,--no-as-needed,-lextra,-rpath,{0}", path("lib")));
  CHECK(output("sigilc a.sigil --cxx ./cxx; readelf -d a | grep -q libextra; ./a") == "hello\n");
}
