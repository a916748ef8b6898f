// `sigilc test`, and the worlds of projects.
#include "support/workspace.h"

#include <llvm/Support/JSON.h>

using namespace sigilc::testing;

namespace {

constexpr const char* everyEnding = R"(λforever(n:Int)=>Bool=forever(n)
λhalf(n:Int)=>Int=10/n
test "passes" {half(2)=5}
test "compares <&\">" =>!Log {
  l _=(§io.println("working"):Unit);
  half(2)=5 and [half(5),1]=[3,1]
}
test "faults" {half(0)=0}
test "hangs" {forever(1)}
test "fails" =>!Fail {§fiber.fail("gave up")}
test "exits" =>!Process {§process.exit(0)}
test "passes too" {true}
)";

constexpr const char* manifest = R"({"name":"shop","version":"2026-01-01T00-00-00Z"})";

std::string configWith(const std::string& http) {
  return "c world=(†runtime.world(†clock.systemClock(),†fs.real(),†fsWatch.real(),[" + http +
         "],†log.stdout(),†process.real(),†pty.real(),†random.seeded(1),†sql.deny(),†stream.live(),†task.real(),[],"
         "†timer.virtual(),†websocket.real()):†runtime.World)\n";
}

} // namespace

TEST_CASE_FIXTURE(Workspace, "a failure, fault or hang ends one test, and every report says which") {
  write("a.sigil", everyEnding);
  const auto text = sigilc({"test", "--timeout", "2", "--junit", "report.xml"});
  INFO(text.output, text.errors);
  CHECK(text.exitCode == 1);
  CHECK(llvm::StringRef(text.output).ends_with("\n2 passed, 5 failed\n"));
  for (const char* part :
       {"a.sigil:4:1: failed: compares", "left:  [2,1]", "right: [3,1]", "| working", "runtime error: division by zero",
        "did not end within 2 s", "gave up", "before giving a result"})
    CHECK_MESSAGE(contains(text.output, part), std::string(part));
  CHECK(contains(read("report.xml"), R"(<testsuites tests="7" failures="2" errors="3")"));
  CHECK(contains(read("report.xml"), R"(name="compares &lt;&amp;&quot;&gt;")"));

  auto parsed = llvm::json::parse(sigilc({"test", "a.sigil", "--json", "--match", "pa"}).output);
  REQUIRE(static_cast<bool>(parsed));
  const llvm::json::Object& report = *parsed->getAsObject();
  CHECK(report.getBoolean("ok") == false);
  CHECK(report.getObject("summary")->getInteger("discovered") == 7);
  CHECK(report.getObject("summary")->getInteger("selected") == 3);
  CHECK(report.getObject("summary")->getInteger("passed") == 2);
  const llvm::json::Object& failed = *(*report.getArray("results"))[1].getAsObject();
  CHECK(failed.getString("id") == "a.sigil::compares <&\">");
  CHECK(failed.getString("status") == "fail");
  expectFailure("sigilc test --match nothing", 2, "no test's name contains 'nothing'");
}

TEST_CASE_FIXTURE(Workspace, "a wrong file fails the run without stopping the others") {
  write("plain.sigil", "λmain()=>Int=1\n");
  expectFailure("sigilc test", 2, "found no tests");
  write("sound.sigil", "test \"adds\" {1+1=2}\n");
  write("wrong.sigil", "test \"adds\" {1+1}\n");
  const auto result = sigilc({"test"});
  CHECK(result.exitCode == 1);
  CHECK(contains(result.errors, "wrong.sigil:1:14: error["));
  CHECK(contains(result.output, "FAIL  wrong.sigil (does not compile)"));
  CHECK(llvm::StringRef(result.output).ends_with("1 passed, 1 failed\n"));
}

TEST_CASE_FIXTURE(Workspace, "--coverage asks for every function and every variant that it returns") {
  write("sigil.json", manifest);
  write("src/prices.lib.sigil", "λfind(id:Int)=>Option[Int] match id{1=>Some(5)|_=>None()}\nλtax(n:Int)=>Int=n/5\n");
  write("src/unused.lib.sigil", "λidle()=>Int=0\n");
  write("tests/prices.sigil", "test \"finds\" {•prices.find(1)=Some(5) and •prices.tax(10)=2}\n");
  const auto result = sigilc({"test", "--coverage"});
  INFO(result.output, result.errors);
  CHECK(contains(result.output, "no test makes `find` return None"));
  CHECK(contains(result.output, "no test calls `idle`"));
  CHECK(llvm::StringRef(result.output).ends_with("1 passed, 2 failed\n"));
}

TEST_CASE_FIXTURE(Workspace, "--env selects the world of main") {
  write("sigil.json", manifest);
  write("src/topology.lib.sigil", R"(c local=(§topology.environment("local"):§topology.Environment)
c stock=(§topology.httpService("stock"):§topology.HttpServiceDependency)
)");
  write("config/local.lib.sigil",
        configWith(R"(†http.fixture(•topology.stock,[†http.getRule(†http.anyRequest(),"/",†http.respond("7",200))]))"));
  write("src/main.sigil", R"(λshow(result:Result[§httpClient.HttpResponse,§httpClient.HttpError])=>String match result{
  Ok(response)=>response.body|
  Err(error)=>error.message
}
λmain()=>!Http String=show(§httpClient.get(•topology.stock,§httpClient.emptyHeaders(),"/"))
)");
  CHECK(output("sigilc run -O0 --env local src/main.sigil") == "7\n");
  expectFailure("sigilc run src/main.sigil", 1, "SIGIL-TOPO-ENV-REQUIRED");
  expectFailure("sigilc run --env staging src/main.sigil", 1, "staging");
}
