#include "sigil/test/test.h"

#include "sigil/core/text.h"
#include "sigil/native/test.h"
#include "sigil/native/world.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

namespace sigil::test {
namespace {

/// `sigilc test` reads the verdict from this file, and the coverage from one beside it.
std::string verdictPath;
std::string lastMismatch;

void appendTo(const std::string& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (file == nullptr || std::fwrite(text.data(), 1, text.size(), file) != text.size() || std::fclose(file) != 0)
    faultFormatted(nullptr, "cannot write %s", path.c_str());
}

/// Of a long side, the stretch around the byte where the two sides part.
std::string excerpt(const std::string& text, std::size_t parting) {
  constexpr std::size_t longest = 1000;
  if (text.size() <= longest)
    return text;
  std::size_t start = parting - std::min<std::size_t>(parting, 100);
  std::size_t end = std::min(text.size(), start + longest);
  while (isContinuationByte(text[start]))
    --start;
  while (isContinuationByte(text[end]))
    --end;
  return (start > 0 ? "…" : "") + text.substr(start, end - start) + (end < text.size() ? "…" : "");
}

} // namespace

int runTests(int argc, char** argv, const Case* cases, int count) {
  const int index = argc == 3 ? std::atoi(argv[1]) : -1;
  if (index < 0 || index >= count) {
    std::fputs("This program is started by `sigilc test`.\n", stderr);
    return 2;
  }
  verdictPath = argv[2];
  world::startRecording();
  return cases[index].run(1, argv);
}

void finish(bool passed) {
  appendTo(verdictPath, passed ? "pass" : "fail\n" + (lastMismatch.empty() ? "its body is false" : lastMismatch));
}

void mismatch(const String& left, const char* comparison, const String& right, Site site) {
  const std::string leftText = encodeUtf8(left);
  const std::string rightText = encodeUtf8(right);
  const auto parting = static_cast<std::size_t>(std::ranges::mismatch(leftText, rightText).in1 - leftText.begin());
  lastMismatch = std::string(site) + ": left" + comparison + "right is false\nleft:  " + excerpt(leftText, parting) +
                 "\nright: " + excerpt(rightText, parting);
}

Unit reached(Int point) {
  // Written at once, so that a test that goes on to fault still counts.
  static std::set<Int> seen;
  if (seen.insert(point).second)
    appendTo(verdictPath + ".coverage", std::to_string(point) + '\n');
  return {};
}

} // namespace sigil::test
