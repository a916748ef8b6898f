#include "sigil/native/crypto.h"

#include "sigil/core/text.h"
#include "sigil/native/encodings.h"

#include <cstring>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

namespace sigil::crypto {
namespace {

constexpr std::size_t digestSize = 32;

unsigned char* unsignedBytes(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

const EVP_MD* sha256Algorithm() {
  static const EVP_MD* algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  return algorithm;
}

} // namespace

String sha256(const String& input) {
  const std::string bytes = encodeUtf8(input);
  std::string digest(digestSize, '\0');
  if (EVP_Digest(bytes.data(), bytes.size(), unsignedBytes(digest), nullptr, sha256Algorithm(), nullptr) != 1)
    fault(nullptr, "OpenSSL could not compute SHA-256");
  return hexOf(digest);
}

String hmacSha256(const String& key, const String& message) {
  const std::string secret = encodeUtf8(key);
  std::string bytes = encodeUtf8(message);
  std::string digest(digestSize, '\0');
  if (HMAC(sha256Algorithm(), secret.data(), static_cast<int>(secret.size()), unsignedBytes(bytes), bytes.size(),
           unsignedBytes(digest), nullptr) == nullptr)
    fault(nullptr, "OpenSSL could not compute HMAC-SHA-256");
  return hexOf(digest);
}

String base64Encode(const String& input) {
  std::string bytes = encodeUtf8(input);
  std::string encoded((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(unsignedBytes(encoded), unsignedBytes(bytes), static_cast<int>(bytes.size()));
  return validText(encoded);
}

String hexEncode(const String& input) { return hexOf(encodeUtf8(input)); }

Result<String, String> base64Decode(const String& input) {
  // OpenSSL would also take white space, and padding in the middle.
  std::string encoded(bytesOf(input));
  const std::size_t digits =
      std::strspn(encoded.c_str(), "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
  const std::string_view padding = std::string_view(encoded).substr(digits);
  if (encoded.size() % 4 != 0 || !std::string_view("==").starts_with(padding))
    return Err<String>{"invalid base64 input"_s};
  std::string bytes(encoded.size() / 4 * 3, '\0');
  EVP_DecodeBlock(unsignedBytes(bytes), unsignedBytes(encoded), static_cast<int>(encoded.size()));
  bytes.resize(bytes.size() - padding.size());
  return Ok<String>{decodeUtf8(bytes)};
}

Result<String, String> hexDecode(const String& input) {
  if (input.length() % 2 != 0)
    return Err<String>{"invalid hex: odd length"_s};
  const std::string hex(bytesOf(input));
  std::string bytes(hex.size() / 2, '\0');
  if (std::strspn(hex.c_str(), "0123456789abcdefABCDEF") != hex.size())
    return Err<String>{"invalid hex: non-hex digits"_s};
  OPENSSL_hexstr2buf_ex(unsignedBytes(bytes), bytes.size(), nullptr, hex.c_str(), '\0');
  return Ok<String>{decodeUtf8(bytes)};
}

} // namespace sigil::crypto
