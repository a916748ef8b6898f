// The hosts of URLs: domains and IP addresses.
#include "sigil/native/encodings.h"
#include "sigil/native/url_parser.h"

#include <algorithm>
#include <arpa/inet.h>
#include <array>
#include <idn2.h>

namespace sigil::url {
namespace {

using std::string_view;
using namespace std::string_view_literals;

std::optional<std::string> parseIpv6(string_view host) {
  std::array<std::uint16_t, 8> groups{};
  if (!host.ends_with(']') ||
      inet_pton(AF_INET6, percentEncoded(host.substr(1, host.size() - 2), "").c_str(), groups.data()) != 1)
    return std::nullopt;
  // inet_ntop would write some addresses with an IPv4 suffix.
  std::string text = ":";
  for (const std::uint16_t group : groups) {
    char digits[4];
    text.append(digits, std::to_chars(digits, std::end(digits), ntohs(group), 16).ptr).append(":");
  }
  for (string_view zeros = ":0:0:0:0:0:0:0:0:"; zeros.size() >= ":0:0:"sv.size(); zeros.remove_suffix(2)) {
    if (const std::size_t index = text.find(zeros); index != string_view::npos) {
      text.replace(index, zeros.size(), "::");
      break;
    }
  }
  text.erase(0, text.starts_with("::") ? 0 : 1);
  text.resize(text.size() - (text.ends_with("::") ? 0 : 1));
  return '[' + text + ']';
}

bool isAscii(string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::optional<std::string> toAsciiDomain(const std::string& domain) {
  if (isAscii(domain))
    return toLowerAscii(domain);
  // IDNA 2008 rejects the symbols that browsers allow; libidn2 allows them in its transitional mode only.
  for (const int mode : {IDN2_NONTRANSITIONAL, IDN2_TRANSITIONAL}) {
    if (char* ascii = nullptr; !domain.contains('\0') && idn2_to_ascii_8z(domain.c_str(), &ascii, mode) == IDN2_OK) {
      const std::string result = ascii;
      idn2_free(ascii);
      return result;
    }
  }
  return std::nullopt;
}

/// A domain that ends in a number is an IPv4 address, in any of its old spellings.
std::optional<std::string> parseDomainOrIpv4(const std::string& domain) {
  const string_view bare = string_view(domain).substr(0, domain.size() - (domain.ends_with('.') ? 1 : 0));
  const string_view last = bare.substr(bare.rfind('.') + 1);
  const bool numeric = last.starts_with("0x")
                           ? last.find_first_not_of("0123456789abcdef", 2) == string_view::npos
                           : !last.empty() && last.find_first_not_of("0123456789") == string_view::npos;
  in_addr address{};
  if (!numeric || inet_pton(AF_INET, domain.c_str(), &address) == 1)
    return domain;
  std::string numbers;
  forEachPiece(bare, '.', [&](string_view number, bool isLast) {
    numbers.append(number == "0x" ? "0" : number).append(isLast ? "" : ".");
  });
  char text[INET_ADDRSTRLEN];
  if (inet_aton(numbers.c_str(), &address) == 0)
    return std::nullopt;
  return inet_ntop(AF_INET, &address, text, sizeof text);
}

} // namespace

std::optional<std::string> parseHost(string_view host, bool isSpecial) {
  constexpr string_view forbidden = " #/:<>?@[\\]^|\0"sv;
  if (host.starts_with('['))
    return parseIpv6(host);
  if (!isSpecial)
    return host.find_first_of(forbidden) == string_view::npos ? std::optional(percentEncoded(host, "")) : std::nullopt;
  const std::optional<std::string> domain = toAsciiDomain(percentDecoded(host));
  if (!domain || domain->empty() || percentEncoded(*domain, forbidden).contains('%'))
    return std::nullopt;
  return parseDomainOrIpv4(*domain);
}

} // namespace sigil::url
