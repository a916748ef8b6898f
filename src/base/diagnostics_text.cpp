// Prints diagnostics for people.
#include "base/diagnostics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

namespace sigilc {
namespace {

constexpr std::size_t mostErrorsShown = 50;
constexpr std::size_t bytesOfContext = 120; // on each side of the error, for very long lines
constexpr llvm::StringLiteral bold = "\x1b[1m";
constexpr llvm::StringLiteral red = "\x1b[1;31m";
constexpr llvm::StringLiteral green = "\x1b[1;32m";
constexpr llvm::StringLiteral blue = "\x1b[1;34m";

/// Text that cannot move the cursor or recolour the terminal.
std::string printable(llvm::StringRef text) {
  std::string result;
  for (const char byte : validText(text)) {
    if (byte == '\t') {
      result += "    ";
    } else {
      const bool control = (static_cast<unsigned char>(byte) < ' ' && byte != '\n') || byte == '\x7f';
      result += control ? '?' : byte;
    }
  }
  return result;
}

std::size_t widthOf(llvm::StringRef text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width >= 0 ? width : std::count_if(text.begin(), text.end(), startsCodePoint);
}

std::size_t codePointStart(llvm::StringRef text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && !startsCodePoint(text[offset])) {
    --offset;
  }
  return offset;
}

std::string clipStart(llvm::StringRef text) {
  return text.size() <= bytesOfContext
             ? printable(text)
             : "…" + printable(text.substr(codePointStart(text, text.size() - bytesOfContext)));
}

std::string clipEnd(llvm::StringRef text) {
  return text.size() <= bytesOfContext ? printable(text)
                                       : printable(text.take_front(codePointStart(text, bytesOfContext))) + "…";
}

class TextPrinter {
public:
  TextPrinter(const SourceManager& sources, llvm::raw_ostream& out, bool colour)
      : sources_(sources), out_(out), colour_(colour) {}

  void print(const Diagnostic& diagnostic) {
    printEntry(diagnostic.range, red, "error[" + infoOf(diagnostic.code).id.str() + "]", diagnostic.message);
    for (const std::string& help : diagnostic.helps) {
      const std::string text = printable(help);
      out_ << "  " << paint(green, "help") << ": " << llvm::join(llvm::split(text, '\n'), "\n        ") << '\n';
    }
    for (const Diagnostic::Note& note : diagnostic.notes) {
      printEntry(note.range, blue, "note", note.message);
    }
  }

private:
  std::string paint(llvm::StringRef style, const std::string& text) const {
    return colour_ ? style.str() + text + "\x1b[0m" : text;
  }

  void printEntry(Range range, llvm::StringRef style, const std::string& label, llvm::StringRef message) {
    std::string place = "sigilc";
    if (range.valid()) {
      const LineColumn at = sources_.lineColumn(range.begin);
      place = sources_.fileOf(range.begin).path() + ':' + std::to_string(at.line) + ':' + std::to_string(at.column);
    }
    out_ << paint(bold, printable(place) + ':') << ' ' << paint(style, label) << ": " << paint(bold, printable(message))
         << '\n';
    if (range.valid()) {
      printExcerpt(range, style);
    }
  }

  void printExcerpt(Range range, llvm::StringRef style) {
    const SourceFile& file = sources_.fileOf(range.begin);
    const unsigned number = file.lineColumn(range.begin).line;
    const llvm::StringRef line = file.lineText(number);
    if (line.empty()) {
      return;
    }
    const Loc lineStart = file.locAt(line.data() - file.text().data());
    const std::size_t begin = std::max(range.begin, lineStart) - lineStart;
    const std::size_t end = std::max({range.end, range.begin, lineStart}) - lineStart;
    const std::string before = clipStart(line.take_front(begin));
    const std::string marked = clipEnd(line.slice(begin, end));
    const std::string gutter = "  " + std::to_string(number);
    out_ << paint(blue, gutter + " |") << ' ' << before << marked << clipEnd(line.substr(end)) << '\n'
         << paint(blue, std::string(gutter.size(), ' ') + " |") << ' ' << std::string(widthOf(before), ' ')
         << paint(style, std::string(std::max<std::size_t>(widthOf(marked), 1), '^')) << '\n';
  }

  const SourceManager& sources_;
  llvm::raw_ostream& out_;
  bool colour_;
};

} // namespace

void Diagnostics::print(llvm::raw_ostream& out, bool colour) const {
  const std::vector<const Diagnostic*> errors = sorted();
  llvm::buffer_ostream buffered(out);
  TextPrinter printer(sources_, buffered, colour);
  llvm::ListSeparator blankLine("\n");
  for (const Diagnostic* diagnostic : llvm::ArrayRef(errors).take_front(mostErrorsShown)) {
    buffered << blankLine;
    printer.print(*diagnostic);
  }
  if (errors.size() > mostErrorsShown) {
    buffered << "\nand " << errors.size() - mostErrorsShown << " more; --json lists them all\n";
  }
}

} // namespace sigilc
