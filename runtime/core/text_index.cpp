// Finding UTF-16 positions in UTF-8 bytes in constant time.
#include "sigil/core/memory.h"
#include "sigil/core/text_buffer.h"

#include <algorithm>
#include <vector>

namespace sigil {
namespace detail {
namespace {

/// The start of a character.
struct Position {
  std::uint32_t byte;
  std::uint32_t unit;
};

constexpr std::uint32_t stride = 32;

/// Moves to the character that holds `unit`, or to the end if `unit` is the length.
Position seek(const char* bytes, Position at, std::uint32_t unit) {
  while (at.unit > unit) {
    do
      --at.byte;
    while (isContinuationByte(bytes[at.byte]));
    at.unit -= static_cast<unsigned char>(bytes[at.byte]) >= 0xF0 ? 2 : 1;
  }
  while (at.unit < unit) {
    const auto lead = static_cast<unsigned char>(bytes[at.byte]);
    if (lead >= 0xF0 && at.unit + 1 == unit)
      break;
    at.byte += lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    at.unit += lead >= 0xF0 ? 2 : 1;
  }
  return at;
}

} // namespace

/// Positions in a root, counted from its first used byte.
struct TextIndex {
  /// Mark n holds unit n * stride. They reach as far as anyone has asked.
  std::vector<Position> marks{Position{0, 0}};
  Position lastFound{0, 0};
  Position lastStart{0, 0};

  Position findUnit(const char* bytes, std::uint32_t unit) {
    if (unit + 4 - lastFound.unit > 8) {
      while (marks.size() <= unit / stride)
        marks.push_back(seek(bytes, marks.back(), marks.size() * stride));
      lastFound = marks[unit / stride];
    }
    return lastFound = seek(bytes, lastFound, unit);
  }

  /// Where a string starts that goes on for more than `stride` units.
  Position findStart(const char* bytes, std::uint32_t byte) {
    if (byte == lastStart.byte)
      return lastStart;
    while (marks.back().byte < byte)
      marks.push_back(seek(bytes, marks.back(), marks.size() * stride));
    const Position mark = *(std::ranges::upper_bound(marks, byte, {}, &Position::byte) - 1);
    const auto units = static_cast<std::uint32_t>(countUnits({bytes + mark.byte, byte - mark.byte}));
    return lastStart = {byte, mark.unit + units};
  }
};

void forgetIndex(TextBuffer* root) { delete std::exchange(root->index, nullptr); }

namespace {

Position locate(const String& text, std::uint32_t unit) {
  const Position end{static_cast<std::uint32_t>(text.byteSize()), static_cast<std::uint32_t>(text.length())};
  if (unit <= stride)
    return seek(text.data(), {0, 0}, unit);
  if (end.unit - unit <= stride)
    return seek(text.data(), end, unit);
  TextBuffer* root = rootOf(text.raw().buffer());
  if (root->index == nullptr)
    root->index = new TextIndex;
  const char* bytes = storageOf(root) + root->begin;
  const Position start = root->index->findStart(bytes, text.data() - bytes);
  const Position found = root->index->findUnit(bytes, start.unit + unit);
  return {found.byte - start.byte, found.unit - start.unit};
}

/// Whole characters, without the first half of the first or the second half of the last.
String withHalvesCut(const String& whole, bool atFront, bool atBack) {
  constexpr std::size_t pairSize = 4;
  std::string_view bytes = bytesOf(whole);
  String front;
  String back;
  if (atFront) {
    front = toText(lowSurrogateOf(codePointAt(bytes.data()).value));
    bytes.remove_prefix(pairSize);
  }
  if (atBack) {
    bytes.remove_suffix(pairSize);
    back = toText(highSurrogateOf(codePointAt(bytes.data() + bytes.size()).value));
  }
  return concat(std::move(front), partOf(whole, bytes), back);
}

/// Cutting a half takes one unit and one byte.
constexpr std::uint64_t oneHalf = (std::uint64_t{1} << 32) + 1;

String putOff(String whole, std::uint32_t frontHalves, std::uint32_t backHalves) {
  const RawText raw = whole.release();
  auto* slice = new (allocate(sizeof(TextBuffer))) TextBuffer{1, 0, frontHalves, backHalves, nullptr, {raw.buffer()}};
  return String::adopt({reinterpret_cast<std::uint64_t>(slice), raw.high - (frontHalves + backHalves) * oneHalf});
}

RawText wholeCharactersOf(const TextBuffer* slice, std::uint64_t sizeAndLength) {
  return {reinterpret_cast<std::uint64_t>(slice->root), sizeAndLength + (slice->begin + slice->end) * oneHalf};
}

} // namespace

const char* finishSlice(TextBuffer* slice, std::uint64_t sizeAndLength) {
  const String whole = String::adopt(wholeCharactersOf(slice, sizeAndLength));
  const String cut = withHalvesCut(whole, slice->begin != 0, slice->end != 0);
  TextBuffer* root = rootOf(cut.raw().buffer());
  ++root->count;
  *slice = {slice->count, 0, 0, 0, cut.raw().buffer()->text, {root}};
  return slice->text;
}

} // namespace detail

String String::slice(Int from, Int to) const {
  using namespace detail;
  if (from == to)
    return {};
  if (isAscii())
    return adopt(sliceText(*this, bytesOf(*this).substr(from, to - from), to - from));
  if (const TextBuffer* buffer = raw_.buffer(); raw_.isLong() && buffer->text == nullptr)
    return share(wholeCharactersOf(buffer, raw_.high)).slice(from + buffer->begin, to + buffer->begin);

  const std::string_view bytes = bytesOf(*this);
  const Position first = locate(*this, from);
  if (to - from == 1) {
    const CodePoint character = codePointAt(&bytes[first.byte]);
    if (!needsPair(character.value))
      return adopt(RawText::ofShort(&bytes[first.byte], character.size));
    return toText(first.unit == from ? highSurrogateOf(character.value) : lowSurrogateOf(character.value));
  }
  Position last = to - from <= stride ? seek(bytes.data(), first, to) : locate(*this, to);
  if (last.unit != to)
    last = seek(bytes.data(), last, to + 1);
  String whole = adopt(sliceText(*this, bytes.substr(first.byte, last.byte - first.byte), last.unit - first.unit));
  if (first.unit == from && last.unit == to)
    return whole;
  if (whole.byteSize() < smallestWindow)
    return withHalvesCut(whole, first.unit != from, last.unit != to);
  return putOff(std::move(whole), from - first.unit, last.unit - to);
}

} // namespace sigil
