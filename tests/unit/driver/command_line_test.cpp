// The commands as users type them.
#include "support/workspace.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

using namespace sigilc::testing;

namespace {

constexpr const char* hello = "λmain()=>String=\"hello\"\n";

} // namespace

TEST_CASE_FIXTURE(Workspace, "help and the version go to stdout") {
  CHECK(contains(output("sigilc --help"), "sigilc run audit.sigil"));
  CHECK(contains(output("sigilc test --help"), "--junit"));
  CHECK(llvm::StringRef(output("sigilc --version")).starts_with("sigilc "));
}

TEST_CASE_FIXTURE(Workspace, "wrong usage gives status 2 and names the cause") {
  write("a.sigil", hello);
  write("empty/notes.txt", "");
  expectFailure("sigilc", 2, "no input file");
  expectFailure("sigilc chek a.sigil", 2, "no command or file 'chek'");
  expectFailure("sigilc -O0 run a.sigil", 2, "the command comes first");
  expectFailure("sigilc a.sigil --fast", 2, "--fast");
  expectFailure("sigilc a.sigil -O4", 2, "-O");
  expectFailure("sigilc a.sigil --scheduler fair", 2, "fair");
  expectFailure("sigilc missing.sigil", 2, "No such file");
  expectFailure("sigilc empty", 2, "is a directory");
  expectFailure("sigilc check empty", 2, "no .sigil file");
  expectFailure("sigilc a.sigil -o nowhere/a", 2, "no directory nowhere");
  expectFailure("sigilc a.sigil -o empty", 2, "it is a directory");
  expectFailure("sigilc config", 2, "--cflags");
  expectFailure("sigilc explain SIGIL-TYPE-EROR", 2, "SIGIL-TYPE-ERROR");
}

