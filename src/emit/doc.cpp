#include "emit/doc.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::emit {

Doc::Doc(Kind kind, std::vector<Doc> parts, std::string separator)
    : kind_(kind), text_(std::move(separator)), parts_(std::move(parts)) {
  for (const Doc& part : parts_)
    width_ += part.width_;
  if (kind == Kind::Braced)
    width_ += 2;
  else if (!text_.empty() && !parts_.empty())
    width_ += (parts_.size() - 1) * (text_.size() + 1);
}

Doc Doc::list(std::string open, std::vector<Doc> items, const char* close) {
  return Doc(std::move(open)) + Doc(Kind::List, std::move(items), ",") + close;
}

Doc Doc::infix(std::vector<Doc> items, llvm::StringRef op) { return {Kind::Infix, std::move(items), " " + op.str()}; }

Doc Doc::braced(Doc head, Doc statement) {
  return std::move(head) + " {" + Doc(Kind::Braced, {std::move(statement)}, "") + "}";
}

Doc operator+(Doc left, Doc right) {
  if (left.kind_ != Doc::Kind::Sequence) {
    Doc sequence(Doc::Kind::Sequence, {}, "");
    sequence.width_ = left.width_;
    sequence.parts_.push_back(std::move(left));
    left = std::move(sequence);
  }
  left.width_ += right.width_;
  left.parts_.push_back(std::move(right));
  return left;
}

class Doc::Printer {
public:
  Printer(std::string& out, unsigned indent, std::size_t pageWidth)
      : out_(out), lineStart_(out.size() - indent), pageWidth_(pageWidth) {}

  /// `trailing` characters follow before the next chance to break.
  void print(const Doc& doc, unsigned indent, std::size_t trailing) {
    if (doc.kind_ == Kind::Text || fits(doc.width_ + trailing))
      return printFlat(doc);
    switch (doc.kind_) {
    case Kind::Sequence:
      for (std::size_t index = 0; index < doc.parts_.size(); ++index)
        print(doc.parts_[index], indent, widthUntilBreak(doc, index + 1, trailing));
      return;
    case Kind::Braced:
      newLine(indent + 2);
      print(doc.parts_[0], indent + 2, 0);
      return newLine(indent);
    default: return printItems(doc, indent + 4, trailing);
    }
  }

private:
  bool fits(std::size_t width) const { return out_.size() - lineStart_ + width <= pageWidth_; }

  void newLine(unsigned indent) {
    out_ += '\n';
    lineStart_ = out_.size();
    out_.append(indent, ' ');
  }

  static std::size_t widthUntilBreak(const Doc& sequence, std::size_t from, std::size_t trailing) {
    std::size_t width = 0;
    for (const Doc& part : llvm::drop_begin(sequence.parts_, from)) {
      if (part.kind_ != Kind::Text)
        return width;
      width += part.width_;
    }
    return width + trailing;
  }

  void printFlat(const Doc& doc) {
    if (doc.kind_ == Kind::Text)
      out_ += doc.text_;
    const char* padding = doc.kind_ == Kind::Braced ? " " : "";
    for (const Doc& part : doc.parts_) {
      if (&part != doc.parts_.data() && !doc.text_.empty())
        out_ += doc.text_ + ' ';
      out_ += padding;
      printFlat(part);
      out_ += padding;
    }
  }

  void printItems(const Doc& doc, unsigned indent, std::size_t trailing) {
    if (doc.kind_ == Kind::List && !doc.parts_.empty())
      newLine(indent);
    // Short items fill lines; others are easier to tell apart on one each.
    constexpr std::size_t shortItem = 24;
    const bool fills = fits(doc.width_ + trailing) || doc.width_ <= shortItem * doc.parts_.size();
    for (const Doc& part : doc.parts_) {
      const std::size_t after = &part == &doc.parts_.back() ? trailing : doc.text_.size();
      if (&part != doc.parts_.data()) {
        out_ += doc.text_;
        if (fills && fits(1 + part.width_ + after))
          out_ += ' ';
        else
          newLine(indent);
      }
      print(part, indent, after);
    }
  }

  std::string& out_;
  std::size_t lineStart_;
  std::size_t pageWidth_;
};

void Doc::render(std::string& out, unsigned indent, std::size_t pageWidth) const {
  out.append(indent, ' ');
  Printer(out, indent, pageWidth).print(*this, indent, 0);
}

} // namespace sigilc::emit
