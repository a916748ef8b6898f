// Immutable text: UTF-8 bytes, measured in UTF-16 units. Half of a surrogate pair is stored as its own three bytes
// (WTF-8), and two halves are always joined, so equal strings have equal bytes.
#pragma once

#include "sigil/core/hash.h"

namespace sigil {
namespace detail {

struct TextIndex;

template <class Word>
[[gnu::always_inline]] inline std::uint64_t load(const char* bytes) {
  Word word = 0;
  __builtin_memcpy(&word, bytes, sizeof word);
  return word;
}

/// Either a root, whose storage follows it, or a window on a root. Bytes between `begin` and `end` never change while
/// the root is shared, but any holder may claim the room on either side of them.
///
/// A long slice that cuts a surrogate pair cannot share its bytes, so it is put off until they are needed: its `text`
/// is null, its `root` holds the whole characters, and `begin` and `end` count the halves to cut from each side.
struct TextBuffer {
  std::uint32_t count;
  std::uint32_t capacity; ///< 0 in a window.
  std::uint32_t begin;
  std::uint32_t end;
  char* text; ///< Where the strings that point here start.
  union {
    TextBuffer* root;
    TextIndex* index; ///< Of a root; built when non-ASCII text is first indexed.
  };
};

/// Gives a slice that was put off its own bytes.
const char* finishSlice(TextBuffer* slice, std::uint64_t sizeAndLength);

/// A string without its ownership, which travels in two registers. Up to 15 bytes are held in place, padded with zeros,
/// with their number in the last byte. Longer text is a buffer, then 32 bits of size, 31 of length and a set bit.
struct RawText {
  std::uint64_t low;
  std::uint64_t high;

  static constexpr std::size_t shortCapacity = 15;

  static RawText ofBuffer(TextBuffer* buffer, std::uint64_t size, std::uint64_t length) {
    return {reinterpret_cast<std::uint64_t>(buffer), size | length << 32 | std::uint64_t{1} << 63};
  }

  /// From overlapping loads, which are quick for any size and fold away for a literal.
  static RawText ofShort(const char* bytes, std::size_t size) {
    const std::uint64_t sizeBits = std::uint64_t{size} << 56;
    if (size >= 8)
      return {load<std::uint64_t>(bytes),
              sizeBits | load<std::uint64_t>(bytes + size - 8) >> 8 >> 8 * (shortCapacity - size)};
    if (size >= 4)
      return {load<std::uint32_t>(bytes) | load<std::uint32_t>(bytes + size - 4) << 8 * (size - 4), sizeBits};
    if (size >= 2)
      return {load<std::uint16_t>(bytes) | load<std::uint16_t>(bytes + size - 2) << 8 * (size - 2), sizeBits};
    return {size == 1 ? load<std::uint8_t>(bytes) : 0, sizeBits};
  }

  bool isLong() const { return static_cast<std::int64_t>(high) < 0; }
  bool isShortAscii() const { return ((low | high) & 0x8080808080808080) == 0; }
  /// Sorts as the bytes of short text do: the zero padding comes first, and the size in the last byte settles a tie.
  __uint128_t shortOrder() const { return __uint128_t{__builtin_bswap64(low)} << 64 | __builtin_bswap64(high); }
  /// Then its bytes are at `buffer()->text`.
  bool isLongAscii() const { return high >> 32 == (static_cast<std::uint32_t>(high) | 1U << 31); }
  TextBuffer* buffer() const { return __builtin_bit_cast(TextBuffer*, low); }
  std::size_t size() const { return isLong() ? static_cast<std::uint32_t>(high) : high >> 56; }
  const char* data() const {
    if (!isLong())
      return reinterpret_cast<const char*>(this);
    return likely(buffer()->text != nullptr) ? buffer()->text : finishSlice(buffer(), high);
  }
};
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void*) == 8);

void destroyText(TextBuffer* buffer);
/// Consumes `text` and borrows `tail`.
RawText appendText(RawText text, RawText tail);
/// Borrowed from a table that holds each long literal from its first use on.
[[gnu::const]] RawText longLiteral(const char* bytes, std::size_t size);
[[gnu::const]] Int shortLength(RawText text);
bool equalLongTexts(RawText left, RawText right);
int compareTexts(RawText left, RawText right);
Hash hashLongText(RawText text);

} // namespace detail

