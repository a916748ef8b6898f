// Finding one string in another.
#include "sigil/core/text_buffer.h"
#include "sigil/native/string.h"

#include <algorithm>
#include <cstring>

namespace sigil::string {
namespace {

constexpr std::size_t notFound = std::string_view::npos;

/// Calls `visit` with each UTF-16 unit as a string.
void forEachUnit(const String& text, auto visit) {
  for (std::string_view rest = bytesOf(text); !rest.empty();) {
    const CodePoint character = codePointAt(rest.data());
    if (detail::needsPair(character.value)) {
      visit(toText(detail::highSurrogateOf(character.value)));
      visit(toText(detail::lowSurrogateOf(character.value)));
    } else {
      visit(String::adopt(detail::RawText::ofShort(rest.data(), character.size)));
    }
    rest.remove_prefix(character.size);
  }
}

/// A search on bytes, in linear time. A needle with half a surrogate pair must match inside a whole pair, so then both
/// texts are first spelled out with every half on its own.
class Search {
public:
  Search(const String& text, const String& needle)
      : text_(text), bytes_(bytesOf(text)), needle_(bytesOf(needle)),
        byHalves_(!needle.isAscii() && hasLoneSurrogate(needle)) {
    if (!byHalves_)
      return;
    forEachUnit(text, [&](const String& unit) { spelledOut_ += bytesOf(unit); });
    const std::size_t textSize = spelledOut_.size();
    forEachUnit(needle, [&](const String& unit) { spelledOut_ += bytesOf(unit); });
    bytes_ = std::string_view(spelledOut_).substr(0, textSize);
    needle_ = std::string_view(spelledOut_).substr(textSize);
  }

  std::size_t find(std::size_t from) const {
    if (needle_.size() == 1)
      return bytes_.find(needle_.front(), from);
    const void* found = memmem(bytes_.data() + from, bytes_.size() - from, needle_.data(), needle_.size());
    return found != nullptr ? static_cast<const char*>(found) - bytes_.data() : notFound;
  }

  Int unitsBefore(std::size_t position) const {
    return static_cast<Int>(text_.isAscii() ? position : countUnits(bytes_.substr(0, position)));
  }

  /// Calls `visit` with what lies before, between and after the matches of a needle that is not empty.
  void forEachPiece(auto visit) const {
    Int unit = 0;
    for (std::size_t start = 0;;) {
      const std::size_t end = find(start);
      const std::string_view piece = bytes_.substr(start, end - start);
      if (byHalves_) {
        const auto length = static_cast<Int>(countUnits(piece));
        visit(text_.slice(unit, unit + length), end == notFound);
        unit += length + static_cast<Int>(countUnits(needle_));
      } else {
        visit(partOf(text_, piece), end == notFound);
      }
      if (end == notFound)
        return;
      start = end + needle_.size();
    }
  }

private:
  const String& text_;
  std::string_view bytes_;
  std::string_view needle_;
  bool byHalves_;
  std::string spelledOut_;
};

} // namespace

Bool contains(const String& text, const String& search) { return Search(text, search).find(0) != notFound; }

Int indexOf(const String& text, const String& search) {
  if (search.byteSize() == 1 && text.isAscii())
    return static_cast<Int>(bytesOf(text).find(*search.data()));
  const Search searching(text, search);
  const std::size_t position = searching.find(0);
  return position != notFound ? searching.unitsBefore(position) : -1;
}

Bool startsWith(const String& prefix, const String& text) {
  return text.isAscii() ? bytesOf(text).starts_with(bytesOf(prefix)) : take(prefix.length(), text) == prefix;
}

Bool endsWith(const String& text, const String& suffix) {
  if (text.isAscii())
    return bytesOf(text).ends_with(bytesOf(suffix));
  return drop(text.length() - suffix.length(), text) == suffix;
}

List<String> split(const String& delimiter, const String& text) {
  List<String> pieces;
  if (delimiter.empty()) {
    pieces.reserve(text.length());
    forEachUnit(text, [&](String unit) { pieces.pushReserved(std::move(unit)); });
  } else {
    Search(text, delimiter).forEachPiece([&](String piece, bool /*last*/) { pieces.push(std::move(piece)); });
  }
  return pieces;
}

List<String> lines(const String& text) {
  List<String> found;
  const std::string_view bytes = bytesOf(text);
  // Each is searched for again only once it has been passed, which keeps this linear.
  std::size_t lineFeed = bytes.find('\n');
  std::size_t carriageReturn = bytes.find('\r');
  std::size_t start = 0;
  for (std::size_t end = 0; (end = std::min(lineFeed, carriageReturn)) != notFound;) {
    found.push(partOf(text, bytes.substr(start, end - start)));
    start = end + (end + 1 == lineFeed ? 2 : 1);
    lineFeed = lineFeed < start ? bytes.find('\n', start) : lineFeed;
    carriageReturn = carriageReturn < start ? bytes.find('\r', start) : carriageReturn;
  }
  found.push(partOf(text, bytes.substr(start)));
  return found;
}

String replaceAll(const String& pattern, const String& replacement, const String& text) {
  String result;
  const auto add = [&](const String& piece, bool last) {
    result.append(piece);
    if (!last)
      result.append(replacement);
  };
  if (pattern.empty()) {
    result = replacement;
    forEachUnit(text, [&](const String& unit) { add(unit, false); });
  } else {
    Search(text, pattern).forEachPiece(add);
  }
  return result;
}

} // namespace sigil::string
