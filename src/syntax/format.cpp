#include "syntax/format.h"

#include "syntax/comments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <limits>

namespace sigilc::syntax {
namespace {

/// A declaration, or the `mode` line when `decl` is null.
struct Paragraph {
  const Decl* decl;
  Range range;
  Printed printed;
};

std::vector<Paragraph> printParagraphs(const File& file, const File* effectsFile, Order order) {
  std::vector<Paragraph> paragraphs;
  if (file.defaultMode == Mode::Total || (file.modeRange.valid() && file.decls.empty())) {
    const std::string text = file.defaultMode == Mode::Total ? "mode total" : "mode ordinary";
    const Range range = file.modeRange;
    paragraphs.push_back({nullptr, range, {text, {{range.begin, 0}, {range.end, 0}}, {text.size()}}});
  }
  const EffectAliases aliases(effectsFile);
  Printer printer(file, aliases, order);
  for (const Decl* decl : file.decls) {
    paragraphs.push_back({decl, decl->range, printer.print(*decl)});
  }
  return paragraphs;
}

bool comesBefore(const Paragraph& a, const Paragraph& b) {
  if (a.decl == nullptr || b.decl == nullptr) {
    return b.decl != nullptr;
  }
  const Category category = categoryOf(*a.decl);
  return category != categoryOf(*b.decl) ? category < categoryOf(*b.decl)
                                         : isSortedByName(category) && a.decl->name.text < b.decl->name.text;
}

void addParagraph(std::string& text, llvm::StringRef paragraph) {
  if (!paragraph.empty()) {
    text.append(text.empty() ? "" : "\n").append(paragraph).append("\n");
  }
}

std::optional<LayoutDifference> compare(const File& file, const std::vector<Paragraph>& paragraphs) {
  std::string printed;
  for (const Paragraph& paragraph : paragraphs) {
    addParagraph(printed, paragraph.printed.text);
  }
  if (file.source->text() == printed) {
    return std::nullopt;
  }
  llvm::StringRef expected = printed;
  const auto differenceAt = [&](Loc loc) {
    return LayoutDifference{loc, expected.empty() ? std::nullopt : std::optional(expected.split('\n').first.str())};
  };
  for (const CodeLine& line : linesWithoutComments(file)) {
    const auto differs = std::mismatch(line.text.begin(), line.text.end(), expected.begin(), expected.end()).first;
    if (differs == line.text.end() && line.text.back() == '\n') {
      expected = expected.drop_front(line.text.size());
      continue;
    }
    Loc loc = line.start + static_cast<Loc>(differs - line.text.begin());
    for (const Range comment : file.comments) { // add back what the line has lost
      if (comment.end > line.start && comment.begin <= loc) {
        loc += comment.end - std::max(comment.begin, line.start);
      }
    }
    return differenceAt(loc);
  }
  return expected.empty() ? std::nullopt : std::optional(differenceAt(file.source->locAt(file.source->text().size())));
}

std::string arrange(const File& file, std::vector<Paragraph> paragraphs) {
  CommentPlacer comments(file);
  std::string text;
  if (!paragraphs.empty()) {
    addParagraph(text, comments.takeHeader(paragraphs.front().range.begin));
  }
  for (auto each = paragraphs.begin(); each != paragraphs.end(); ++each) {
    const Loc next = each + 1 != paragraphs.end() ? each[1].range.begin : std::numeric_limits<Loc>::max();
    each->printed.text = comments.decorate(std::move(each->printed), each->range, next);
  }
  llvm::stable_sort(paragraphs, comesBefore);
  for (const Paragraph& paragraph : paragraphs) {
    addParagraph(text, paragraph.printed.text);
  }
  addParagraph(text, comments.takeFooter());
  return text;
}

/// Canonical parentheses and braces add nesting, and indentation adds size.
bool parsesAgain(const std::string& text) {
  SourceManager sources;
  Diagnostics ignored(sources);
  Arena arena;
  return text.size() <= largestSource && parse(sources.add("", "", text), Dialect::Library, arena, ignored) != nullptr;
}

} // namespace

Category categoryOf(const Decl& decl) {
  switch (decl.kind) {
  case DeclKind::Label: return Category::Label;
  case DeclKind::Type: return Category::Type;
  case DeclKind::Derive: return Category::Derive;
  case DeclKind::Protocol: return Category::Protocol;
  case DeclKind::Effect: return Category::Effect;
  case DeclKind::Extern: return Category::Extern;
  case DeclKind::FeatureFlag: return Category::FeatureFlag;
  case DeclKind::Const: return Category::Const;
  case DeclKind::Function: return llvm::cast<FunctionDecl>(decl).isTransform ? Category::Transform : Category::Function;
  case DeclKind::Rule: return Category::Rule;
  case DeclKind::Test: break;
  }
  return Category::Test;
}

std::optional<LayoutDifference> findLayoutDifference(const File& file, const File* effectsFile) {
  return compare(file, printParagraphs(file, effectsFile, Order::AsWritten));
}

std::optional<std::string> format(const File& file, const File* effectsFile, Diagnostics& diagnostics) {
  std::vector<Paragraph> paragraphs = printParagraphs(file, effectsFile, Order::Canonical);
  if (llvm::is_sorted(paragraphs, comesBefore) && !compare(file, paragraphs)) {
    return file.source->text().str();
  }
  std::string text = arrange(file, std::move(paragraphs));
  if (!parsesAgain(text)) {
    diagnostics
        .error(Code::NestingTooDeep, file.source->start(),
               "in canonical form this file would pass the limit on nesting or size, so it is left as it is")
        .help("give the inner parts of its deepest expression names of their own");
    return std::nullopt;
  }
  return text;
}

} // namespace sigilc::syntax
