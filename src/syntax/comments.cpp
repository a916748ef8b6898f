#include "syntax/comments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace sigilc::syntax {
namespace {

struct StrippedLine : CodeLine {
  bool hadComment = false;

  bool isBlank() const { return llvm::StringRef(text).ltrim(" \t\n").empty(); }
};

std::vector<StrippedLine> stripComments(const File& file) {
  const SourceFile& source = *file.source;
  std::vector<StrippedLine> lines(1, {{"", source.locAt(0)}});
  const auto add = [&](Range range, bool isComment) {
    for (llvm::StringRef text = source.text(range);;) {
      const std::size_t length = text.find('\n');
      StrippedLine& line = lines.back();
      line.hadComment |= isComment;
      line.text += isComment ? "" : text.take_front(length);
      if (length == llvm::StringRef::npos) {
        return;
      }
      if (line.hadComment) {
        line.text.resize(llvm::StringRef(line.text).rtrim(" \t").size());
      }
      line.text += '\n';
      text = text.drop_front(length + 1);
      lines.push_back({{"", source.locAt(text.data() - source.text().data())}});
    }
  };
  Loc done = source.locAt(0);
  for (const Range comment : file.comments) {
    add({done, comment.begin}, false);
    add(comment, true);
    done = comment.end;
  }
  add({done, source.locAt(source.text().size())}, false);
  if (lines.back().text.empty()) {
    lines.pop_back();
  }
  return lines;
}

} // namespace

std::vector<CodeLine> linesWithoutComments(const File& file) {
  std::vector<StrippedLine> lines = stripComments(file);
  std::vector<CodeLine> kept;
  for (auto line = lines.begin(); line != lines.end();) {
    const auto end =
        line->isBlank() ? std::find_if_not(line, lines.end(), std::mem_fn(&StrippedLine::isBlank)) : line + 1;
    if (!line->isBlank() || std::none_of(line, end, std::mem_fn(&StrippedLine::hadComment))) {
      std::move(line, end, std::back_inserter(kept));
    } else if (!kept.empty() && end != lines.end()) {
      kept.push_back({"\n", line->start});
    }
    line = end;
  }
  return kept;
}

List<Range> CommentPlacer::take(std::size_t count) {
  return std::exchange(rest_, rest_.drop_front(count)).take_front(count);
}

List<Range> CommentPlacer::takeBefore(Loc loc) {
  return take(rest_.take_while([&](Range comment) { return comment.begin < loc; }).size());
}

std::size_t CommentPlacer::lineBreaksBetween(Loc begin, Loc end) const {
  return source_.text({begin, end}).count('\n');
}

bool CommentPlacer::startsLine(Range comment) const {
  return source_.text({source_.locAt(0), comment.begin}).rtrim(" \t").ends_with("\n");
}

std::string CommentPlacer::textOf(Range comment) const {
  return llvm::join(llvm::split(source_.text(comment), "\r\n"), "\n");
}

/// Comments on lines of their own; at most one blank line stays between two of them.
std::string CommentPlacer::paragraphs(List<Range> comments) const {
  std::string text;
  for (const Range& comment : comments) {
    if (&comment != comments.begin()) {
      const std::size_t breaks = lineBreaksBetween((&comment)[-1].end, comment.begin);
      text += breaks == 0 ? " " : breaks == 1 ? "\n" : "\n\n";
    }
    text += textOf(comment);
  }
  return text;
}

std::string CommentPlacer::takeHeader(Loc firstDeclaration) {
  std::size_t count = rest_.take_while([&](Range comment) { return comment.begin < firstDeclaration; }).size();
  for (Loc next = firstDeclaration; count > 0 && lineBreaksBetween(rest_[count - 1].end, next) < 2;) {
    next = rest_[--count].begin;
  }
  return paragraphs(take(count));
}

std::string CommentPlacer::takeFooter() { return paragraphs(take(rest_.size())); }

std::string CommentPlacer::decorate(Printed printed, Range range, Loc nextDeclaration) {
  std::string text;
  if (const List<Range> above = takeBefore(range.begin); !above.empty()) {
    text = paragraphs(above) + (lineBreaksBetween(above.back().end, range.begin) < 2 ? "\n" : "\n\n");
  }
  // A declaration has no line to spare, so a comment of several lines moves above it.
  std::vector<Range> inside;
  for (const Range comment : takeBefore(range.end)) {
    if (lineBreaksBetween(comment.begin, comment.end) > 0) {
      text += textOf(comment) + '\n';
    } else {
      inside.push_back(comment);
    }
  }
  text += insertInside(std::move(printed), inside);
  for (Loc end = range.end;
       !rest_.empty() && rest_.front().begin < nextDeclaration && lineBreaksBetween(end, rest_.front().begin) == 0;) {
    end = rest_.front().end;
    text += ' ' + textOf(take(1).front());
  }
  return text;
}

/// Each comment goes to the end of a line: that of the code before it, or of the code below it if it stood alone.
std::string CommentPlacer::insertInside(Printed printed, List<Range> comments) const {
  if (comments.empty()) {
    return std::move(printed.text);
  }
  llvm::stable_sort(printed.anchors, [](Printed::Anchor a, Printed::Anchor b) { return a.loc < b.loc; });
  std::map<std::size_t, std::string> additions;
  for (const Range comment : comments) {
    const auto next =
        llvm::partition_point(printed.anchors, [&](Printed::Anchor anchor) { return anchor.loc <= comment.begin; });
    const std::size_t offset = (startsLine(comment) ? next : next - 1)->offset;
    additions[*llvm::lower_bound(printed.lineEnds, offset)] += ' ' + textOf(comment);
  }
  std::string text;
  std::size_t done = 0;
  for (const auto& [offset, addition] : additions) {
    text.append(printed.text, done, offset - done).append(addition);
    done = offset;
  }
  return text.append(printed.text, done);
}

} // namespace sigilc::syntax
