// The cache, and what sigilc leaves behind when the machine fails it.
#include "support/workspace.h"

#include <csignal>

using namespace sigilc::driver;
using namespace sigilc::testing;

namespace {

/// Its C++ compiler is a script that counts its calls and "links" /bin/echo, so that these tests take no time.
class FakeToolchain : public Workspace {
public:
  FakeToolchain() {
    write("a.sigil", "λmain()=>String=\"hello\"\n");
    setCompiler("");
  }

  void setCompiler(const std::string& first) const {
    writeScript("cxx", "#!/bin/sh\necho >>calls\nfor out; do :; done\n" + first + "\ncat /bin/echo >\"$out\"\n");
  }

  std::string runProgram(const std::string& flags = "") const {
    return output("sigilc run --cxx ./cxx a.sigil " + flags + " -- ran");
  }

  size_t calls() const { return has("calls") ? read("calls").size() : 0; }

  void checkNothingIsLeft() const {
    CHECK(read("out") == "before");
    CHECK(output("ls tmp; find . -name '*.tmp'").empty());
  }
};

} // namespace

TEST_CASE_FIXTURE(FakeToolchain, "the cache answers until the source, a flag or the compiler changes") {
  CHECK(runProgram() == "ran\n");
  const size_t perBuild = calls();
  output("sigilc --cxx ./cxx a.sigil -o out");
  runProgram();
  CHECK(calls() == perBuild);
  runProgram("-O1");
  CHECK(calls() == 2 * perBuild);
  write("a.sigil", "λmain()=>String=\"changed\"\n");
  runProgram();
  CHECK(calls() == 3 * perBuild);
  setCompiler("# upgraded");
  runProgram();
  CHECK(calls() == 4 * perBuild);
}

TEST_CASE_FIXTURE(FakeToolchain, "a program that links the user's libraries is linked afresh") {
  runProgram("-X-lmine");
  const size_t before = calls();
  runProgram("-X-lmine");
  CHECK(calls() == before + 1);
}

TEST_CASE_FIXTURE(FakeToolchain, "a damaged cache is a miss, and heals") {
  runProgram();
  for (const char* damage : {"truncate -s 100 cache/*result*", "truncate -s 0 cache/*", "rm cache/*result*",
                             "for f in cache/*result*; do printf X | dd of=$f bs=1 seek=900 conv=notrunc; done"}) {
    output(damage);
    const size_t before = calls();
    CHECK(runProgram() == "ran\n");
    const size_t after = calls();
    CHECK(after > before);
    runProgram();
    CHECK(calls() == after);
  }
}

TEST_CASE_FIXTURE(FakeToolchain, "programs run without a cache that can be written") {
  CHECK(output("SIGIL_CACHE_DIR=/dev/null/cache sigilc run --cxx ./cxx a.sigil -- ran") == "ran\n");
  CHECK(output("mkdir -m 500 cache; sigilc run --cxx ./cxx a.sigil -- ran; chmod 700 cache") == "ran\n");
}

TEST_CASE_FIXTURE(FakeToolchain, "the cache is private, and one that others can write to is not trusted") {
  runProgram();
  CHECK(output("stat -c %a cache") == "700\n");
  const size_t perBuild = calls();
  const JobResult result = shell("chmod 777 cache; sigilc run --cxx ./cxx a.sigil -- ran");
  CHECK(result.output == "ran\n");
  CHECK(contains(result.errors, "not using the cache"));
  CHECK(calls() == 2 * perBuild);
}

TEST_CASE_FIXTURE(FakeToolchain, "the cache is bounded, and clean removes only its files") {
  setCompiler("head -c 300000 /dev/urandom >\"$out\"; exit");
  output("for n in 1 2 3 4 5 6 7 8; do SIGIL_CACHE_MB=1 sigilc --cxx ./cxx a.sigil -X-DN=$n; done");
  // The bound, and what the latest build added.
  CHECK(std::stoi(output("cat cache/* | wc -c")) < (1 << 20) + 610'000);
  write("cache/notes.txt", "mine");
  CHECK(contains(output("sigilc clean"), "Removed"));
  CHECK(output("ls cache") == "notes.txt\n");
  expectFailure("SIGIL_CACHE_MB=lots sigilc run a.sigil", 2, "SIGIL_CACHE_MB");
}

TEST_CASE_FIXTURE(FakeToolchain, "eight runs at once all succeed") {
  const std::vector<Job> jobs(8, job({sigilcPath, "run", "--cxx", "./cxx", "a.sigil", "--", "ran"}));
  runJobs(jobs, 8, [](size_t, const JobResult& result) {
    CHECK_MESSAGE(result.succeeded(), result.errors);
    CHECK(result.output == "ran\n");
  });
  CHECK(output("ls tmp").empty());
}

TEST_CASE_FIXTURE(FakeToolchain, "a compiler that is killed halfway poisons nothing") {
  write("out", "before");
  setCompiler("if [ -e doomed ]; then echo half >\"$out\"; kill -KILL $$; fi");
  expectFailure("touch doomed; sigilc --cxx ./cxx a.sigil -o out", 3, "killed by signal 9");
  checkNothingIsLeft();
  output("rm doomed");
  CHECK(runProgram() == "ran\n");
}

TEST_CASE_FIXTURE(FakeToolchain, "Ctrl-C ends the compiler, cleans up, and ends sigilc by that signal") {
  write("out", "before");
  setCompiler("echo $$ >pid; echo half >\"$out\"; kill -INT $PPID; exec sleep 100");
  CHECK(run({"env", "--default-signal=INT", "sigilc", "--cxx", "./cxx", "a.sigil", "-o", "out"}).signal == SIGINT);
  checkNothingIsLeft();
  CHECK(kill(std::stoi(read("pid")), 0) != 0);
}

TEST_CASE_FIXTURE(FakeToolchain, "a write that fails is reported, and leaves the old output") {
  write("out", "before");
  runProgram();
  // A limit on the size of files stands in for a full disk.
  expectFailure("trap '' XFSZ; ulimit -f 8; sigilc --cxx ./cxx a.sigil -o out", 3, "cannot write out");
  checkNothingIsLeft();
  expectFailure("sigilc a.sigil --emit-cpp >/dev/full", 3, "No space left");
  expectFailure("TMPDIR=/dev/null/tmp sigilc --cxx ./cxx a.sigil -O0 -o out", 3, "temporary folder");
}

TEST_CASE_FIXTURE(FakeToolchain, "-o writes through a link, and into a pipe") {
  CHECK(output("echo before >real; ln -s real link; sigilc --cxx ./cxx a.sigil -o link; test -L link; ./real x") ==
        "x\n");
  CHECK(contains(output("mkfifo pipe; sigilc a.sigil --emit-cpp -o pipe & cat pipe; test -p pipe"), "hello"));
}

TEST_CASE_FIXTURE(Workspace, "only a program with proofs needs the solver") {
  write("lib/libz3.so.4", "not a library");
  write("plain.sigil", "λmain()=>Int=1\n");
  write("proved.sigil", "λf(n:Int)=>Int\nrequires n>1\nensures result>0\n=n-1\n");
  output("LD_LIBRARY_PATH=lib sigilc check plain.sigil");
  expectFailure("LD_LIBRARY_PATH=lib sigilc check proved.sigil", 1, "SIGIL-PROOF-SOLVER-MISSING");
}
