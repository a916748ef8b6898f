// Cutting, joining, trimming and reading numbers.
#include "sigil/native/string.h"

#include "sigil/core/text_buffer.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace sigil::string {
namespace {

/// JavaScript's white space and line ends.
bool isSpace(Char character) {
  if (character < 0x80)
    return character == ' ' || (character >= '\t' && character <= '\r');
  return (character >= 0x2000 && character <= 0x200A) ||
         std::u32string_view(U"\u00A0\u1680\u2028\u2029\u202F\u205F\u3000\uFEFF").find(character) !=
             std::u32string_view::npos;
}

std::string_view firstCharacter(std::string_view bytes) { return bytes.substr(0, codePointAt(bytes.data()).size); }

std::string_view lastCharacter(std::string_view bytes) {
  std::size_t start = bytes.size() - 1;
  while (isContinuationByte(bytes[start]))
    --start;
  return bytes.substr(start);
}

std::string_view withoutLeading(std::string_view bytes, auto unwanted) {
  while (!bytes.empty() && unwanted(firstCharacter(bytes)))
    bytes.remove_prefix(firstCharacter(bytes).size());
  return bytes;
}

std::string_view withoutTrailing(std::string_view bytes, auto unwanted) {
  while (!bytes.empty() && unwanted(lastCharacter(bytes)))
    bytes.remove_suffix(lastCharacter(bytes).size());
  return bytes;
}

auto isAmong(const String& characters) {
  return [&](std::string_view character) { return bytesOf(characters).find(character) != std::string_view::npos; };
}

String padding(const String& fill, Int width) {
  if (width <= 0 || fill.empty())
    return {};
  return concat(repeat(width / fill.length(), fill), take(width % fill.length(), fill));
}

Int missingWidth(const String& text, Int width) { return std::max(width, text.length()) - text.length(); }

constexpr Int fewTexts = 8;

/// Copies straight into a buffer of the right size, as no halves of a surrogate pair can meet.
String joinAscii(const String& separator, ListView<String> texts) {
  std::size_t size = separator.byteSize() * (texts.size() - 1);
  for (const String& text : texts)
    size += text.byteSize();
  detail::TextBuffer* buffer = detail::newText(size, sizeof(String));
  char* end = buffer->text;
  const auto add = [&](const String& text) {
    // A short text is copied with its padding, which takes no call.
    if (text.raw().isLong())
      std::memcpy(end, text.data(), text.byteSize());
    else
      std::memcpy(end, text.data(), sizeof(String));
    end += text.byteSize();
  };
  add(texts[0]);
  for (const String& text : texts.rest(1)) {
    add(separator);
    add(text);
  }
  const String joined = String::adopt(detail::RawText::ofBuffer(buffer, size, size));
  return size > detail::RawText::shortCapacity ? joined : validText({buffer->text, size});
}

/// from_chars takes a minus sign only.
std::string_view withoutPlus(std::string_view number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

} // namespace

detail::RawText unitAt(Int index, detail::RawText text) {
  const String whole = String::share(text);
  return (index >= 0 && index < whole.length() ? whole.slice(index, index + 1) : String()).release();
}

String substring(Int end, const String& text, Int start) {
  const Int length = text.length();
  return text.slice(std::clamp<Int>(std::min(start, end), 0, length), std::clamp<Int>(std::max(start, end), 0, length));
}

String take(Int count, const String& text) { return substring(count, text, 0); }
String drop(Int count, const String& text) { return substring(text.length(), text, count); }

String join(const String& separator, ListView<String> texts) {
  if (texts.empty())
    return {};
  if (texts.size() > fewTexts && separator.isAscii() &&
      std::ranges::all_of(texts, [](const String& text) { return text.isAscii(); }))
    return joinAscii(separator, texts);
  String joined = texts[0];
  for (const String& text : texts.rest(1)) {
    joined.append(separator);
    joined.append(text);
  }
  return joined;
}

String repeat(Int count, const String& text) {
  if (count <= 1)
    return count == 1 ? text : String();
  String result = repeat(count / 2, text);
  result.append(String(result));
  if (count % 2 != 0)
    result.append(text);
  return result;
}

String reverse(const String& text) {
  if (text.isAscii())
    return validText(std::string(bytesOf(text).rbegin(), bytesOf(text).rend()));
  String reversed;
  for (std::string_view rest = bytesOf(text); !rest.empty(); rest.remove_suffix(lastCharacter(rest).size()))
    reversed.append(validText(lastCharacter(rest)));
  return reversed;
}

String padStart(const String& fill, const String& text, Int width) {
  return concat(padding(fill, missingWidth(text, width)), text);
}

String padEnd(const String& fill, const String& text, Int width) {
  return concat(text, padding(fill, missingWidth(text, width)));
}

String trim(const String& text) {
  const auto space = [](std::string_view character) { return isSpace(codePointAt(character.data()).value); };
  const std::string_view inner = withoutTrailing(withoutLeading(bytesOf(text), space), space);
  return partOf(text, inner);
}

String trimStartChars(const String& characters, const String& text) {
  return partOf(text, withoutLeading(bytesOf(text), isAmong(characters)));
}

String trimEndChars(const String& characters, const String& text) {
  return partOf(text, withoutTrailing(bytesOf(text), isAmong(characters)));
}

Option<Int> toInt(const String& text) {
  const std::string_view digits = withoutPlus(bytesOf(text));
  Int value = 0;
  const auto parsed = std::from_chars(digits.begin(), digits.end(), value);
  if (parsed.ec != std::errc() || parsed.ptr != digits.end())
    return None{};
  return Some<Int>{value};
}

Option<Float> toFloat(const String& text) {
  const std::string_view digits = withoutPlus(bytesOf(text));
  Float value = 0;
  const auto parsed = std::from_chars(digits.begin(), digits.end(), value);
  if (parsed.ec == std::errc::result_out_of_range) // Too small is 0; only too large is an error.
    value = std::strtod(std::string(digits).c_str(), nullptr);
  if (parsed.ec == std::errc::invalid_argument || parsed.ptr != digits.end() || !std::isfinite(value))
    return None{};
  return Some<Float>{value};
}

} // namespace sigil::string
