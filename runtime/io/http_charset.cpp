#include "sigil/io/http_charset.h"

#include "sigil/io/bytes.h"
#include "sigil/native/encodings.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace sigil::io {
namespace {

/// Some servers append their default charset to every media type.
bool isBinaryMediaType(std::string_view type) {
  constexpr std::array prefixes{
      "audio/",           "font/",           "image/",          "multipart/",       "video/",
      "application/gzip", "application/pdf", "application/zip", "application/wasm", "application/octet-stream"};
  return !type.ends_with("+xml") &&
         std::ranges::any_of(prefixes, [&](const char* prefix) { return type.starts_with(prefix); });
}

/// In lower case; empty if there is none.
std::string findCharset(const std::vector<Header>& headers) {
  const Header* header = findHeader(headers, "content-type");
  if (header == nullptr || !header->value.contains(';')) {
    return "";
  }
  const std::string value = toLowerAscii(header->value);
  std::string_view type = value;
  std::string_view charset;
  forEachPiece(cutOff(type, type.find(';')), ';', [&](std::string_view parameter, bool /*isLast*/) {
    if (parameter = trimWhitespace(parameter); charset.empty() && parameter.starts_with("charset=")) {
      charset = parameter.substr(parameter.find('=') + 1);
    }
  });
  if (charset.starts_with('"')) {
    charset = charset.substr(1, charset.find('"', 1) - 1);
  }
  // Only a token, since iconv reads options after a slash.
  return isToken(charset) && !isBinaryMediaType(trimWhitespace(type)) ? std::string(charset) : "";
}

std::optional<String> convertToUtf8(std::string_view body, iconv_t converter) {
  String text;
  std::array<char, 16384> buffer;
  char* input = const_cast<char*>(body.data());
  size_t inputLeft = body.size();
  for (bool isFlushed = false; !isFlushed;) {
    char* output = buffer.data();
    size_t outputLeft = buffer.size();
    isFlushed = inputLeft == 0; // Some converters hold a character back, in case a combining one follows.
    const bool isInvalid =
        ::iconv(converter, isFlushed ? nullptr : &input, &inputLeft, &output, &outputLeft) == SIZE_MAX &&
        errno != E2BIG;
    text.append(decodeUtf8({buffer.data(), output}));
    if (isInvalid && inputLeft > 0) {
      text.append(decodeUtf8({input++, 1}));
      --inputLeft;
    }
    if (text.byteSize() > maxTextBytes) {
      return std::nullopt;
    }
  }
  return partOf(text, withoutByteOrderMark(bytesOf(text)));
}

} // namespace

std::optional<String> decodeBody(std::string_view body, const std::vector<Header>& headers) {
  if (const std::string charset = findCharset(headers); !charset.empty() && charset != "utf-8") {
    if (iconv_t converter = ::iconv_open("UTF-8", charset.c_str()); reinterpret_cast<intptr_t>(converter) != -1) {
      std::optional<String> text = convertToUtf8(body, converter);
      ::iconv_close(converter);
      return text;
    }
  }
  return fitsInString(body) ? std::optional(decodeUtf8(withoutByteOrderMark(body))) : std::nullopt;
}

} // namespace sigil::io
