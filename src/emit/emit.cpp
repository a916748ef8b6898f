// Puts the pieces of a program together as files.
#include "emit/emit.h"

#include "emit/expressions.h"
#include "emit/functions.h"
#include "emit/literals.h"
#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace sigilc::emit {
namespace {

/// About two seconds of optimising. Each further unit must parse the headers and instantiate the templates again.
constexpr std::size_t statementsPerUnit = 700;
constexpr const char* endOfProgram = "} // namespace program\n";

/// The user's modules come before the library's, and each in source order.
void sortFunctions(ir::Program& program) {
  llvm::stable_sort(program.functions, [](const auto& left, const auto& right) {
    const auto key = [](const ir::Function& function) {
      return std::tie(function.isLibrary, function.position.file, function.position.line, function.position.column);
    };
    return key(*left) < key(*right);
  });
}

using Unit = llvm::ArrayRef<std::unique_ptr<ir::Function>>;

/// Runs of functions of about equal weight.
std::vector<Unit> splitIntoUnits(Unit functions, unsigned maxUnits) {
  std::vector<std::size_t> before{0};
  for (const auto& function : functions)
    before.push_back(before.back() + ir::countStatements(function->body));
  const std::size_t total = before.back() + 1;
  const std::size_t count = std::min<std::size_t>(maxUnits, total / statementsPerUnit + 1);
  std::vector<Unit> units;
  std::size_t start = 0;
  for (std::size_t index = 1; index < functions.size(); ++index)
    if (before[index] * count / total != before[start] * count / total) {
      units.push_back(functions.slice(start, index - start));
      start = index;
    }
  units.push_back(functions.drop_front(start));
  return units;
}

/// Each file declares only what it uses, which keeps a split build linear in the program's size.
class ProgramWriter {
public:
  ProgramWriter(const ir::Program& program, const Options& options)
      : program_(program), options_(options), symbols_(program),
        units_(splitIntoUnits(program.functions, options.maxUnits)) {}

  Output write() {
    Output output;
    std::set<std::string> modules;
    std::set<std::string> bridges;
    for (std::size_t index = 0; index < units_.size(); ++index) {
      const std::string number = units_.size() > 1 ? std::to_string(index + 1) : "";
      output.units.push_back({"program" + number + ".cpp", unitText(units_[index], index == 0)});
      modules.merge(symbols_.nativeModules);
      bridges.merge(symbols_.bridges);
      if (symbols_.usesTasks)
        modules.insert("fiber");
    }
    for (const std::string& bridge : bridges)
      output.headers.push_back({bridge + ".bridge.h", bridgeHeader(bridge)});
    output.nativeModules.assign(modules.begin(), modules.end());
    output.bridges.assign(bridges.begin(), bridges.end());
    return output;
  }

private:
  FunctionWriter writerFor(const ir::Function& function) {
    return {symbols_, function, units_.size() == 1 && options_.entry != Entry::Library, options_.lineDirectives};
  }

  std::string unitText(Unit unit, bool holdsMain) {
    symbols_.startFile();
    std::string definitions;
    for (const auto& function : unit)
      definitions += writerFor(*function).definition();
    const std::string main = holdsMain ? mainFunction() : "";
    const std::string declarations = declarationsFor(unit, holdsMain);
    std::string bridges;
    for (const std::string& bridge : symbols_.bridges)
      bridges += bridgeDeclarations(bridge) + "\n";
    Code types;
    const std::string outside = writeTypes(types) + bridges;

    Code code;
    code.append(banner() + includes());
    symbols_.writeSiteMacros(code);
    code.blank();
    code.append(types.text());
    if (!outside.empty())
      code.append(endOfProgram + ("\n" + outside) + "namespace program {\n\n");
    code.append(declarations + definitions + endOfProgram + main);
    return code.text();
  }

  std::string declarationsFor(Unit unit, bool holdsMain) {
    llvm::SetVector<const ir::Function*> named;
    for (const auto& function : unit)
      named.insert(function.get());
    for (const auto& function : unit)
      ir::walkExprs(function->body, [&](const ir::Expr& expr) { named.insert(expr.function); });
    if (holdsMain) {
      named.insert(program_.main);
      for (const ir::Test& test : program_.tests)
        named.insert(test.entry);
    }
    named.remove(nullptr);
    Code code;
    for (const bool constants : {true, false}) {
      for (const ir::Function* function : named)
        if (function->isConstant == constants)
          code.append(writerFor(*function).declaration());
      code.blank();
    }
    return code.text();
  }

