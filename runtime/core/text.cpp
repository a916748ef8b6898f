// Reading the bytes of strings: measuring, comparing, hashing and checking them.
#include "sigil/core/text_buffer.h"

#include <algorithm>
#include <cstring>

namespace sigil {
namespace {

constexpr std::uint64_t topBits = 0x8080808080808080;
constexpr std::string_view replacement = "\xEF\xBF\xBD";

std::uint64_t wordAt(const char* bytes) { return detail::load<std::uint64_t>(bytes); }

/// How many fewer units than bytes: one for each continuation byte, less one for each character of two units.
std::int64_t surplusBytes(std::uint64_t word) {
  const auto count = [](std::uint64_t bits) { return static_cast<std::int64_t>((bits >> 7) * (topBits >> 7) >> 56); };
  return count(word & ~(word << 1) & topBits) - count(word & word << 1 & word << 2 & word << 3 & topBits);
}

/// Reads UTF-16 units from a character boundary on; -1 at the end.
class UnitReader {
public:
  explicit UnitReader(std::string_view bytes) : bytes_(bytes) {}

  int next() {
    if (pending_ != 0)
      return static_cast<int>(std::exchange(pending_, 0));
    if (bytes_.empty())
      return -1;
    const CodePoint character = codePointAt(bytes_.data());
    bytes_.remove_prefix(character.size);
    if (!detail::needsPair(character.value))
      return static_cast<int>(character.value);
    pending_ = detail::lowSurrogateOf(character.value);
    return static_cast<int>(detail::highSurrogateOf(character.value));
  }

private:
  std::string_view bytes_;
  Char pending_ = 0;
};

/// The size of the valid sequence at the front of `bytes`, or 0.
std::size_t measureSequence(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0xC2 || lead > 0xF4)
    return lead < 0x80 ? 1 : 0;
  const std::size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (std::size_t index = 1; index < size; ++index, low = 0x80, high = 0xBF) {
    const unsigned byte = index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0;
    if (byte < low || byte > high)
      return 0;
  }
  return size;
}

/// The offset of the first byte from `offset` on that is not part of valid UTF-8, or the size.
std::size_t findInvalidByte(std::string_view bytes, std::size_t offset) {
  while (offset < bytes.size()) {
    const bool isAsciiWord = offset + 8 <= bytes.size() && (wordAt(&bytes[offset]) & topBits) == 0;
    const std::size_t size = isAsciiWord ? 8 : measureSequence(bytes.substr(offset));
    if (size == 0)
      break;
    offset += size;
  }
  return offset;
}

std::size_t measureDecodedSize(std::string_view bytes) {
  std::size_t size = bytes.size();
  for (std::size_t at = findInvalidByte(bytes, 0); at < bytes.size(); at = findInvalidByte(bytes, at + 1))
    size += detail::surrogateSize - 1;
  return size;
}

constexpr Char escapeBase = 0xDC00;

std::size_t findSurrogate(std::string_view bytes, std::size_t from) {
  std::size_t at = bytes.find(detail::surrogateLead, from);
  while (at != std::string_view::npos && static_cast<unsigned char>(bytes[at + 1]) < 0xA0)
    at = bytes.find(detail::surrogateLead, at + 1);
  return at;
}

} // namespace

std::size_t countUnits(std::string_view bytes) {
  std::int64_t surplus = 0;
  std::size_t at = 0;
  for (; at + 8 <= bytes.size(); at += 8)
    if (const std::uint64_t word = wordAt(&bytes[at]); (word & topBits) != 0)
      surplus += surplusBytes(word);
  std::uint64_t last = 0;
  for (; at < bytes.size(); ++at)
    last = last << 8 | static_cast<unsigned char>(bytes[at]);
  return bytes.size() - (surplus + surplusBytes(last));
}

bool fitsInString(std::string_view bytes) {
  return bytes.size() <= detail::maxTextSize / detail::surrogateSize ||
         measureDecodedSize(bytes) <= detail::maxTextSize;
}

String decodeUtf8(std::string_view bytes) {
  const std::size_t size = measureDecodedSize(bytes);
  if (size == bytes.size())
    return validText(bytes);
  detail::TextBuffer* buffer = detail::newText(size, 0);
  char* end = buffer->text;
  for (std::size_t start = 0; start < bytes.size();) {
    const std::size_t invalid = findInvalidByte(bytes, start);
    end = std::copy(bytes.data() + start, bytes.data() + invalid, end);
    if (invalid < bytes.size()) {
      const Char escape = escapeBase + static_cast<unsigned char>(bytes[invalid]);
      *end++ = detail::surrogateLead;
      *end++ = static_cast<char>(0x80 | (escape >> 6 & 0x3F));
      *end++ = static_cast<char>(0x80 | (escape & 0x3F));
    }
    start = invalid + 1;
  }
  const std::string_view decoded(buffer->text, size);
  const String text = String::adopt(detail::RawText::ofBuffer(buffer, size, countUnits(decoded)));
  return size > detail::RawText::shortCapacity ? text : validText(decoded);
}

bool hasLoneSurrogate(const String& text) {
  return !text.isAscii() && findSurrogate(bytesOf(text), 0) != std::string_view::npos;
}

std::string encodeUtf8(const String& text) {
  const std::string_view stored = bytesOf(text);
  std::string bytes;
  bytes.reserve(stored.size());
  std::size_t start = 0;
  for (std::size_t at = findSurrogate(stored, 0); at != std::string_view::npos; at = findSurrogate(stored, start)) {
    bytes += stored.substr(start, at - start);
    if (const Char byte = codePointAt(&stored[at]).value - escapeBase; byte >= 0x80 && byte <= 0xFF)
      bytes += static_cast<char>(byte);
    else
      bytes += replacement;
    start = at + detail::surrogateSize;
  }
  bytes += stored.substr(start);
  return bytes;
}

namespace detail {

Int shortLength(RawText text) {
  return static_cast<Int>(text.size()) - surplusBytes(text.low) - surplusBytes(text.high);
}

bool equalLongTexts(RawText left, RawText right) { return std::memcmp(left.data(), right.data(), left.size()) == 0; }

Hash hashLongText(RawText text) { return std::hash<std::string_view>()({text.data(), text.size()}); }

int compareTexts(RawText left, RawText right) {
  const std::string_view ours(left.data(), left.size());
  const std::string_view theirs(right.data(), right.size());
  const std::size_t common = std::min(ours.size(), theirs.size());
  std::size_t at = 0;
  while (at + 8 <= common && wordAt(&ours[at]) == wordAt(&theirs[at]))
    at += 8;
  while (at < common && ours[at] == theirs[at])
    ++at;
  // Byte order is not UTF-16 order above U+D7FF, so the first characters that differ are compared by their units.
  while (at < common && isContinuationByte(ours[at]))
    --at;
  UnitReader ourUnits(ours.substr(at));
  UnitReader theirUnits(theirs.substr(at));
  while (true) {
    const int unit = ourUnits.next();
    if (const int difference = unit - theirUnits.next(); difference != 0 || unit < 0)
      return difference < 0 ? -1 : difference > 0 ? 1 : 0;
  }
}

} // namespace detail
} // namespace sigil
