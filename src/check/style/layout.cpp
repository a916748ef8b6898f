// Layout, and the order of declarations and their parts.
#include "check/style/rules.h"
#include "syntax/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace sigilc::style {
namespace {

using namespace syntax;

constexpr const char* runFormatter = "run `sigilc fmt`";

struct LayoutFault {
  Code code;
  const char* message;
};

/// Names the usual causes; `rest` is the source from the first difference on.
LayoutFault classify(llvm::StringRef rest, bool startsLine) {
  const llvm::StringRef line = rest.split('\n').first;
  if (rest.empty()) {
    return {Code::FinalNewline, "the file does not end with a line break"};
  }
  if (rest.starts_with(byteOrderMark)) {
    return {Code::UnexpectedChar, "canonical source has no byte order mark"};
  }
  if (rest.starts_with("\u00A0") || rest.starts_with("\u03BC")) {
    return {Code::UnexpectedChar, "canonical source uses the plain space and the micro sign, U+00B5"};
  }
  if (rest.starts_with("\t")) {
    return {Code::Tab, "canonical source has no tabs"};
  }
  if (rest.starts_with("\r")) {
    return {Code::CarriageReturn, "canonical lines end with LF, not CRLF"};
  }
  if (startsLine && (line.trim().empty() || line.trim().starts_with("⟦"))) {
    return {Code::BlankLines, "canonical source has no line without code here"};
  }
  if (!line.empty() && line.trim().empty()) {
    return {Code::TrailingWhitespace, "this line ends in white space"};
  }
  return {Code::SourceForm, "the layout differs from the canonical form here"};
}

/// Reports the first name that should come earlier.
template <class Item, class NameOf>
void requireSorted(List<Item> items, NameOf nameOf, Code code, const char* what, Diagnostics& diagnostics) {
  const auto* late = std::is_sorted_until(
      items.begin(), items.end(), [&](const Item& a, const Item& b) { return nameOf(a).text < nameOf(b).text; });
  if (late == items.end()) {
    return;
  }
  std::vector<llvm::StringRef> names;
  llvm::transform(items, std::back_inserter(names), [&](const Item& item) { return nameOf(item).text; });
  llvm::sort(names);
  diagnostics
      .error(code, nameOf(*late).range,
             llvm::Twine(what) + " `" + nameOf(*late).text + "` belongs before `" + nameOf(late[-1]).text + "`")
      .help("the order is " + llvm::join(names, ", "));
}

void checkOrderInside(const Decl& decl, Diagnostics& diagnostics) {
  const auto itself = [](const Name& name) { return name; };
  const auto itsName = [](const auto& item) { return item.name; };
  if (const auto* alias = llvm::dyn_cast<EffectDecl>(&decl)) {
    requireSorted(alias->effects, itself, Code::EffectOrder, "effect", diagnostics);
  }
  if (categoryOf(decl) == Category::Function) {
    const Signature& signature = llvm::cast<FunctionDecl>(decl).signature;
    requireSorted(signature.parameters, itsName, Code::ParameterOrder, "parameter", diagnostics);
    requireSorted(signature.effects, itself, Code::EffectOrder, "effect", diagnostics);
  }
  walk(decl, {.pattern = [&](const Pattern& pattern) {
         if (const auto* record = llvm::dyn_cast<RecordPattern>(&pattern)) {
           requireSorted(record->fields, itsName, Code::RecordPatternOrder, "field", diagnostics);
         }
       }});
}

const char* pluralOf(Category category) {
  static constexpr std::array names = {"labels",        "types",     "derives",    "protocols", "effects", "externs",
                                       "feature flags", "constants", "transforms", "functions", "rules",   "tests"};
  return names[static_cast<std::size_t>(category)];
}

} // namespace

void checkLayout(const modules::Module& module, Diagnostics& diagnostics) {
  const std::optional<LayoutDifference> difference = findLayoutDifference(*module.file, module.effectsFile());
  if (!difference) {
    return;
  }
  const llvm::StringRef text = module.source->text();
  std::size_t offset = module.source->offsetOf(difference->loc);
  while (offset < text.size() && !startsCodePoint(text[offset])) {
    --offset;
  }
  const LayoutFault fault = classify(text.substr(offset), offset == 0 || text[offset - 1] == '\n');
  const Loc loc = module.source->locAt(offset);
  Diagnostic& error = diagnostics.error(fault.code, {loc, loc}, fault.message);
  constexpr std::size_t longestShown = 200;
  if (const std::optional<std::string>& line = difference->expectedLine;
      fault.code == Code::SourceForm && line && line->size() <= longestShown) {
    error.help(line->empty() ? "a blank line belongs here" : "this line should read `" + *line + "`");
  }
  error.help(runFormatter);
}

/// One misplaced declaration is reported of each kind, since `sigilc fmt` mends them all.
void checkOrder(const File& file, Diagnostics& diagnostics) {
  const auto* misplaced = std::is_sorted_until(file.decls.begin(), file.decls.end(), [](const Decl* a, const Decl* b) {
    return categoryOf(*a) < categoryOf(*b);
  });
  if (misplaced != file.decls.end()) {
    diagnostics
        .error(Code::CategoryOrder, (*misplaced)->name.range,
               llvm::Twine(pluralOf(categoryOf(**misplaced))) + " come before " + pluralOf(categoryOf(*misplaced[-1])))
        .help(runFormatter);
  }
  std::map<Category, llvm::StringRef> lastNames;
  bool isSorted = true;
  for (const Decl* decl : file.decls) {
    const llvm::StringRef last = std::exchange(lastNames[categoryOf(*decl)], decl->name.text);
    if (isSorted && isSortedByName(categoryOf(*decl)) && decl->name.text < last) {
      diagnostics
          .error(Code::DeclarationOrder, decl->name.range, "`" + decl->name.text + "` belongs before `" + last + "`")
          .help(runFormatter);
      isSorted = false;
    }
    checkOrderInside(*decl, diagnostics);
  }
}

} // namespace sigilc::style
