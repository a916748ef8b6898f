#include "support/loaded.h"

#include <doctest/doctest.h>

using namespace sigilc;
using testing::Loaded;

namespace {

const std::string manifest = R"({"name":"app","version":"1","dependencies":{"router":"2"}})";
const std::string package = ".sigil/packages/router/2/";

std::string returning(const std::string& value) { return "λf()=>Int=" + value; }

/// The user's modules in order, each as name=displayName.
std::string userModules(const Loaded& loaded) {
  REQUIRE_MESSAGE(loaded.graph.has_value(), loaded.report());
  std::string text;
  for (const auto& module : loaded.graph->modules) {
    text += module->isLibrary() ? "" : module->name() + '=' + module->source->displayName() + ' ';
  }
  return text;
}

Loaded project(Loaded::Files files, const std::string& env = "") {
  files.emplace("sigil.json", manifest);
  return {files, "src/main.sigil", env};
}

bool says(const Loaded& loaded, llvm::StringRef text) { return llvm::StringRef(loaded.report()).contains(text); }

} // namespace

TEST_CASE("a standalone file gets the prelude first and the library that it names") {
  const Loaded loaded({{"deep/a.sigil", "e console\n" + returning("§list.sum([])")}}, "deep/a.sigil");
  CHECK(userModules(loaded) == "•a=a.sigil ");
  CHECK(loaded.graph->modules.front().get() == loaded.graph->prelude);
  const modules::Module* list = loaded.graph->findLibrary(syntax::Root::Stdlib, "list");
  CHECK(loaded.graph->entries.front()->imports == std::vector{list});
  CHECK(list->source->displayName() == "stdlib/list.lib.sigil");
  CHECK(loaded.graph->findLibrary(syntax::Root::Stdlib, "io") != nullptr);
}

TEST_CASE("a project's modules come after those that they name, once each") {
  const Loaded loaded = project({{"src/main.sigil", returning("•a.f()+•deep::b.f()+¤site.port+•config.port")},
                                 {"src/a.lib.sigil", returning("•deep::b.f()+•a.g()")},
                                 {"src/deep/b.lib.sigil", returning("µDot()")},
                                 {"src/types.lib.sigil", "t Shape=Dot()"},
                                 {"src/effects.lib.sigil", "effect Io=!Fs!Log"},
                                 {"src/policies.lib.sigil", "⟦none⟧"},
                                 {"config/site.lib.sigil", "c port=(1:Int)"}},
                                "site");
  CHECK(userModules(loaded) ==
        "•effects=src/effects.lib.sigil •types=src/types.lib.sigil •deep::b=src/deep/b.lib.sigil •a=src/a.lib.sigil "
        "¤site=config/site.lib.sigil •main=src/main.sigil •policies=src/policies.lib.sigil ");
  CHECK(loaded.graph->projects.front()->config->name() == "¤site");
}

TEST_CASE("an installed package is a project of its own") {
  const Loaded loaded = project({{"src/main.sigil", returning("☴router.f()+☴router::util.f()")},
                                 {package + "sigil.json", R"({"name":"router","version":"2"})"},
                                 {package + "src/package.lib.sigil", returning("•util.f()")},
                                 {package + "src/util.lib.sigil", returning("1")}});
  CHECK(userModules(loaded) == "☴router::util=router/src/util.lib.sigil ☴router=router/src/package.lib.sigil "
                               "•main=src/main.sigil ");
}

TEST_CASE("a cycle is spelt out") {
  const Loaded loaded = project({{"src/main.sigil", returning("•a.f()")},
                                 {"src/a.lib.sigil", returning("•b.f()")},
                                 {"src/b.lib.sigil", returning("•a.f()")}});
  CHECK(loaded.codes() == "SIGIL-CLI-IMPORT-CYCLE");
  CHECK(says(loaded, "•a → •b → •a"));
}

TEST_CASE("a missing module gets its cause") {
  const auto fails = [](const std::string& value, llvm::StringRef cause) {
    const Loaded loaded = project({{"src/main.sigil", returning(value)}});
    CHECK(loaded.codes() == "SIGIL-CLI-IMPORT-NOT-FOUND");
    CHECK_MESSAGE(says(loaded, cause), loaded.report());
  };
  fails("§lsit.sum([])", "did you mean `list`?");
  fails("•absent.f()", "src/absent.lib.sigil");
  fails("☴ruoter.f()", "did you mean `router`?");
  fails("☴router.f()", "is not installed");
  fails("※check::pty.f()", "not supported yet");
  CHECK(Loaded({{"a.sigil", returning("µDot()")}}, "a.sigil").codes() == "SIGIL-CLI-PROJECT-ROOT-REQUIRED");
}

TEST_CASE("environments") {
  const Loaded::Files files = {{"src/main.sigil", returning("•config.port")}};
  CHECK(project(files).codes() == "SIGIL-CLI-CONFIG-ENV-REQUIRED");
  CHECK(project(files, "live").codes() == "SIGIL-CLI-CONFIG-MODULE-NOT-FOUND");
}

TEST_CASE("sigil.json") {
  const auto codes = [](const std::string& text) {
    return project({{"sigil.json", text}, {"src/main.sigil", returning("1")}}).codes();
  };
  CHECK(codes("\xEF\xBB\xBF{\r\n\t\"name\":\"a\",\"version\":\"1\",\"publish\":{}\r\n}") == "");
  for (const std::string& text :
       {std::string("{"), std::string("[]"), std::string(R"({"name":1,"version":"1"})"),
        std::string(R"({"name":"a","version":"1","dependencies":{"b":"../.."}})"), std::string(100000, '[')}) {
    CHECK(codes(text) == "SIGIL-PROJECT-MANIFEST");
  }
  CHECK(says(project({{"sigil.json", "\xEF\xBB\xBF{\n\"name\":\"a\"\n\"version\":\"1\"}"},
                      {"src/main.sigil", returning("1")}}),
             "sigil.json:3:2: error[SIGIL-PROJECT-MANIFEST]: invalid JSON: expected , or } after object property"));
}

TEST_CASE("a source that cannot be read gets its cause") {
  const auto fails = [](const std::string& path, const std::string& code, llvm::StringRef cause) {
    const Loaded loaded({}, ".." + path);
    CHECK(loaded.codes() == code);
    CHECK_MESSAGE(says(loaded, cause), loaded.report());
  };
  fails("/sigilc-test/absent.sigil", "SIGIL-SOURCE-UNREADABLE", "no such file");
  fails(SIGIL_SOURCE_DIR "/tests", "SIGIL-SOURCE-UNREADABLE", "is a directory");
  fails("/dev/zero", "SIGIL-SOURCE-TOO-LARGE", "64 MiB");
}
