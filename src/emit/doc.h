// A piece of C++ that one printer wraps to the page's width.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace sigilc::emit {

class Doc {
public:
  Doc() = default;
  Doc(std::string text) : text_(std::move(text)), width_(text_.size()) {}
  Doc(const char* text) : Doc(std::string(text)) {}

  /// `open` items `close`, with commas. If that is too wide, the items go on lines of their own.
  static Doc list(std::string open, std::vector<Doc> items, const char* close);
  /// The items with an operator between them, after which a line may break.
  static Doc infix(std::vector<Doc> items, llvm::StringRef op);
  /// `head { statement }`, on three lines if need be.
  static Doc braced(Doc head, Doc statement);
  friend Doc operator+(Doc left, Doc right);

  /// Appends the text to a line that is indented by `indent` and holds nothing yet.
  void render(std::string& out, unsigned indent, std::size_t pageWidth) const;

private:
  enum class Kind : unsigned char { Text, Sequence, List, Infix, Braced };
  class Printer;

  Doc(Kind kind, std::vector<Doc> parts, std::string separator);

  Kind kind_ = Kind::Text;
  std::string text_; // Or the separator of the parts.
  std::vector<Doc> parts_;
  std::size_t width_ = 0;
};

} // namespace sigilc::emit
