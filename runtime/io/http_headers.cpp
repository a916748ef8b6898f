#include "sigil/io/http_headers.h"

#include "sigil/native/encodings.h"

#include <algorithm>

namespace sigil::io {

std::string_view trimWhitespace(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

bool isToken(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return c > ' ' && c < 0x7F && std::string_view("\"(),/:;<=>?@[\\]{}").find(c) == std::string_view::npos;
  });
}

bool Header::is(std::string_view lowerCaseName) const {
  return std::equal(name.begin(), name.end(), lowerCaseName.begin(), lowerCaseName.end(),
                    [](char mine, char expected) { return toLowerAscii(mine) == expected; });
}

bool Header::valid() const {
  return isToken(name) &&
         std::none_of(value.begin(), value.end(), [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; });
}

std::vector<Header> headersOf(const Map<String, String>& headers) {
  std::vector<Header> list;
  for (auto& [name, value] : pairsOf(headers)) {
    if (name != queryPseudoHeader) {
      list.push_back({std::move(name), std::move(value)});
    }
  }
  return list;
}

const Header* findHeader(const std::vector<Header>& headers, std::string_view lowerCaseName) {
  const auto found = std::ranges::find_if(headers, [&](const Header& header) { return header.is(lowerCaseName); });
  return found != headers.end() ? &*found : nullptr;
}

std::vector<std::string> listHeaderTokens(const std::vector<Header>& headers, std::string_view lowerCaseName) {
  std::vector<std::string> tokens;
  for (const Header& header : headers) {
    if (header.is(lowerCaseName)) {
      forEachPiece(header.value, ',', [&](std::string_view token, bool /*isLast*/) {
        if (!trimWhitespace(token).empty()) {
          tokens.push_back(toLowerAscii(trimWhitespace(token)));
        }
      });
    }
  }
  return tokens;
}

Map<String, String> mapOf(std::vector<Header> headers) {
  std::vector<const Header*> sorted;
  sorted.reserve(headers.size());
  for (Header& header : headers) {
    for (char& c : header.name) {
      c = toLowerAscii(c);
    }
    sorted.push_back(&header);
  }
  std::sort(sorted.begin(), sorted.end(), [](const Header* left, const Header* right) {
    const int order = left->name.compare(right->name);
    return order != 0 ? order < 0 : left < right;
  });
  Map<String, String> map;
  for (auto next = sorted.begin(); next != sorted.end();) {
    const std::string& name = (*next)->name;
    String value = decodeUtf8(trimWhitespace((*next)->value));
    while (++next != sorted.end() && (*next)->name == name) {
      value.append(validText(", "));
      value.append(decodeUtf8(trimWhitespace((*next)->value)));
    }
    map.set(decodeUtf8(name), std::move(value));
  }
  return map;
}

} // namespace sigil::io
