// The URL parser of the WHATWG URL Standard, for §url and §httpClient alike.
#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>

namespace sigil::url {

/// Every part is normalised and percent-encoded.
struct ParsedUrl {
  std::string scheme;
  std::string username;
  std::string password;
  std::optional<std::string> host;
  std::optional<std::uint16_t> port; ///< Never the scheme's default.
  std::string path;
  bool hasOpaquePath = false;
  std::string query;    ///< With its "?", if there is one.
  std::string fragment; ///< With its "#", if there is one.

  /// The scheme, host and port.
  [[nodiscard]] std::string formatOrigin() const;
  /// Without the credentials.
  [[nodiscard]] std::string format() const { return formatOrigin() + path + query + fragment; }
};

/// Resolves a relative `input` against `base`. The error says what is wrong, and quotes nothing of the URL.
std::expected<ParsedUrl, const char*> parseUrl(std::string_view input, const ParsedUrl* base = nullptr);

/// Whether `parseUrl` would find a scheme.
bool isAbsoluteUrl(std::string_view input);

/// Normalises a domain or an IP address. The host of a scheme without special rules is only percent-encoded.
std::optional<std::string> parseHost(std::string_view host, bool isSpecial);

} // namespace sigil::url
