// §string. Positions and counts are in UTF-16 units.
#pragma once

#include "sigil/core/core.h"

namespace sigil::string {

/// As `charAt`, for any text, which it borrows. Both travel in registers, so its caller's strings can stay there too.
detail::RawText unitAt(Int index, detail::RawText text);

[[gnu::always_inline]] inline String charAt(Int index, const String& text) {
  const detail::RawText raw = text.raw();
  const auto place = static_cast<std::uint64_t>(index);
  if (raw.isLongAscii() && place < static_cast<std::uint32_t>(raw.high)) [[likely]]
    return String::adopt(detail::RawText::ofShort(raw.buffer()->text + place, 1));
  if (raw.isShortAscii() && place < raw.size()) [[likely]] {
    const auto byte = static_cast<char>((place < 8 ? raw.low : raw.high) >> place % 8 * 8);
    return String::adopt(detail::RawText::ofShort(&byte, 1));
  }
  const detail::RawText unit = unitAt(index, raw);
  if (unit.isLong())
    std::unreachable();
  return String::adopt(unit);
}

inline Bool isDigit(const String& text) { return text.byteSize() == 1 && text.raw().low - '0' < 10; }
inline String intToString(Int value) { return toText(value); }
inline String floatToString(Float value) { return toText(value); }

inline Int compare(const String& left, const String& right) { return left.compare(right); }

String substring(Int end, const String& text, Int start);
String take(Int count, const String& text);
String drop(Int count, const String& text);
String join(const String& separator, ListView<String> texts);
String repeat(Int count, const String& text);
String reverse(const String& text);
String padStart(const String& fill, const String& text, Int width);
String padEnd(const String& fill, const String& text, Int width);
String trim(const String& text);
String trimStartChars(const String& characters, const String& text);
String trimEndChars(const String& characters, const String& text);
Option<Int> toInt(const String& text);
Option<Float> toFloat(const String& text);

Bool contains(const String& text, const String& search);
Bool startsWith(const String& prefix, const String& text);
Bool endsWith(const String& text, const String& suffix);
Int indexOf(const String& text, const String& search);
List<String> split(const String& delimiter, const String& text);
List<String> lines(const String& text);
String replaceAll(const String& pattern, const String& replacement, const String& text);

String toLower(const String& text);
String toUpper(const String& text);

} // namespace sigil::string
