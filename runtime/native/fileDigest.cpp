#include "sigil/native/fileDigest.h"

#include "sigil/io/file_stream.h"
#include "sigil/native/encodings.h"

#include <openssl/evp.h>

#include <array>

namespace sigil::fileDigest {
namespace {

class Sha256 final : public io::Sink {
public:
  Sha256() {
    static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    if (!context_ || EVP_DigestInit_ex(context_.get(), algorithm, nullptr) != 1) {
      fault(nullptr, "OpenSSL offers no SHA-256");
    }
  }

  bool add(std::string_view bytes) override {
    return EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1;
  }

  String finish() {
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    return hexOf({reinterpret_cast<const char*>(digest.data()), digest.size()});
  }

private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

} // namespace

Task<file::Outcome<String>> sha256(String path) {
  Sha256 digest;
  const Task<int> reading = io::readInto(digest, encodeUtf8(path));
  const int error = co_await reading;
  co_return io::unlessErrno(error, digest.finish());
}

} // namespace sigil::fileDigest