class String {
public:
  String() = default;
  [[gnu::always_inline]] String(const String& other) : raw_(other.raw()) { retain(); }
  [[gnu::always_inline]] String(String&& other) noexcept : raw_(other.release()) {}
  String& operator=(const String& other) { return *this = String(other); }
  String& operator=(String&& other) noexcept {
    const detail::RawText incoming = other.release();
    const String old = adopt(raw());
    store(incoming);
    return *this;
  }
  [[gnu::always_inline]] ~String() {
    if (raw_.isLong() && --raw_.buffer()->count == 0)
      detail::destroyText(raw_.buffer());
  }

  /// Copies bytes that are known to be well formed. For any others there is `decodeUtf8` in text.h.
  static String fromValid(const char* bytes, std::size_t size);
  static String fromValid(const char* terminated) { return fromValid(terminated, __builtin_strlen(terminated)); }

  /// In UTF-16 units.
  Int length() const {
    if (raw_.isLong())
      return static_cast<Int>(raw_.high << 1 >> 33);
    return detail::likely(raw_.isShortAscii()) ? static_cast<Int>(raw_.high >> 56) : detail::shortLength(raw_);
  }
  bool empty() const { return raw_.high == 0; }
  bool isAscii() const { return raw_.isShortAscii() || raw_.isLongAscii(); }

  /// Not terminated. Short text lives inside this object, so the pointer does not survive a move.
  const char* data() const { return raw_.data(); }
  std::size_t byteSize() const { return raw_.size(); }

  void append(const String& tail) { store(detail::appendText(raw(), tail.raw())); }

  /// The units from `from` up to `to`, with 0 <= from <= to <= length().
  String slice(Int from, Int to) const;

  friend bool operator==(const String& left, const String& right) {
    return left.raw_.high == right.raw_.high &&
           (left.raw_.low == right.raw_.low || (left.raw_.isLong() && detail::equalLongTexts(left.raw_, right.raw_)));
  }
  friend bool operator<(const String& left, const String& right) { return left.compare(right) < 0; }
  friend bool operator<=(const String& left, const String& right) { return left.compare(right) <= 0; }
  friend bool operator>(const String& left, const String& right) { return left.compare(right) > 0; }
  friend bool operator>=(const String& left, const String& right) { return left.compare(right) >= 0; }
  /// -1, 0 or 1.
  [[gnu::always_inline]] int compare(const String& other) const {
    // Bytes sort as UTF-16 units do if either side is ASCII.
    if (detail::unlikely(raw_.isLong() || other.raw_.isLong() || !(raw_.isShortAscii() || other.raw_.isShortAscii())))
      return detail::compareTexts(raw(), other.raw());
    const auto ours = raw_.shortOrder();
    const auto theirs = other.raw_.shortOrder();
    return ours < theirs ? -1 : ours > theirs ? 1 : 0;
  }

  // For the runtime itself.
  detail::RawText raw() const { return {raw_.low, raw_.high}; }
  [[gnu::always_inline]] static String adopt(detail::RawText raw) { return String(raw); }
  static String share(detail::RawText raw) {
    String text(raw);
    text.retain();
    return text;
  }
  [[gnu::always_inline]] detail::RawText release() {
    const detail::RawText held = raw();
    store({0, 0});
    return held;
  }

private:
  explicit String(detail::RawText raw) : raw_{raw.low, raw.high} {}
  /// Word by word, as everywhere here: a copy of the whole goes through a vector register, and stalls.
  void store(detail::RawText raw) {
    raw_.low = raw.low;
    raw_.high = raw.high;
  }
  [[gnu::always_inline]] void retain() const {
    if (raw_.isLong())
      ++raw_.buffer()->count;
  }

  detail::RawText raw_{0, 0};
};

inline Hash hashOf(const String& text) {
  const detail::RawText raw = text.raw();
  return raw.isLong() ? detail::hashLongText(raw) : detail::mix(raw.high) + raw.low;
}

template <class... Parts>
String concat(String first, const Parts&... rest) {
  [[maybe_unused]] const bool inOrder[] = {true, (first.append(rest), true)...};
  return first;
}

namespace detail {

RawText intText(Int value);

} // namespace detail

inline String toText(Int value) { return String::adopt(detail::intText(value)); }
inline String toText(int value) { return toText(Int{value}); }
String toText(Float value);
String toText(Bool value);
String toText(Char value);
inline String toText(String value) { return value; }

inline namespace literals {

[[gnu::always_inline]] inline String operator""_s(const char* bytes, std::size_t size) {
  if (size <= detail::RawText::shortCapacity)
    return String::adopt(detail::RawText::ofShort(bytes, size));
  return String::share(detail::longLiteral(bytes, size));
}

} // namespace literals
} // namespace sigil
