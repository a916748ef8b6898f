// Timestamps: RFC 3339, and the forms of ISO 8601 that common tools write.
#include "sigil/core/text.h"
#include "sigil/native/time.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <ctime>
#include <optional>

namespace sigil::time {
namespace {

namespace chrono = std::chrono;

class Scanner {
public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool accept(std::string_view text) {
    const bool isNext = rest_.starts_with(text);
    rest_.remove_prefix(isNext ? text.size() : 0);
    return isNext;
  }

  /// Consumes `separator` and a number of exactly `digitCount` digits, or nothing.
  std::optional<int> takeNumber(std::string_view separator, std::size_t digitCount, int maxValue) {
    const std::string_view digits = rest_.substr(std::min(separator.size(), rest_.size()), digitCount);
    unsigned value = 0;
    if (!rest_.starts_with(separator) || digits.size() != digitCount ||
        std::from_chars(digits.begin(), digits.end(), value).ptr != digits.end() ||
        value > static_cast<unsigned>(maxValue))
      return std::nullopt;
    rest_.remove_prefix(separator.size() + digitCount);
    return value;
  }

  /// -1, 1, or 0 without a sign.
  int takeSign() { return accept("+") ? 1 : accept("-") ? -1 : 0; }
  std::string_view rest() const { return rest_; }

private:
  std::string_view rest_;
};

/// 2025-02-28 or 20250228, or with the six-digit year that `formatIso` writes outside 0 to 9999.
std::optional<chrono::seconds> parseDate(Scanner& text) {
  const int sign = text.takeSign();
  const std::optional<int> year = text.takeNumber("", sign != 0 ? 6 : 4, 275'760);
  const std::string_view separator = text.rest().starts_with('-') ? "-" : "";
  const std::optional<int> month = text.takeNumber(separator, 2, 12);
  const std::optional<int> day = text.takeNumber(separator, 2, 31);
  if (!year || !month || !day)
    return std::nullopt;
  // Not chrono::year, which ends at 32767.
  std::tm parts{};
  parts.tm_year = (sign < 0 ? -*year : *year) - 1900;
  parts.tm_mon = *month - 1;
  parts.tm_mday = *day;
  const chrono::seconds midnight(timegm(&parts));
  return parts.tm_mon == *month - 1 && parts.tm_mday == *day ? std::optional(midnight) : std::nullopt;
}

struct ClockTime {
  chrono::milliseconds duration;
  int fieldCount;
};

/// Hours, then optionally minutes and seconds, with or without colons. A leap second counts as the next second.
std::optional<ClockTime> parseClockTime(Scanner& text, int maxHours) {
  const std::optional<int> hours = text.takeNumber("", 2, maxHours);
  const std::string_view separator = text.rest().starts_with(':') ? ":" : "";
  const std::optional<int> minutes = hours ? text.takeNumber(separator, 2, 59) : std::nullopt;
  const std::optional<int> seconds = minutes ? text.takeNumber(separator, 2, 60) : std::nullopt;
  if (!hours)
    return std::nullopt;
  return ClockTime{chrono::hours(*hours) + chrono::minutes(minutes.value_or(0)) + chrono::seconds(seconds.value_or(0)),
                   seconds   ? 3
                   : minutes ? 2
                             : 1};
}

/// Digits after the third are dropped.
std::optional<chrono::milliseconds> parseFraction(Scanner& text) {
  std::optional<chrono::milliseconds> fraction;
  for (int scale = 100; const std::optional<int> digit = text.takeNumber("", 1, 9); scale /= 10)
    fraction = fraction.value_or(chrono::milliseconds(0)) + chrono::milliseconds(*digit * scale);
  return fraction;
}

std::optional<chrono::milliseconds> parseTimeOfDay(Scanner& text) {
  const bool isEndOfDay = text.rest().starts_with("24");
  std::optional<ClockTime> time = parseClockTime(text, 24);
  if (time && time->fieldCount == 3 && (text.accept(".") || text.accept(","))) {
    const std::optional<chrono::milliseconds> fraction = parseFraction(text);
    if (!fraction)
      return std::nullopt;
    time->duration += *fraction;
  }
  return time && (!isEndOfDay || time->duration == chrono::days(1)) ? std::optional(time->duration) : std::nullopt;
}

std::optional<chrono::milliseconds> parseOffset(Scanner& text) {
  text.accept(" ");
  if (text.accept("Z") || text.accept("z") || text.accept("UTC"))
    return chrono::milliseconds(0);
  const int sign = text.takeSign();
  const std::optional<ClockTime> offset = sign != 0 ? parseClockTime(text, 23) : std::nullopt;
  return offset ? std::optional(sign * offset->duration) : std::nullopt;
}

/// A zone's name in brackets, as Java writes it after the offset, which already says all.
bool isZoneName(std::string_view text) { return text.starts_with('[') && text.find(']') == text.size() - 1; }

} // namespace

Result<Int, String> parseIso(const String& input) {
  const Err<String> invalid{"invalid ISO-8601 timestamp"_s};
  Scanner text(bytesOf(input));
  const std::optional<chrono::milliseconds> date = parseDate(text);
  if (date && text.rest().empty())
    return Ok<Int>{date->count()};
  if (!date || !(text.accept("T") || text.accept("t") || text.accept(" ")))
    return invalid;
  const std::optional<chrono::milliseconds> time = parseTimeOfDay(text);
  if (time && text.rest().empty())
    return Err<String>{concat(invalid._0, ": the time has no offset from UTC, such as Z or +01:00"_s)};
  const std::optional<chrono::milliseconds> offset = parseOffset(text);
  if (!time || !offset || !(text.rest().empty() || isZoneName(text.rest())))
    return invalid;
  return Ok<Int>{(*date + *time - *offset).count()};
}

} // namespace sigil::time
