#include "program.h"

#include <doctest/doctest.h>

using namespace iotest;
using namespace std::string_literals;

namespace {
struct Files : Workspace {
  Files() : Workspace("tests/runtime/io/programs/files.sigil") {}
};
} // namespace

TEST_CASE_FIXTURE(Files, "files are written, appended to, renamed, listed and removed") {
  CHECK(out("$P mkdirs 'a b/ç'; $P mkdirs 'a b/ç'; $P write 'a longer text' 'a b/z'; $P write hé 'a b/z'") ==
        "done\ndone\ndone\ndone\n");
  CHECK(out("$P append llo 'a b/z'; $P rename 'a b/z' 'a b/B'; $P read 'a b/B'; $P list 'a b'") ==
        "done\ndone\nhéllo\nB,ç\n");
  CHECK(out("$P remove 'a b/B'; $P exists 'a b/B'; $P exists 'a b'") == "done\nfalse\ntrue\n");
  CHECK(out("$P removeTree 'a b'; $P removeTree 'a b'; $P exists 'a b'") == "done\ndone\nfalse\n");
  CHECK(out("$P temp ../job").starts_with(path("job")));
}

TEST_CASE_FIXTURE(Files, "a file error has its kind and names the path") {
  CHECK(out("$P read nope") == "NotFound: cannot read 'nope': No such file or directory\n");
  CHECK(out("$P mkdir .") == "AlreadyExists: cannot make the directory '.': File exists\n");
  CHECK(out("$P read .") == "Other: cannot read '.': Is a directory\n");
  write("name", "name\0.txt"s);
  CHECK(out("$P nul name").starts_with("Other: cannot read"));
  const Ran fault = run("$P mustRead nope");
  CHECK(fault.status == 70);
  CHECK(contains(fault.output, "files.sigil:"));
  CHECK(contains(fault.output, "runtime error: cannot read 'nope'"));
}

TEST_CASE_FIXTURE(Files, "a write that fails is reported") {
  CHECK(out("$P write x /dev/full") == "NoSpace: cannot write '/dev/full': No space left on device\n");
  CHECK(out("ulimit -f 8; $P big limited").starts_with("NoSpace: "));
  CHECK(out("mkfifo pipe; head -c 1 pipe >/dev/null & $P big pipe") == "Other: cannot write 'pipe': Broken pipe\n");
}

TEST_CASE_FIXTURE(Files, "text is read without a byte order mark, and invalid UTF-8 is kept") {
  write("text", "\xEF\xBB\xBFone\xFF\r\n\xE2\x82");
  CHECK(out("$P read text") == "one\xFF\r\n\xE2\x82\n");
  CHECK(out("mkdir d; $P write '\xE9t\xE9' 'd/caf\xE9'; $P list d; cat 'd/caf\xE9'") == "done\ncaf\xE9\n\xE9t\xE9");
}

TEST_CASE_FIXTURE(Files, "a file over the size limit is not a full disk") {
  CHECK(out("truncate -s 1025M huge; $P read huge") ==
        "Other: cannot read 'huge': it is too large for one string (the limit is 1 GiB)\n");
}

TEST_CASE_FIXTURE(Files, "a replaced file keeps its mode and links, and a reader keeps the old content") {
  write("source", "copied");
  for (const std::string operation : {"write copied", "copy source"}) {
    CHECK(out("rm -rf d; mkdir d; echo old >d/file; chmod 640 d/file; ln -s file d/link; ln -s new d/dangling; exec "
              "3<d/file;"
              "$P " +
              operation + " d/link; $P " + operation +
              " d/dangling; cat - d/file d/new <&3; stat -c ' %a %F' d/file d/link; ls -A d") ==
          "done\ndone\nold\ncopiedcopied 640 regular file\n 777 symbolic link\ndangling\nfile\nlink\nnew\n");
  }
}

TEST_CASE_FIXTURE(Files, "a failed write or copy leaves the old content and no temporary file") {
  CHECK(out("mkdir d; echo old >d/file; head -c 9000 /dev/zero >large; (ulimit -f 1; $P big d/file; $P copy large "
            "d/file; $P big d/new) |"
            "cut -d: -f1; ls -A d; cat d/file") == "NoSpace\nNoSpace\nNoSpace\nfile\nold\n");
}

