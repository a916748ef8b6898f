#include "base/diagnostics.h"
#include "base/nearest_name.h"
#include "support/triggered.h"

#include <doctest/doctest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <set>

using namespace sigilc;

namespace {

struct Report {
  explicit Report(std::string text) : file(sources.add("dir/a.sigil", "a.sigil", std::move(text))) {}

  Range find(llvm::StringRef part) const {
    const Loc begin = file.locAt(file.text().find(part));
    return {begin, begin + static_cast<Loc>(part.size())};
  }

  std::string printed(bool colour = false) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    diagnostics.print(out, colour);
    return text;
  }

  SourceManager sources;
  const SourceFile& file;
  Diagnostics diagnostics{sources};
};

std::string nearest(llvm::StringRef written, std::initializer_list<llvm::StringRef> candidates) {
  NearestName search(written);
  for (const llvm::StringRef candidate : candidates) {
    search.consider(candidate);
  }
  return search.best();
}

/// Every word in the tests that could be a code, with SIGIL- put before those that leave it out.
std::set<std::string> codesInTests() {
  const auto isInCode = [](char each) { return each == '-' || (each >= 'A' && each <= 'Z'); };
  std::set<std::string> found;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(SIGIL_SOURCE_DIR "/tests", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto file = llvm::MemoryBuffer::getFile(entry->path());
    for (llvm::StringRef text = file ? (*file)->getBuffer() : ""; !text.empty();) {
      text = text.drop_until(isInCode);
      llvm::StringRef word = text.take_while(isInCode);
      text = text.drop_front(word.size());
      word.consume_front("SIGIL-");
      found.insert("SIGIL-" + word.str());
    }
  }
  return found;
}

} // namespace

TEST_CASE("columns count code points, and neither a BOM nor CR") {
  const Report report("\xEF\xBB\xBFλ§x\r\n" + std::string(1000, ' ') + "é≥y\r\n");
  CHECK(report.sources.site(report.find("x").begin) == "a.sigil:1:3");
  CHECK(report.sources.site(report.find("y").begin) == "a.sigil:2:1003");
  CHECK(report.file.lineText(1) == "λ§x");
}

TEST_CASE("a location finds its file, also at the very end") {
  SourceManager sources;
  const SourceFile& first = sources.add("a", "a", "one");
  const SourceFile& second = sources.add("b", "b", "two");
  CHECK(&sources.fileOf(first.locAt(3)) == &first);
  CHECK(&sources.fileOf(second.locAt(0)) == &second);
}

TEST_CASE("errors print in source order, once each, with the token underlined") {
  Report report("λf()=>Int=oops\n\tlater\n");
  report.diagnostics.error(Code::TypeError, report.find("later"), "second");
  report.diagnostics.error(Code::TypeError, report.find("oops"), "first")
      .help("a\nb")
      .help("")
      .note(report.find("f"), "here");
  report.diagnostics.error(Code::TypeError, report.find("later"), "second");
  CHECK(report.printed() == "dir/a.sigil:1:11: error[SIGIL-TYPE-ERROR]: first\n"
                            "  1 | λf()=>Int=oops\n"
                            "    |           ^^^^\n"
                            "  help: a\n"
                            "        b\n"
                            "dir/a.sigil:1:2: note: here\n"
                            "  1 | λf()=>Int=oops\n"
                            "    |  ^\n"
                            "\n"
                            "dir/a.sigil:2:2: error[SIGIL-TYPE-ERROR]: second\n"
                            "  2 |     later\n"
                            "    |     ^^^^^\n");
  CHECK(llvm::StringRef(report.printed(true)).contains("\x1b[1;31m^^^^\x1b[0m"));
}

TEST_CASE("source text cannot drive the terminal or flood it") {
  Report report("\x1b[2J" + std::string(5000, 'a') + "\x1b[31m oops " + std::string(5000, 'b'));
  report.diagnostics.error(Code::TypeError, report.find("oops"), "bad \x1b]0;title");
  CHECK(report.printed().find('\x1b') == std::string::npos);
  CHECK(report.printed().size() < 600);
}

TEST_CASE("errors print as JSON") {
  Report report("λ \"x\"");
  report.diagnostics.error(Code::TypeError, report.find("\"x\""), "a \"quote\"").help("fix");
  std::string text;
  llvm::raw_string_ostream out(text);
  report.diagnostics.printJson(out);
  CHECK(text == R"({"ok":false,"errors":[{"code":"SIGIL-TYPE-ERROR","message":"a \"quote\"","location":{"file":)"
                R"("dir/a.sigil","start":{"line":1,"column":3,"offset":3},"end":{"line":1,"column":6,"offset":6}},)"
                R"("help":["fix"],"notes":[]}]})"
                "\n");
}

TEST_CASE("the nearest name is a close one, whatever the order") {
  CHECK(nearest("lenght", {"height", "length"}) == "length");
  CHECK(nearest("total", {"Total", "totals"}) == "Total");
  CHECK(nearest("cat", {"cut", "bat"}) == nearest("cat", {"bat", "cut"}));
  CHECK(nearest("x", {"y"}).empty());
  CHECK(nearest("sum", {"reverse"}).empty());
}

TEST_CASE("every code is distinct, explained and tested") {
  const std::set<std::string> tested = codesInTests();
  std::set<std::string> seen;
  for (const CodeInfo& code : allCodes()) {
    const std::string id = code.id.str();
    CHECK_MESSAGE(seen.insert(id).second, id, " is defined twice");
    CHECK_MESSAGE((code.explanation.size() >= 30 && code.explanation.back() == '.'), id, " needs an explanation");
    CHECK_MESSAGE(tested.contains(id), id, " is named by no test");
  }
}

// CTest runs this as `diagnostic_coverage`, after the tests whose logs it reads.
TEST_CASE("every code is triggered by a test" * doctest::skip()) {
  std::string logs;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(SIGIL_BINARY_DIR "/tests/triggered", error), end; !error && entry != end;
       entry.increment(error)) {
    if (const auto log = llvm::MemoryBuffer::getFile(entry->path())) {
      logs += (*log)->getBuffer();
    }
  }
  for (const CodeInfo& code : allCodes()) {
    CHECK_MESSAGE(llvm::StringRef(logs).contains(testing::labelOf(code)), code.id.str(), " is triggered by no test");
  }
}