  std::string bridgeHeader(const std::string& bridge) {
    symbols_.startFile();
    const std::string declarations = bridgeDeclarations(bridge);
    Code types;
    const std::string traits = writeTypes(types);
    return banner() + "#pragma once\n\n" + includes() + types.text() + endOfProgram + "\n" + traits + declarations;
  }

  /// Opens the program's namespace and defines the types in it. Gives what must be said of them outside it.
  std::string writeTypes(Code& code) {
    code.line("namespace program {");
    code.blank();
    code.line("using namespace sigil::vocabulary;");
    code.blank();
    symbols_.types.writeDefinitions(code);
    Code traits;
    symbols_.types.writeTraits(traits);
    traits.blank();
    return traits.text();
  }

  std::string banner() const {
    return "// Generated by sigilc from " + quoted(program_.files[program_.entryFile].displayName) + ".\n";
  }

  std::string includes() const {
    Code code;
    const auto include = [&](const std::string& header) { code.line("#include \"sigil/" + header + ".h\""); };
    include("core/core");
    include("core/generated");
    if (symbols_.usesTasks)
      include(symbols_.usesRegions ? "fiber/region" : "fiber/task");
    for (const std::string& module : symbols_.nativeModules)
      include("native/" + module);
    if (symbols_.nativeModules.contains("test"))
      include("test/test");
    code.blank();
    return code.text();
  }

  std::string bridgeDeclarations(const std::string& bridge) {
    Code code;
    code.line("namespace " + bridgeNamespace(bridge) + " {");
    code.blank();
    code.line("using namespace program;");
    code.blank();
    std::set<std::string> declared;
    for (const ir::Native& native : program_.natives) {
      if (!native.isBridge || native.module != bridge || !declared.insert(native.name).second)
        continue;
      std::vector<Doc> parameters;
      for (const ir::Native::Parameter& parameter : native.parameters)
        parameters.emplace_back(parameterType(symbols_.types, *parameter.type, parameter.isOwned));
      const std::string head = symbols_.types.spell(*native.result) + " " + identifierFor(native.name) + "(";
      code.line(Doc::list(head, std::move(parameters), ");"));
    }
    code.blank();
    code.line("} // namespace " + bridgeNamespace(bridge));
    return code.text();
  }

  Doc runProgram(const ir::Function& entry) const {
    const std::string call = (entry.suspends() ? "return program::" : "program::") + symbols_.nameOf(entry) + "();";
    return Doc::list("return sigil::runProgram(", {"argc", "argv", Doc::braced("[]", call)}, ");");
  }

  std::string mainFunction() {
    if (options_.entry == Entry::Library)
      return "";
    Code code;
    code.open("\nint main(int argc, char** argv) {");
    if (!options_.scheduler.empty()) {
      symbols_.usesTasks = true;
      const std::string policy = llvm::toUpper(options_.scheduler[0]) + options_.scheduler.substr(1);
      code.line("sigil::fiber::setDefaultScheduler(sigil::fiber::Scheduler::" + policy + ");");
    }
    if (program_.main)
      code.line(runProgram(*program_.main));
    else
      writeTestTable(code);
    code.close();
    return code.text();
  }

  void writeTestTable(Code& code) {
    symbols_.nativeModules.insert("test");
    if (program_.tests.empty())
      return code.line("return sigil::test::runTests(argc, argv, nullptr, 0);");
    code.open("static const sigil::test::Case cases[] = {");
    for (const ir::Test& test : program_.tests)
      code.line(Doc::list("{",
                          {quoted(test.name), symbols_.site(test.entry->position),
                           Doc::braced("[](int argc, char** argv)", runProgram(*test.entry))},
                          "},"));
    code.close("};");
    code.line("return sigil::test::runTests(argc, argv, cases, " + std::to_string(program_.tests.size()) + ");");
  }

  const ir::Program& program_;
  const Options& options_;
  Symbols symbols_;
  std::vector<Unit> units_;
};

} // namespace

std::optional<Output> compile(const check::Program& checked, const Options& options, const SourceManager& sources,
                              Diagnostics& diagnostics) {
  const std::unique_ptr<ir::Program> program = ir::lower(checked, options.entry, sources, diagnostics);
  if (!program)
    return std::nullopt;
  ir::runPasses(*program, options.optimize);
  sortFunctions(*program);
  return ProgramWriter(*program, options).write();
}

} // namespace sigilc::emit