TEST_CASE_FIXTURE(Files, "what cannot be replaced is written in place") {
  CHECK(out("echo earlier >log; $P write 'text ' /dev/stdout >>log; { echo first; $P write 'text ' /dev/fd/1; } "
            ">other; cat log other") == "earlier\ntext done\nfirst\ntext done\n");
  CHECK(out("echo copied >source; $P copy source /dev/stdout; $P write x /dev/null; test -c /dev/null") ==
        "copied\ndone\ndone\n");
  CHECK(out("$P write name /proc/self/comm") == "done\n");
}

TEST_CASE_FIXTURE(Files, "a copy has the modes of its source") {
  CHECK(out("mkdir -p a/private; touch a/private/key a/script; chmod 700 a/private; chmod 600 a/private/key; chmod 775 "
            "a/script;"
            "umask 027; $P copy a b; stat -c %a b/private b/private/key b/script") == "done\n700\n600\n775\n");
}

TEST_CASE_FIXTURE(Files, "a rename crosses file systems") {
  CHECK(out("far=$(mktemp -d -p /dev/shm); trap 'rm -r $far' EXIT; [ $(stat -c %d .) != $(stat -c %d $far) ] || exit;"
            "mkdir tree; echo text >tree/file; chmod 640 tree/file; touch -d @1000 tree/file; ln -s file tree/link;"
            "$P rename tree $far/moved; ls; ls -A $far; stat -c '%a %Y' $far/moved/file; readlink $far/moved/link;"
            "echo old >back; $P rename $far/moved/file back; cat back; $P rename back $far/moved | cut -d: -f1; ls . "
            "$far/moved -A | grep -c -e sigil- -e back") == "done\nmoved\n640 1000\nfile\ndone\ntext\nOther\n1\n");
}

TEST_CASE("a sandbox cannot be removed or left") {
  const Workspace sandbox("tests/runtime/io/programs/sandbox.sigil");
  CHECK(
      sandbox.out(
          "mkdir -p box/source box/target outside; echo new >box/source/file; echo old >outside/file;"
          "ln -s ../outside/created box/dangling; ln -s ../../outside/file box/target/file; ln -s ../outside box/exit;"
          "$P; ls -A box outside; cat outside/file") ==
      "[\"Denied()\",\"Denied()\",\"Denied()\",\"Denied()\",\"Denied()\",\"Denied()\",\"Denied()\",\"Denied()\","
      "\"Denied()\",\"done\",\"done\"]\n"
      "box:\nsource\ntarget\n\noutside:\nfile\nold\n");
}

TEST_CASE_FIXTURE(Files, "a copy keeps bytes and links, merges, and never goes into itself") {
  CHECK(
      out("mkdir -p a/b; cp $P a/b/binary; ln -s nowhere a/link; $P copy a x/y; echo old >x/y/b/binary; touch x/y/kept;"
          "$P copy a x/y; diff -r --no-dereference a x/y; true") == "done\ndone\nOnly in x/y: kept\n");
  CHECK(out("$P copy a a/b/c") == "Other: cannot copy 'a' to 'a/b/c': Invalid argument\n");
  CHECK(out("$P copy gone z").starts_with("NotFound: "));
}

TEST_CASE_FIXTURE(Files, "removeTree follows no link") {
  CHECK(out("mkdir keep tree; touch keep/file; ln -s ../keep tree/link; ln -s keep link;"
            "$P removeTree tree; $P removeTree link/; ls . keep") == "done\ndone\n.:\nkeep\n\nkeep:\nfile\n");
}

TEST_CASE_FIXTURE(Files, "a wait on a named pipe holds up nobody and can be cancelled") {
  CHECK(out("mkfifo a b c d e f g h; $P pipes a b c d e f g h") == "abcdefgh\n");
  CHECK(out("$P stall a") == "gave up\n");
  CHECK(out("echo piped | $P read /dev/stdin") == "piped\n\n");
}

TEST_CASE_FIXTURE(Files, "5,000 reads at once fit in 256 descriptors") {
  write("text", "text");
  CHECK(out("ulimit -n 256; $P many text") == "read 5000\n");
}
