// How comments relate to canonical text. Only src/syntax includes this.
#pragma once

#include "syntax/printer.h"

namespace sigilc::syntax {

/// A line as the canonical form judges it.
struct CodeLine {
  std::string text; ///< With its line break, if it has one.
  Loc start;
};

/// The lines of a file without their comments. A run of blank and comment lines that holds a comment counts as one
/// blank line, or as none at either end of the file.
std::vector<CodeLine> linesWithoutComments(const File& file);

/// Deals out a file's comments to its declarations, which are offered in source order.
class CommentPlacer {
public:
  explicit CommentPlacer(const File& file) : source_(*file.source), rest_(file.comments) {}

  /// The comments that open the file and that a blank line sets off from `firstDeclaration`.
  std::string takeHeader(Loc firstDeclaration);
  /// The text of the declaration at `range`, with the comments above it, inside it and after it on its last line.
  std::string decorate(Printed printed, Range range, Loc nextDeclaration);
  /// The comments after the last declaration.
  std::string takeFooter();

private:
  List<Range> take(std::size_t count);
  List<Range> takeBefore(Loc loc);
  std::size_t lineBreaksBetween(Loc begin, Loc end) const;
  bool startsLine(Range comment) const;
  std::string textOf(Range comment) const;
  std::string paragraphs(List<Range> comments) const;
  std::string insertInside(Printed printed, List<Range> comments) const;

  const SourceFile& source_;
  List<Range> rest_;
};

} // namespace sigilc::syntax
