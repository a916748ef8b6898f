// Lines of C++, indented and wrapped.
#pragma once

#include "emit/doc.h"

namespace sigilc::emit {

class Code {
public:
  void line(const Doc& doc) {
    text_ += marker_;
    // A marker places one line only, so nothing wraps while there is one.
    doc.render(text_, indent_, marker_.empty() ? pageWidth : std::string::npos);
    text_ += '\n';
  }
  /// A line that ends in `{`, and one that begins with `}`.
  void open(const Doc& doc) {
    line(doc);
    indent_ += 2;
  }
  void close(const Doc& doc = "}") {
    indent_ -= 2;
    line(doc);
  }
  void reopen(const Doc& doc) {
    close(doc);
    indent_ += 2;
  }
  void blank() {
    if (!text_.empty() && !llvm::StringRef(text_).ends_with("\n\n"))
      text_ += '\n';
  }
  void append(llvm::StringRef lines) { text_ += lines; }
  /// Sets the `#line` directive that goes before each following line.
  void mark(std::string directive) { marker_ = std::move(directive); }

  const std::string& text() const { return text_; }

private:
  static constexpr std::size_t pageWidth = 110;

  std::string text_;
  std::string marker_;
  unsigned indent_ = 0;
};

} // namespace sigilc::emit
