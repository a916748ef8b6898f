// §json
#pragma once

#include "sigil/core/core.h"

namespace sigil::json {

struct JsonArray;
struct JsonBool;
struct JsonNull {};
struct JsonNumber;
struct JsonObject;
struct JsonString;
using JsonValue = BoxedSum<JsonArray, JsonBool, JsonNull, JsonNumber, JsonObject, JsonString>;

} // namespace sigil::json

template <>
inline constexpr bool sigil::mayHoldItself<sigil::json::JsonValue> = true;

namespace sigil::json {

static_assert(__LDBL_MANT_DIG__ >= 64);

struct JsonArray {
  List<JsonValue> _0;
};
struct JsonBool {
  Bool _0;
};
struct JsonNumber {
  /// Exact for a whole number of up to 64 bits, where `_0` is only the nearest Float.
  static JsonNumber fromWhole(long double value) {
    const auto nearest = static_cast<Float>(value);
    return {nearest, static_cast<std::int32_t>(value - nearest), true};
  }
  long double getExactValue() const { return static_cast<long double>(_0) + roundingError; }

  Float _0;
  std::int32_t roundingError = 0;
  bool isWhole = false; ///< Made by `fromWhole`, so all of its digits are written.
};
struct JsonObject {
  Map<String, JsonValue> _0;
};
struct JsonString {
  String _0;
};

template <class V>
concept Payload = detail::VariantOf<V, JsonArray, JsonBool, JsonNumber, JsonObject, JsonString>;

template <Payload V>
bool operator==(const V& left, const V& right) {
  return left._0 == right._0;
}

template <Payload V>
Hash hashOf(const V& variant) {
  using sigil::hashOf;
  return hashOf(variant._0);
}

inline bool operator==(const JsonNumber& left, const JsonNumber& right) {
  return left._0 == right._0 && left.roundingError == right.roundingError;
}

void show(String& out, const JsonArray& variant);
void show(String& out, const JsonBool& variant);
void show(String& out, const JsonNumber& variant);
void show(String& out, const JsonObject& variant);
void show(String& out, const JsonString& variant);
void show(String& out, JsonNull variant);

Result<JsonValue, String> parse(const String& input);
String stringify(const JsonValue& value);
String pretty(const JsonValue& value);

inline JsonValue fromInt(Int value) { return JsonNumber::fromWhole(value); }
Option<Int> asInt(const JsonValue& value);

} // namespace sigil::json
