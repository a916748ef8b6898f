#include "driver/test_report.h"

#include "driver/terminal.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/JSON.h>

namespace sigilc::driver {
namespace {

using Colour = llvm::raw_ostream::Colors;

size_t countOf(llvm::ArrayRef<TestResult> results, TestStatus status) {
  return static_cast<size_t>(llvm::count_if(results, [&](const TestResult& each) { return each.status == status; }));
}

int64_t milliseconds(Seconds time) { return std::chrono::round<std::chrono::milliseconds>(time).count(); }

/// Neither XML nor a terminal can be handed control characters, so they are spelled out.
std::string visibleText(llvm::StringRef text) {
  std::string visible;
  for (const char byte : validText(text)) {
    const auto code = static_cast<unsigned char>(byte);
    if ((code < 0x20 && byte != '\n' && byte != '\t') || code == 0x7F)
      visible += "\\x" + llvm::toHex(llvm::StringRef(&byte, 1));
    else
      visible += byte;
  }
  for (const llvm::StringRef noCharacter : {"\uFFFE", "\uFFFF"})
    for (size_t at = visible.find(noCharacter); at != std::string::npos; at = visible.find(noCharacter, at))
      visible.replace(at, noCharacter.size(), "\uFFFD");
  return visible;
}

void printColoured(llvm::raw_ostream& out, Colour colour, llvm::StringRef text) {
  out.enable_colors(wantsColour(out));
  out.changeColor(colour, /*Bold=*/true) << text;
  out.resetColor();
}

void printIndented(llvm::raw_ostream& out, llvm::StringRef margin, llvm::StringRef text) {
  const std::string visible = visibleText(text.rtrim('\n'));
  for (const llvm::StringRef line : llvm::split(visible, '\n'))
    out << margin << line << '\n';
}

void writeResult(llvm::json::OStream& json, const TestResult& result) {
  json.attribute("id", validText(result.file + "::" + result.name));
  json.attribute("file", validText(result.file));
  json.attribute("name", validText(result.name));
  json.attribute("status", result.status == TestStatus::Pass   ? "pass"
                           : result.status == TestStatus::Fail ? "fail"
                                                               : "error");
  json.attribute("durationMs", milliseconds(result.elapsed));
  json.attributeObject("location", [&] {
    json.attribute("line", result.location.line);
    json.attribute("column", result.location.column);
  });
  if (result.status != TestStatus::Pass)
    json.attribute("failure", validText(result.failure));
  if (!result.output.empty())
    json.attribute("output", validText(result.output));
}

std::string xml(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(visibleText(text), out);
  return escaped;
}

void writeTotals(llvm::raw_ostream& out, llvm::ArrayRef<TestResult> results) {
  Seconds time{};
  for (const TestResult& result : results)
    time += result.elapsed;
  out << " tests=\"" << results.size() << "\" failures=\"" << countOf(results, TestStatus::Fail) << "\" errors=\""
      << countOf(results, TestStatus::Error) << llvm::format("\" time=\"%.3f\">\n", time.count());
}

void writeTestCase(llvm::raw_ostream& out, const TestResult& result) {
  out << "    <testcase name=\"" << xml(result.name) << "\" classname=\"" << xml(result.file) << "\" file=\""
      << xml(result.file) << "\" line=\"" << result.location.line
      << llvm::format("\" time=\"%.3f\">\n", result.elapsed.count());
  if (result.status != TestStatus::Pass) {
    const char* element = result.status == TestStatus::Fail ? "failure" : "error";
    out << "      <" << element << " message=\"" << xml(llvm::StringRef(result.failure).split('\n').first) << "\">"
        << xml(result.failure) << "</" << element << ">\n";
  }
  if (!result.output.empty())
    out << "      <system-out>" << xml(result.output) << "</system-out>\n";
  out << "    </testcase>\n";
}

} // namespace

size_t TestRun::count(TestStatus status) const { return countOf(results, status); }

void printFailure(llvm::raw_ostream& out, const TestResult& result) {
  constexpr size_t shownOutput = 4000;
  out << '\n' << result.file << ':' << result.location.line << ':' << result.location.column << ": ";
  printColoured(out, Colour::RED, result.status == TestStatus::Fail ? "failed: " : "error: ");
  out << visibleText(result.name) << '\n';
  printIndented(out, "    ", result.failure);
  if (result.output.empty())
    return;
  out << (result.output.size() > shownOutput ? "    The end of its output:\n" : "    Its output:\n");
  printIndented(out, "    | ", llvm::StringRef(result.output).take_back(shownOutput));
}

void printFileResults(llvm::raw_ostream& out, llvm::ArrayRef<TestResult> results) {
  const size_t passed = countOf(results, TestStatus::Pass);
  const bool fine = passed == results.size();
  printColoured(out, fine ? Colour::GREEN : Colour::RED, fine ? "ok    " : "FAIL  ");
  out << results.front().file << " (" << passed << " of " << results.size() << ")\n";
  for (const TestResult& result : results)
    if (result.status != TestStatus::Pass)
      printFailure(out, result);
  out << (fine ? "" : "\n");
  out.flush();
}

void printWrongFile(llvm::raw_ostream& out, llvm::StringRef path) {
  printColoured(out, Colour::RED, "FAIL  ");
  out << path << " (does not compile)\n";
  out.flush();
}

void printSummary(llvm::raw_ostream& out, const TestRun& run) {
  const size_t passed = run.count(TestStatus::Pass);
  out << passed << " passed, " << run.results.size() - passed << " failed\n";
}

void printJson(llvm::raw_ostream& out, const TestRun& run) {
  llvm::json::OStream json(out);
  json.object([&] {
    json.attribute("formatVersion", 1);
    json.attribute("command", "sigilc test");
    json.attribute("ok", run.passed());
    json.attributeObject("summary", [&] {
      json.attribute("files", run.files);
      json.attribute("discovered", run.discovered);
      json.attribute("selected", run.selected);
      json.attribute("passed", run.count(TestStatus::Pass));
      json.attribute("failed", run.count(TestStatus::Fail));
      json.attribute("errored", run.count(TestStatus::Error));
      json.attribute("stopped", 0);
      json.attribute("skipped", 0);
      json.attribute("durationMs", milliseconds(run.elapsed));
    });
    json.attributeArray("results", [&] {
      for (const TestResult& result : run.results)
        json.object([&] { writeResult(json, result); });
    });
  });
  out << '\n';
}

std::string junitReport(const TestRun& run) {
  std::string report;
  llvm::raw_string_ostream out(report);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites";
  writeTotals(out, run.results);
  for (llvm::ArrayRef<TestResult> rest = run.results; !rest.empty();) {
    const auto suite = rest.take_while([&](const TestResult& each) { return each.file == rest.front().file; });
    out << "  <testsuite name=\"" << xml(suite.front().file) << '"';
    writeTotals(out, suite);
    for (const TestResult& result : suite)
      writeTestCase(out, result);
    out << "  </testsuite>\n";
    rest = rest.drop_front(suite.size());
  }
  out << "</testsuites>\n";
  return report;
}

} // namespace sigilc::driver
