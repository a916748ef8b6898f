#pragma once

#include "sigil/io/convert.h"

#include <vector>

namespace sigil::io {

struct Header {
  std::string name;
  std::string value;

  [[nodiscard]] bool is(std::string_view lowerCaseName) const;
  /// Whether it can be sent as one header: above all, it holds no line break.
  [[nodiscard]] bool valid() const;
  /// Whether it says where the body ends. The sender works that out itself.
  [[nodiscard]] bool frames() const { return is("content-length") || is("transfer-encoding"); }
};

/// Whether `text` may be a method or a header's name.
bool isToken(std::string_view text);

std::string_view trimWhitespace(std::string_view text);

/// The first of that name, or null.
const Header* findHeader(const std::vector<Header>& headers, std::string_view lowerCaseName);
/// The comma-separated items of all headers of that name, in lower case.
std::vector<std::string> listHeaderTokens(const std::vector<Header>& headers, std::string_view lowerCaseName);

/// Carries a received request's query string among its headers. No client can send it, since it is not a token.
inline constexpr std::string_view queryPseudoHeader = ":query";

/// Leaves out the pseudo-header, so that a handler can pass a request's headers on.
std::vector<Header> headersOf(const Map<String, String>& headers);

/// Names come out sorted and in lower case, and the trimmed values of a repeated name joined by ", ".
Map<String, String> mapOf(std::vector<Header> headers);

} // namespace sigil::io
