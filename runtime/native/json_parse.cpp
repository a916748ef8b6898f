// Builds values from the events of RapidJSON's parser, which does not recurse.
#include "sigil/core/text_buffer.h"
#include "sigil/native/encodings.h"
#include "sigil/native/json.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <vector>

namespace sigil::json {
namespace {

/// As deep as a program is sure to be able to recurse.
constexpr std::size_t maxDepth = 1'000'000;

Float parseFloat(std::string_view digits) {
  Float value = 0;
  if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc())
    value = std::strtod(std::string(digits).c_str(), nullptr);
  return value;
}

/// RapidJSON names the events.
class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
public:
  bool Null() { return add(JsonNull{}); }
  bool Bool(bool value) { return add(value ? true_ : false_); }
  bool String(const char* bytes, rapidjson::SizeType size, bool /*copy*/) {
    return add(JsonString{validText({bytes, size})});
  }

  // RapidJSON's own conversion is not always the nearest double.
  bool RawNumber(const char* digits, rapidjson::SizeType size, bool /*copy*/) {
    const Float value = parseFloat({digits, size});
    if (std::abs(value) < 0x1p53) [[likely]]
      return add(JsonNumber{value});
    long double exact = 0;
    std::from_chars(digits, digits + size, exact);
    isNumberTooLarge = std::isinf(value);
    const bool isWhole = std::abs(value) <= 0x1p64 && std::abs(exact) <= UINT64_MAX && std::trunc(exact) == exact;
    return !isNumberTooLarge && add(isWhole ? JsonNumber::fromWhole(exact) : JsonNumber{value});
  }

  bool Key(const char* bytes, rapidjson::SizeType size, bool /*copy*/) {
    keys_.push_back(validText({bytes, size}));
    return true;
  }

  bool StartArray() { return ++depth_ <= maxDepth; }
  bool StartObject() { return ++depth_ <= maxDepth; }

  bool EndArray(rapidjson::SizeType count) {
    JsonValue* items = values_.data() + values_.size() - count;
    return close(count, JsonArray{count != 0 ? List<JsonValue>::ofMoved(items, count) : List<JsonValue>()});
  }

  bool EndObject(rapidjson::SizeType count) {
    auto fields = Map<sigil::String, JsonValue>::withRoom(count);
    for (std::size_t left = count; left > 0; --left)
      fields.set(std::move(keys_[keys_.size() - left]), std::move(values_[values_.size() - left]));
    keys_.resize(keys_.size() - count);
    return close(count, JsonObject{std::move(fields)});
  }

  JsonValue result() { return std::move(values_.back()); }

  bool isNumberTooLarge = false;

private:
  bool add(JsonValue value) {
    values_.push_back(std::move(value));
    return true;
  }

  bool close(std::size_t count, JsonValue container) {
    --depth_;
    values_.resize(values_.size() - count);
    return add(std::move(container));
  }

  std::vector<JsonValue> values_;
  std::vector<sigil::String> keys_;
  std::size_t depth_ = 0;
  JsonValue true_ = JsonBool{true};
  JsonValue false_ = JsonBool{false};
};

/// The unit that a \u escape at the front of `text` stands for, or 0.
Char escapedUnit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u") ||
      std::from_chars(&text[2], &text[2] + 4, unit, 16).ptr != &text[2] + 4)
    return 0;
  return unit;
}

/// JSON allows the escape of a lone high surrogate. RapidJSON does not, but it lets the unescaped one through.
std::string withLoneHalvesUnescaped(std::string_view text) {
  std::string result;
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\')) {
    const Char unit = escapedUnit(text.substr(at));
    const bool lone = detail::isHighSurrogate(unit) && !detail::isLowSurrogate(escapedUnit(text.substr(at + 6)));
    result += text.substr(0, lone ? at : at + 2);
    if (lone)
      result += bytesOf(toText(unit));
    text.remove_prefix(std::min(at + (lone ? 6 : 2), text.size()));
  }
  return result += text;
}

bool isRejectedAsTooLarge(const std::string& number) {
  rapidjson::StringStream stream(number.c_str());
  rapidjson::BaseReaderHandler<> ignored;
  return rapidjson::Reader().Parse(stream, ignored).Code() == rapidjson::kParseErrorNumberTooBig;
}

/// RapidJSON judges a number's size by its digits or its exponent alone, so it rejects 0e400. This rewrites such
/// numbers in their shortest form, and keeps their width where it can, so that error columns stay.
std::string withLongNumbersShortened(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::size_t size = 1;
    if (text.front() == '"')
      while (size < text.size() && text[size++] != '"')
        size += text[size - 1] == '\\' ? 1 : 0;
    else if (text.front() >= '0' && text.front() <= '9')
      size = text.find_first_not_of("0123456789.eE+-");
    std::string token(text.substr(0, size));
    text.remove_prefix(token.size());
    if (const std::size_t width = token.size();
        token.front() != '"' && width >= std::string_view("0e309").size() && isRejectedAsTooLarge(token)) {
      char* end = nullptr;
      if (const Float value = std::strtod(token.c_str(), &end); std::isfinite(value) && *end == '\0')
        token = bytesOf(toText(value));
      token.resize(std::max(width, token.size()), ' ');
    }
    result += token;
  }
  return result;
}

String describe(const rapidjson::ParseResult& error, std::string_view text) {
  const std::string_view before = text.substr(0, error.Offset());
  const auto line = static_cast<Int>(std::ranges::count(before, '\n') + 1);
  const auto column = static_cast<Int>(countUnits(before.substr(before.rfind('\n') + 1)) + 1);
  const char* reason = error.Code() == rapidjson::kParseErrorTermination ? "It is nested more than 1,000,000 deep."
                                                                         : rapidjson::GetParseError_En(error.Code());
  return concat("Invalid JSON at line "_s, toText(line), ", column "_s, toText(column), ": "_s, validText(reason));
}

Result<JsonValue, String> parseBytes(std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  Builder builder;
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::ParseResult outcome = rapidjson::Reader().Parse<flags>(stream, builder);
  if (outcome.Code() == rapidjson::kParseErrorStringUnicodeSurrogateInvalid)
    if (const std::string unescaped = withLoneHalvesUnescaped(text); unescaped.size() < text.size())
      return parseBytes(unescaped);
  if (outcome.Code() == rapidjson::kParseErrorNumberTooBig)
    if (const std::string shortened = withLongNumbersShortened(text); shortened != text)
      return parseBytes(shortened);
  if (builder.isNumberTooLarge)
    outcome.Set(rapidjson::kParseErrorNumberTooBig, outcome.Offset());
  if (!outcome.IsError() && stream.Tell() != text.size()) // It takes a NUL for the end.
    outcome.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
  if (outcome.IsError())
    return Err<String>{describe(outcome, text)};
  return Ok<JsonValue>{builder.result()};
}

} // namespace

Result<JsonValue, String> parse(const String& input) { return parseBytes(withoutByteOrderMark(bytesOf(input))); }

} // namespace sigil::json
