#include "fixture.h"

#include "check/boundaries/conversions.h"
#include "check/check.h"
#include "support/loaded.h"

#include <llvm/Support/FileSystem.h>

namespace sigilc::testing {
namespace {

struct Run : Loaded {
  using Loaded::Loaded;

  void checkTypes(const check::Options& options = {}) {
    program = graph ? check::checkProgram(*graph, sources, diagnostics, options) : nullptr;
  }

  std::unique_ptr<check::Program> program;
};

/// The first place where a type is unsettled, or where a conversion joins two run-time types.
std::string brokenPromise(const Run& run) {
  check::TypeStore& types = run.program->types;
  std::string problem;
  const auto checkConversion = [&](const check::Conversion& conversion) {
    const check::Type* from = types.erase(conversion.from);
    if (problem.empty() && from != types.erase(conversion.to) && !from->is(check::TypeKind::Never)) {
      problem = run.sources.site(conversion.range.begin) + ": " + toString(conversion.from) + " flows into " +
                toString(conversion.to);
    }
  };
  for (const check::Module& module : run.program->modules) {
    forEachBody(module, [&](const check::Expr& body, const check::Type* type, const check::Function*) {
      checkConversion({body.range, body.type, type});
      forEachExpr(body, [&](const check::Expr& expr) {
        if (expr.type->has(check::Type::HasVariable) || expr.type->has(check::Type::HasError)) {
          problem = run.sources.site(expr.range.begin) + ": unsettled " + toString(expr.type);
        }
        forEachConversion(types, expr, checkConversion);
      });
    });
  }
  return problem;
}

} // namespace

std::string verdict(const Files& files, const std::string& environment) {
  Run run(files, files.count("sigil.json") != 0 ? "src/main.sigil" : "main.sigil", environment);
  run.checkTypes();
  std::string text = run.program ? brokenPromise(run) : "";
  for (const Diagnostic& error : run.diagnostics.all()) {
    text += text.empty() ? "" : " | ";
    text +=
        (infoOf(error.code).id.drop_front(6) + " " + (error.range.valid() ? run.sources.text(error.range) : "")).str();
  }
  return text.empty() ? "ok" : text;
}

std::string verdict(const std::string& source) { return verdict(Files{{"main.sigil", source}}); }

std::string report(const std::string& source) {
  Run run({{"main.sigil", source}}, "main.sigil");
  run.checkTypes();
  return run.report();
}

TEST_CASE("the library is well typed, and its own contracts hold") {
  std::vector<std::string> files;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(Loaded::library, error), end; entry != end;
       entry.increment(error)) {
    if (llvm::StringRef(entry->path()).ends_with(".lib.sigil")) {
      files.push_back(entry->path());
    }
  }
  REQUIRE(files.size() > 30);
  Run run(files);
  run.checkTypes({.proveLibrary = true});
  CHECK_EQ(run.program ? brokenPromise(run) : run.report(), "");
}

} // namespace sigilc::testing
