#include "program.h"

#include <doctest/doctest.h>

using namespace iotest;

namespace {
struct Processes : Workspace {
  Processes() : Workspace("tests/runtime/io/programs/processes.sigil") {}

  /// A command that runs until it is ended, as does a process that it starts. Both hold the lock on `held`.
  const std::string family = " sh -c 'exec 9>held; flock 9; sleep 100 & echo $$ >pid; touch ready; wait'";
  [[nodiscard]] bool familyIsGone() const { return run("flock -w 10 held true").status == 0; }
};
} // namespace

TEST_CASE_FIXTURE(Processes, "arguments reach a child as they are") {
  CHECK(out(R"($P run printf '[%s]' 'a  b' '"q'\' '; touch x' '$HOME' '' '*'; ls)") ==
        "0 <[a  b][\"q'][; touch x][$HOME][][*]> <>\n");
}

TEST_CASE_FIXTURE(Processes, "a child's code, output, directory and environment") {
  CHECK(out(R"($P run sh -c 'printf "o\377"; printf e >&2; exit 3')") == "3 <o\xFF> <e>\n");
  CHECK(out("$P run sh -c 'kill -9 $$'") == "-1 <> <>\n");
  CHECK(out("mkdir d; KEPT=1 SET=old $P in d SET new sh -c 'printf %s ${PWD##*/}$KEPT$SET'") == "0 <d1new> <>\n");
  CHECK(out("ln -s /bin/echo d/mine; $P in d PATH /nowhere:. mine -n hi") == "0 <hi> <>\n");
  CHECK(out("echo unread | $P run cat") == "0 <> <>\n");
  CHECK(out("A=b=c $P env A; $P env NO_SUCH_NAME") == "b=c b=c\nunset unset\n");
  CHECK(out("$P json echo '[true, null]'") == "[true,null]\n");
  CHECK(out("$P json echo '['").starts_with("stdout JSON parse failed"));
}

TEST_CASE_FIXTURE(Processes, "a command that cannot start says why") {
  CHECK(out("$P run no-such-program") == "-1 <> <cannot run 'no-such-program': No such file or directory>\n");
  CHECK(out("$P in gone A b true") == "-1 <> <cannot run 'true' in 'gone': No such file or directory>\n");
  CHECK(out("$P run") == "-1 <> <the command is empty>\n");
  CHECK(out("$P in . A=B c true").starts_with("-1 <> <an environment variable"));
}

TEST_CASE_FIXTURE(Processes, "4 MB pass through each of a child's streams") {
  CHECK(out("$P sizes sh -c 'head -c 4000000 /dev/zero >&2; head -c 4000000 /dev/zero'") == "0 4000000 4000000\n");
  CHECK(out("$P input sh -c 'tee /dev/stderr'") == "0 4000000 4000000\n");
}

TEST_CASE_FIXTURE(Processes, "a closed pipe harms nobody, and children get the default SIGPIPE") {
  CHECK(out("$P input head -n 1") == "0 4 0\n");
  CHECK(out("$P run sh -c '(yes; echo $? >&2) | head -n 1'") == "0 <y\n> <141\n>\n");
  CHECK(out("($P run seq 1000000; echo $? >status) | head -n 1; cat status") == "0 <1\n141\n");
}

TEST_CASE_FIXTURE(Processes, "a run collects the output of what its process has left running") {
  CHECK(out("$P run sh -c '(sleep .2; echo late) & echo early'") == "0 <early\nlate\n> <>\n");
  CHECK(out("$P cancel sh -c 'echo $$ >pid; (sleep .1; touch ready; sleep 100) &'") == "cancelled reaped\n");
}

TEST_CASE_FIXTURE(Processes, "a program is found and started as execvp does it") {
  writeScript("b/tool", "echo \"script $1\"");
  write("a/tool", "not executable");
  CHECK(out("$P run b/tool x") == "0 <script x\n> <>\n");
  CHECK(out("PATH=a:b $P run tool y; $P in . PATH missing:a:b tool z") == "0 <script y\n> <>\n0 <script z\n> <>\n");
  CHECK(out("$P in . PATH a:missing tool") == "-1 <> <cannot run 'tool': Permission denied>\n");
}

TEST_CASE_FIXTURE(Processes, "signals that the parent has blocked or ignored do not hang a run") {
  CHECK(out("env --block-signal $P run echo a; env --ignore-signal=CHLD $P run echo b") == "0 <a\n> <>\n0 <b\n> <>\n");
}

TEST_CASE_FIXTURE(Processes, "bytes that are not UTF-8 pass through arguments and the environment") {
  CHECK(out("$P in . NAME '\xFE' sh -c 'printf %s \"$NAME$0\"' '\xFF'; A='\xE9' $P env A") ==
        "0 <\xFE\xFF> <>\n\xE9 \xE9\n");
}

TEST_CASE_FIXTURE(Processes, "a child and what it started end with their owner") {
  SUBCASE("cancelled") { CHECK(out("$P cancel" + family) == "cancelled reaped\n"); }
  SUBCASE("left") { CHECK(out("$P leave" + family) == "left reaped\n"); }
  SUBCASE("killed") { CHECK(out("$P kill" + family) == "-1 <> <>\n"); }
  SUBCASE("fault") { CHECK(run("$P fault" + family).status == 70); }
  SUBCASE("exit") { CHECK(run("$P exit" + family).status == 7); }
  const std::string start = "env --default-signal $P run" + family + " & until [ -e ready ]; do sleep .01; done; ";
  SUBCASE("SIGINT") { CHECK(run(start + "kill -INT $!; wait $!").status == 130); }
  SUBCASE("SIGHUP") { CHECK(run(start + "kill -HUP $!; wait $!").status == 129); }
  CHECK(familyIsGone());
}

TEST_CASE_FIXTURE(Processes, "a child that ignores SIGTERM is killed") {
  CHECK(out("$P cancel sh -c 'trap \"\" TERM; echo $$ >pid; touch ready; sleep 100'") == "cancelled reaped\n");
}

TEST_CASE_FIXTURE(Processes, "children overlap up to the width and no further") {
  // Each waits until its whole round of eight has arrived.
  write("job", "touch live/$1 came/$1; ls live | wc -l >>counts\n"
               "until [ $(ls came | wc -l) -ge $((($1 + 7) / 8 * 8)) ]; do sleep .02; done; rm live/$1");
  CHECK(out("mkdir live came; $P width8 sh job; sort -n counts | tail -n 1") == "succeeded 24\n8\n");
}

TEST_CASE_FIXTURE(Processes, "width 5,000 fits in 256 descriptors") {
  CHECK(out("ulimit -n 256; $P wide true") == "succeeded 1000\n");
}
