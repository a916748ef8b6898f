#include "program.h"
#include "server.h"

#include <doctest/doctest.h>

using namespace iotest;

namespace {
std::string entry(const std::string& url, const std::string& verdict, const std::string& detail) {
  return R"({"url":")" + url + R"(","verdict":")" + verdict + R"(","detail":")" + detail;
}
} // namespace

TEST_CASE("the URL audit retries, reports in order, and stops at a network failure") {
  const Workspace audit("docs/examples/auditUrls.sigil");
  std::atomic<int> flakyCalls = 0;
  const Server server(http([&](const std::string& path, const std::string&) {
    if (path == "/flaky") {
      return response(++flakyCalls < 3 ? 503 : 200, "");
    }
    return response(path == "/gone" ? 404 : 200, "");
  }));
  const std::string command = "SIGIL_TIME=virtual $P urls.txt report.json";

  audit.write("urls.txt",
              "\xEF\xBB\xBF" + server.url("/flaky") + "\r\n# note\r\n\r\n" + server.url("/gone") + "\r\n\"x\"");
  const Ran mixed = audit.run(command);
  CHECK(mixed.status == 1);
  CHECK(mixed.output == "1 of 3 URLs are fine\n");
  CHECK(flakyCalls == 3);
  CHECK(audit.read("report.json")
            .starts_with("[" + entry(server.url("/flaky"), "ok", "200\"},") +
                         entry(server.url("/gone"), "broken", "404\"},") +
                         entry("\\\"x\\\"", "invalid", "invalid URL")));

  // Its third attempt starts in the third window, and the URLs that have not started by then are skipped.
  const Server broken([](Wire& wire) { wire.reset(); });
  std::string urls;
  for (int page = 2; page <= 40; ++page) {
    urls += server.url("/" + std::to_string(page) + "\n");
  }
  audit.write("urls.txt", broken.url("/\n") + urls);
  CHECK(audit.run(command).status == 1);
  CHECK(contains(audit.read("report.json"), entry(broken.url("/"), "unreachable", "")));
  CHECK(contains(audit.read("report.json"), entry(server.url("/8"), "ok", "")));
  CHECK(contains(audit.read("report.json"), entry(server.url("/40"), "skipped", "")));

  const Server loop(http([](const std::string&, const std::string&) { return response(302, "", "Location: /\r\n"); }));
  audit.write("urls.txt", loop.url("/\n") + urls);
  CHECK(audit.run(command).output == "39 of 40 URLs are fine\n");
  CHECK(
      contains(audit.read("report.json"), entry(loop.url("/"), "broken", "unusable response: more than 10 redirects")));
}

TEST_CASE("the command runner keeps the order of its input and reports failures") {
  const Workspace runner("docs/examples/runEach.sigil");
  runner.write("a b", "first\n");
  runner.write(";c", "second\n");
  CHECK(runner.out(R"(printf 'a b\r\n;c\r\n' | $P cat)") == "first\nsecond\n");
  CHECK(runner.out("echo 'a b' | $P gzip -c | gunzip") == "first\n");
  const Ran ran = runner.run(R"(printf '0\n3\n0\n' | $P sh -c 'echo out$0; [ $0 = 0 ] || echo bad >&2; exit $0')");
  CHECK(ran.status == 1);
  CHECK(ran.output == "out0\nout3\n3: exit 3: bad\nout0\n");
}

TEST_CASE("the checksummer agrees with sha256sum, on binary files too") {
  const Workspace sums("docs/examples/checksum.sigil");
  sums.write("empty", "");
  sums.write("marked text", "\xEF\xBB\xBFone\r\n");
  CHECK(sums.out("$P empty 'marked text' $P") == sums.out("sha256sum empty 'marked text' $P"));
  const Ran ran = sums.run("$P gone empty");
  CHECK(ran.status == 1);
  CHECK(ran.output == "cannot read 'gone': No such file or directory\n" + sums.out("sha256sum empty"));
}
