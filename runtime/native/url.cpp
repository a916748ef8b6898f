#include "sigil/native/url.h"

#include "sigil/native/encodings.h"
#include "sigil/native/url_parser.h"

namespace sigil::url {

Result<Parts, String> parse(const String& input) {
  std::string_view path = bytesOf(input);
  if (!isAbsoluteUrl(path)) {
    const std::string_view fragment = cutOff(path, path.find('#'));
    const std::string_view query = cutOff(path, path.find('?'));
    return Ok<Parts>{{validText(fragment), {}, validText(path), None{}, {}, validText(query)}};
  }
  const auto url = parseUrl(encodeUtf8(input));
  if (!url)
    return Err<String>{concat("Invalid URL: "_s, validText(url.error()))};
  const auto dropIfBare = [](std::string_view part) { return part.size() > 1 ? validText(part) : String(); };
  return Ok<Parts>{{dropIfBare(url->fragment), validText(url->host.value_or("")), validText(url->path),
                    url->port ? Option<Int>(Some<Int>{*url->port}) : None{}, validText(url->scheme),
                    dropIfBare(url->query)}};
}

} // namespace sigil::url
