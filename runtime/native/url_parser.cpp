// libcurl's parser is no help here: it rejects mailto: and spaces, and finds other hosts than browsers do.
#include "sigil/native/url_parser.h"

#include "sigil/native/encodings.h"

#include <algorithm>
#include <cctype>

namespace sigil::url {
namespace {

using std::string_view;
using Status = std::expected<void, const char*>;

constexpr std::size_t notFound = string_view::npos;

std::optional<std::uint16_t> getDefaultPort(string_view scheme) {
  if (scheme == "http" || scheme == "ws")
    return 80;
  if (scheme == "https" || scheme == "wss")
    return 443;
  return scheme == "ftp" ? std::optional<std::uint16_t>(21) : std::nullopt;
}

bool isSpecial(string_view scheme) { return scheme == "file" || getDefaultPort(scheme); }

/// Without surrounding spaces and controls, and without any tab or line break.
std::string stripWhitespace(string_view input) {
  const auto isControlOrSpace = [](unsigned char byte) { return byte <= ' '; };
  while (!input.empty() && isControlOrSpace(input.front()))
    input.remove_prefix(1);
  while (!input.empty() && isControlOrSpace(input.back()))
    input.remove_suffix(1);
  std::string text(input);
  std::erase_if(text, [](char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; });
  return text;
}

/// 0 if there is no scheme.
std::size_t measureScheme(string_view text) {
  const auto end = std::ranges::find_if(
      text, [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '+' && byte != '-' && byte != '.'; });
  const bool hasScheme = end != text.end() && *end == ':' && std::isalpha(static_cast<unsigned char>(text[0])) != 0;
  return hasScheme ? end - text.begin() : 0;
}

/// Whether the first segment is a Windows drive letter, which file URLs keep.
bool startsWithDrive(string_view path) {
  return path.size() >= 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 &&
         (path[1] == ':' || path[1] == '|') && (path.size() == 2 || path[2] == '/');
}

void removeLastSegment(ParsedUrl& url) {
  const bool isDriveRoot = url.scheme == "file" && url.path.size() == 3 && startsWithDrive(url.path.substr(1));
  if (!url.path.empty() && !isDriveRoot)
    url.path.erase(url.path.rfind('/'));
}

void appendSegments(string_view segments, ParsedUrl& url) {
  forEachPiece(segments, '/', [&](string_view segment, bool isLast) {
    const std::string dots = segment.size() <= string_view("%2e%2e").size() ? percentDecoded(segment) : "";
    if (dots == "..")
      removeLastSegment(url);
    if (url.scheme == "file" && url.path.empty() && startsWithDrive(segment))
      url.path = {'/', segment[0], ':'};
    else if (dots != "." && dots != "..")
      url.path.append("/").append(percentEncoded(segment, " \"<>^`{}"));
    else if (isLast)
      url.path += '/';
  });
}

Status parsePort(string_view digits, ParsedUrl& url) {
  std::uint16_t number = 0;
  const auto parsed = std::from_chars(digits.begin(), digits.end(), number);
  if (parsed.ec != std::errc() || parsed.ptr != digits.end())
    return std::unexpected("its port is not a number from 0 to 65535");
  if (number != getDefaultPort(url.scheme))
    url.port = number;
  return {};
}

Status parseAuthority(string_view authority, ParsedUrl& url) {
  const bool isFile = url.scheme == "file";
  string_view host = authority;
  if (const std::size_t at = authority.rfind('@'); at != notFound && !isFile) {
    constexpr string_view escaped = " \"/:;<=>@[\\]^`{|}";
    string_view username = authority.substr(0, at);
    const string_view password = cutOff(username, username.find(':'));
    url.username = percentEncoded(username, escaped);
    url.password = percentEncoded(password.substr(password.empty() ? 0 : 1), escaped);
    host.remove_prefix(at + 1);
  }
  const string_view port = isFile ? "" : cutOff(host, host.find(':', host.starts_with('[') ? host.find(']') : 0));
  if (host.empty() && (getDefaultPort(url.scheme) || !authority.empty()))
    return std::unexpected("it has no host");
  url.host = host.empty() ? "" : parseHost(host, isSpecial(url.scheme));
  if (!url.host)
    return std::unexpected("its host is not a valid name or address");
  if (isFile && url.host == "localhost")
    url.host = "";
  return port.size() > 1 ? parsePort(port.substr(1), url) : Status();
}

Status parseAuthorityAndPath(string_view text, ParsedUrl& url) {
  text.remove_prefix(getDefaultPort(url.scheme) ? std::min(text.find_first_not_of('/'), text.size()) : 2);
  if (url.scheme == "file" && startsWithDrive(text)) {
    url.host = "";
    appendSegments(text, url);
    return {};
  }
  const string_view path = cutOff(text, text.find('/'));
  if (!path.empty() || isSpecial(url.scheme))
    appendSegments(path.substr(path.empty() ? 0 : 1), url);
  return parseAuthority(text, url);
}

void resolvePath(string_view path, const ParsedUrl& base, ParsedUrl& url) {
  url.username = base.username;
  url.password = base.password;
  url.host = base.host;
  url.port = base.port;
  const bool isFile = url.scheme == "file";
  if (path.empty()) {
    url.path = base.path;
    url.query = url.query.empty() ? base.query : url.query;
    return;
  }
  if (path.starts_with('/')) {
    path.remove_prefix(1);
    if (isFile && !startsWithDrive(path) && startsWithDrive(base.path.substr(1)))
      url.path = base.path.substr(0, 3);
  } else if (!(isFile && startsWithDrive(path))) {
    url.path = base.path;
    removeLastSegment(url);
  }
  appendSegments(path, url);
}

/// Parses what lies between the scheme and the query. `base` is null unless the URL is relative to it.
Status parseHierarchy(string_view text, const ParsedUrl* base, ParsedUrl& url) {
  if (text.starts_with("//") || (base == nullptr && getDefaultPort(url.scheme)))
    return parseAuthorityAndPath(text, url);
  if (base != nullptr) {
    resolvePath(text, *base, url);
  } else if (url.scheme == "file" || text.starts_with('/')) {
    url.host = url.scheme == "file" ? std::optional("") : std::nullopt;
    appendSegments(text.substr(text.starts_with('/') ? 1 : 0), url);
  } else {
    url.hasOpaquePath = true;
    url.path = percentEncoded(text, "");
    if (url.path.ends_with(' '))
      url.path.replace(url.path.size() - 1, 1, "%20");
  }
  return {};
}

} // namespace

std::string ParsedUrl::formatOrigin() const {
  return scheme + (host ? "://" + *host : ":") + (port ? ':' + std::to_string(*port) : "");
}

bool isAbsoluteUrl(string_view input) { return measureScheme(stripWhitespace(input)) != 0; }

std::expected<ParsedUrl, const char*> parseUrl(string_view input, const ParsedUrl* base) {
  std::string text = stripWhitespace(input);
  string_view front = text;
  const string_view fragment = cutOff(front, front.find('#'));
  const string_view query = cutOff(front, front.find('?'));
  const std::size_t schemeSize = measureScheme(front);
  if (schemeSize == 0 && (base == nullptr || (base->hasOpaquePath && !text.starts_with('#'))))
    return std::unexpected("it has no scheme");

  ParsedUrl url;
  url.scheme = schemeSize != 0 ? toLowerAscii(front.substr(0, schemeSize)) : base->scheme;
  url.query = percentEncoded(query, isSpecial(url.scheme) ? " \"<>'" : " \"<>");
  url.fragment = percentEncoded(fragment, " \"<>`");
  if (isSpecial(url.scheme))
    std::replace(text.data(), text.data() + front.size(), '\\', '/');
  const bool isRelative = schemeSize == 0 || (base != nullptr && base->scheme == url.scheme && isSpecial(url.scheme));
  url.hasOpaquePath = isRelative && base->hasOpaquePath;
  const Status status =
      parseHierarchy(front.substr(schemeSize != 0 ? schemeSize + 1 : 0), isRelative ? base : nullptr, url);
  if (!status)
    return std::unexpected(status.error());
  return url;
}

} // namespace sigil::url