TEST_CASE_FIXTURE(Workspace, "a wrong program gives status 1 and leaves the output alone") {
  write("wrong.sigil", "λmain()=>Int=\"text\"\n");
  write("library.sigil", "λone()=>Int=1\n");
  write("out", "before");
  expectFailure("sigilc wrong.sigil -o out", 1, "wrong.sigil:1:14: error[SIGIL-");
  expectFailure("sigilc wrong.sigil --emit-cpp -o out", 1, "error[");
  expectFailure("sigilc run wrong.sigil", 1, "error[");
  expectFailure("sigilc check .", 1, "wrong.sigil:1:14");
  expectFailure("sigilc library.sigil -o out", 1, "SIGIL-BUILD-NO-MAIN");
  CHECK(read("out") == "before");
  CHECK(contains(shell("sigilc check --json wrong.sigil").output, R"({"ok":false,"errors":[{"code":"SIGIL-)"));
  CHECK(output("sigilc check library.sigil").empty());
  CHECK(contains(output("sigilc library.sigil --emit-cpp"), "one("));
}

TEST_CASE_FIXTURE(Workspace, "-o never overwrites an input") {
  write("a.sigil", hello);
  write("other.sigil", hello);
  output("ln -s a.sigil soft; ln a.sigil hard; ln -s other.sigil elsewhere");
  for (const char* name : {"a.sigil", "./a.sigil", "soft", "hard", "other.sigil", "elsewhere"}) {
    expectFailure(std::string("sigilc a.sigil -o ") + name, 2, "cannot write");
    expectFailure(std::string("sigilc a.sigil --emit-cpp -o ") + name, 2, "cannot write");
    expectFailure(std::string("sigilc a.sigil -o out --depfile ") + name, 2, "cannot write");
  }
  CHECK(read("a.sigil") == hello);
  CHECK(read("other.sigil") == hello);
}

TEST_CASE_FIXTURE(Workspace, "the C++ does not depend on how the file was saved, or on where sigilc runs") {
  const auto source = [](const std::string& indent, const std::string& lineBreak) {
    return "λmain()=>String={" + lineBreak + indent + "l text=(\"one" + lineBreak + "two\":String);" + lineBreak +
           indent + "text++\"!\"" + lineBreak + "}";
  };
  write("clean/a.sigil", source(" ", "\n") + "\n");
  const std::string clean = output("sigilc clean/a.sigil --emit-cpp");
  CHECK(contains(clean, "main"));
  for (const std::string& saved : {source(" ", "\r\n") + "\r\n", "\uFEFF" + source(" ", "\n"), source("\t", "\n")}) {
    write("Mes données/a.sigil", saved);
    CHECK(output("sigilc 'Mes données/a.sigil' --emit-cpp") == clean);
  }
  CHECK(output("cd clean; sigilc a.sigil --emit-cpp") == clean);
  CHECK(output("here=$PWD; cd /; sigilc \"$here/clean/a.sigil\" --emit-cpp") == clean);
  CHECK(output("sigilc 'Mes données/a.sigil' -o 'Mes données/100% prêt'; './Mes données/100% prêt'") == "one\ntwo!\n");
}

TEST_CASE_FIXTURE(Workspace, "emitted C++ builds by hand with the flags of `sigilc config`") {
  write("a.sigil", hello);
  CHECK(output("sigilc a.sigil --emit-cpp -o a.cpp; "
               "eval \"g++ $(sigilc config --cflags) a.cpp $(sigilc config --libs) -o a\"; ./a") == "hello\n");
}

TEST_CASE_FIXTURE(Workspace, "run passes on the arguments and the exit status") {
  write("a.sigil", "λmain()=>!Log!Process Unit={\n  l _=(§io.println(§string.join(\"|\",§process.argv())):Unit);\n"
                   "  §process.exit(7)\n}\n");
  const auto result = sigilc({"run", "-O0", "a.sigil", "--", "test", "[a,b]", "--help", "two words", ""});
  CHECK(result.output == "test|[a,b]|--help|two words|\n");
  CHECK(result.exitCode == 7);
}

TEST_CASE_FIXTURE(Workspace, "-g gives line information that names the Sigil file") {
  write("a.sigil", hello);
  CHECK(contains(output("sigilc a.sigil -g -O0; readelf --debug-dump=decodedline a"), "a.sigil"));
}

TEST_CASE_FIXTURE(Workspace, "the compiler may be a path with spaces, or a command with flags") {
  write("a.sigil", hello);
  writeScript("my tools/c++", "#!/bin/sh\necho \"$@\" >>calls\nexec g++ \"$@\"\n");
  CHECK(output("CXX='my tools/c++' sigilc run a.sigil") == "hello\n");
  CHECK(output("CXX=\"'my tools/c++' -DFIRST\" sigilc run a.sigil -X-DSECOND -O1") == "hello\n");
  for (const char* flag : {"-DFIRST", "-DSECOND", "-O1"})
    CHECK(contains(read("calls"), flag));
  expectFailure("CXX=no-such-compiler sigilc a.sigil", 3, "cannot find the C++ compiler 'no-such-compiler'");
  expectFailure("CXX=g++ sigilc a.sigil --cxx false", 3, "false exited with status 1");
}

TEST_CASE_FIXTURE(Workspace, "a bridge is rebuilt when a header that it includes changes") {
  write("a.sigil", "e bridge::answers:{answer:λ()=>Int}\nλmain()=>Int=bridge::answers.answer()\n");
  expectFailure("sigilc a.sigil", 1, "SIGIL-BUILD-MISSING-BRIDGE");
  write("bridges/answers.cpp", "#include \"answers.bridge.h\"\n#include \"value.h\"\n"
                               "sigil::Int bridge::answers::answer() { return value; }\n");
  write("bridges/value.h", "constexpr int value = 41;\n");
  CHECK(output("sigilc a.sigil --depfile a.d; ./a") == "41\n");
  CHECK(contains(read("a.d"), "bridges/value.h"));
  write("bridges/value.h", "constexpr int value = 42;\n");
  CHECK(output("sigilc run a.sigil") == "42\n");
  expectFailure("sigilc a.sigil -o bridges/value.h", 2, "it is an input");
}

TEST_CASE_FIXTURE(Workspace, "init makes a project that runs, passes its tests and is canonical") {
  output("sigilc init url-audit");
  CHECK(contains(read("url-audit/sigil.json"), "\"name\": \"urlAudit\""));
  CHECK(output("cd url-audit; sigilc check --canonical; sigilc run src/main.sigil") == "Hello, Sigil!\n");
  CHECK(contains(output("cd url-audit/src; sigilc test --coverage"), "1 passed, 0 failed"));
  expectFailure("sigilc init url-audit", 2, "already exists");
  write("old/src/main.sigil", hello);
  output("sigilc init old");
  CHECK(read("old/src/main.sigil") == hello);
}

TEST_CASE_FIXTURE(Workspace, "explain knows every code that it lists") {
  CHECK(contains(output("sigilc explain"), "SIGIL-TYPE-ERROR\n"));
  CHECK(contains(output("sigilc explain build-no-main"), "An executable starts"));
  output("for code in $(sigilc explain); do test $(sigilc explain $code | wc -w) -gt 5; done");
}

TEST_CASE_FIXTURE(Workspace, "every Sigil block in the manual is accepted") {
  Words arguments{"check"};
  const std::string pages = output("ls \"" SIGIL_SOURCE_DIR "\"/README.md \"" SIGIL_SOURCE_DIR "\"/docs/*.md");
  for (const llvm::StringRef page : llvm::split(llvm::StringRef(pages).trim(), '\n')) {
    const std::string text = *sigilc::driver::readFile(page);
    const llvm::StringRef fence = "```sigil\n";
    for (size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at + 1)) {
      // Padded, so that an error's line is the line of the page.
      const size_t line = llvm::StringRef(text).take_front(at).count('\n') + 1;
      arguments.push_back((llvm::sys::path::stem(page) + "/at" + llvm::Twine(line) + ".sigil").str());
      write(arguments.back(),
            std::string(line, '\n') + llvm::StringRef(text).drop_front(at + fence.size()).split("```").first.str());
    }
  }
  REQUIRE(arguments.size() > 1);
  const auto result = sigilc(arguments);
  CHECK_MESSAGE(result.succeeded(), result.errors);
}
