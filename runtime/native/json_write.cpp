// JSON text, byte for byte as JSON.stringify writes it.
#include "sigil/core/text_buffer.h"
#include "sigil/native/json.h"

#include <charconv>
#include <cmath>
#include <cstdio>

namespace sigil::json {
namespace {

String formatNumber(const JsonNumber& number) {
  if (!number.isWhole)
    return toText(number._0);
  const long double value = number.getExactValue();
  char digits[24] = "-";
  const char* end = std::to_chars(digits + 1, std::end(digits), static_cast<std::uint64_t>(std::abs(value))).ptr;
  return validText({value < 0 ? digits : digits + 1, end});
}

class Writer {
public:
  explicit Writer(bool indented) : indented_(indented) {}

  String text(const JsonValue& value) {
    write(value);
    return validText(out_);
  }

private:
  void write(const JsonValue& value) {
    if (value.is<JsonString>())
      writeString(value.as<JsonString>()._0);
    else if (value.is<JsonNumber>() && std::isfinite(value.as<JsonNumber>()._0))
      out_ += bytesOf(formatNumber(value.as<JsonNumber>()));
    else if (value.is<JsonBool>())
      out_ += value.as<JsonBool>()._0 ? "true" : "false";
    else if (value.is<JsonArray>())
      writeArray(value.as<JsonArray>()._0);
    else if (value.is<JsonObject>())
      writeObject(value.as<JsonObject>()._0);
    else
      out_ += "null";
  }

  void writeArray(ListView<JsonValue> items) {
    open('[');
    for (const JsonValue& item : items) {
      breakLine();
      write(item);
      out_ += ',';
    }
    close(']');
  }

  void writeObject(const Map<String, JsonValue>& fields) {
    open('{');
    fields.forEach([&](const String& key, const JsonValue& value) {
      breakLine();
      writeString(key);
      out_ += indented_ ? ": " : ":";
      write(value);
      out_ += ',';
    });
    close('}');
  }

  void open(char bracket) {
    out_ += bracket;
    ++depth_;
  }

  void close(char bracket) {
    --depth_;
    if (out_.back() == ',') {
      out_.pop_back();
      breakLine();
    }
    out_ += bracket;
  }

  void breakLine() {
    if (indented_)
      out_.append(1, '\n').append(2 * depth_, ' ');
  }

  void writeString(const String& text) {
    const std::string_view bytes = bytesOf(text);
    out_ += '"';
    std::size_t written = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      const char byte = bytes[at];
      if (static_cast<unsigned char>(byte) >= ' ' && byte != '"' && byte != '\\' && byte != detail::surrogateLead)
        continue;
      const CodePoint character = codePointAt(&bytes[at]);
      if (character.size > 1 && character.value < 0xD800)
        continue;
      out_ += bytes.substr(written, at - written);
      writeEscape(character.value);
      written = at + character.size;
    }
    out_ += bytes.substr(written);
    out_ += '"';
  }

  void writeEscape(Char unit) {
    char escape[8];
    if (const std::size_t known = std::u32string_view(U"\"\\\b\f\n\r\t").find(unit); known != std::string_view::npos)
      out_ += {'\\', "\"\\bfnrt"[known]};
    else
      out_.append(escape, std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned>(unit & 0xFFFF)));
  }

  std::string out_;
  std::size_t depth_ = 0;
  bool indented_;
};

} // namespace

String stringify(const JsonValue& value) { return Writer(false).text(value); }
String pretty(const JsonValue& value) { return Writer(true).text(value); }

void show(String& out, const JsonArray& variant) { showVariant(out, "JsonArray", variant._0); }
void show(String& out, const JsonBool& variant) { showVariant(out, "JsonBool", variant._0); }
void show(String& out, const JsonNumber& variant) { out.append(concat("JsonNumber("_s, formatNumber(variant), ")"_s)); }
void show(String& out, const JsonObject& variant) { showVariant(out, "JsonObject", variant._0); }
void show(String& out, const JsonString& variant) { showVariant(out, "JsonString", variant._0); }
void show(String& out, JsonNull /*variant*/) { showVariant(out, "JsonNull"); }

Option<Int> asInt(const JsonValue& value) {
  if (!value.is<JsonNumber>())
    return None{};
  const long double number = value.as<JsonNumber>().getExactValue();
  if (!(number >= INT64_MIN && number <= INT64_MAX) || static_cast<Int>(number) != number)
    return None{};
  return Some<Int>{static_cast<Int>(number)};
}

} // namespace sigil::json
