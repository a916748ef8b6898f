// Fuzzes the lexer, parser, formatter, checker and style rules; tests/fuzz/run builds and runs it.
#include "check/check.h"
#include "check/style/style.h"
#include "support/loaded.h"
#include "support/syntax_tree.h"

#include <llvm/Support/ErrorHandling.h>

#include <random>

using namespace sigilc;

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maxSize);

namespace {

void require(bool holds, const std::string& otherwise) {
  if (!holds) {
    llvm::report_fatal_error(llvm::StringRef(otherwise));
  }
}

void render(const Diagnostics& diagnostics) {
  diagnostics.print(llvm::nulls(), true);
  diagnostics.printJson(llvm::nulls());
}

void checkProgram(const std::string& text) {
  testing::Loaded loaded({{"a.sigil", text}}, "a.sigil");
  if (loaded.graph) {
    const auto program = check::checkProgram(*loaded.graph, loaded.sources, loaded.diagnostics);
    require((program == nullptr) == loaded.diagnostics.hasErrors(), "the checker's verdict and its errors disagree");
    check::checkCanonicalForm(*loaded.graph, program.get(), loaded.diagnostics);
  }
  render(loaded.diagnostics);
}

/// Replaces an expression, pattern or type by another of its sort from the same file. Random bytes rarely parse, so
/// they alone would seldom reach the checker.
std::optional<std::string> graft(const std::string& text, std::minstd_rand& random) {
  const testing::Parsed parsed(text);
  if (parsed.file == nullptr) {
    return std::nullopt;
  }
  std::array<std::vector<Range>, 3> sorts;
  for (const syntax::Decl* decl : parsed.file->decls) {
    syntax::walk(*decl, {[&](const syntax::Expr& node) { sorts[0].push_back(node.range); },
                         [&](const syntax::Pattern& node) { sorts[1].push_back(node.range); },
                         [&](const syntax::Type& node) { sorts[2].push_back(node.range); }});
  }
  const std::vector<Range>& nodes = sorts[random() % 2 == 0 ? 0 : random() % sorts.size()];
  if (nodes.empty()) {
    return std::nullopt;
  }
  const SourceFile& source = *parsed.file->source;
  const Range target = nodes[random() % nodes.size()];
  const llvm::StringRef donor = source.text(nodes[random() % nodes.size()]);
  return std::string(text).replace(source.offsetOf(target.begin), target.end - target.begin, donor);
}

} // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maxSize,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  const std::optional<std::string> grafted = random() % 3 == 0 ? graft({data, data + size}, random) : std::nullopt;
  if (!grafted || grafted->size() > maxSize) {
    return LLVMFuzzerMutate(data, size, maxSize);
  }
  std::copy(grafted->begin(), grafted->end(), data);
  return grafted->size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  testing::Parsed parsed(text);
  require((parsed.file == nullptr) == parsed.diagnostics.hasErrors(), "the parser's verdict and its errors disagree");
  if (parsed.file != nullptr) {
    const std::string broken = testing::brokenFormatPromise(parsed);
    require(broken.empty(), broken);
    checkProgram(text);
  }
  render(parsed.diagnostics);
  return 0;
}
