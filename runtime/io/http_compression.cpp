#include "sigil/io/http_compression.h"

#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <memory>
#include <ranges>

namespace sigil::io {
namespace {

/// Collects a decoder's output, one buffer at a time.
struct Output {
  /// Takes the buffer, of which the decoder has left `unusedSize` bytes.
  bool flush(size_t unusedSize) {
    const std::string_view chunk(reinterpret_cast<const char*>(buffer.data()), buffer.size() - unusedSize);
    isTooLarge = bytes.view().size() + chunk.size() > maxSize || !bytes.add(chunk);
    return !isTooLarge;
  }

  size_t maxSize = 0;
  Bytes bytes;
  bool isTooLarge = false;
  std::array<unsigned char, 32768> buffer;
};

// Each decoder returns whether the stream was valid and complete.

bool inflateStream(std::string_view input, int windowBits, Output& output) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
  stream.avail_in = input.size();
  int status = inflateInit2(&stream, windowBits);
  while (status == Z_OK) {
    stream.next_out = output.buffer.data();
    stream.avail_out = output.buffer.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (!output.flush(stream.avail_out)) {
      status = Z_BUF_ERROR;
    } else if (status == Z_STREAM_END && input.substr(input.size() - stream.avail_in).starts_with('\x1F')) {
      status = inflateReset(&stream); // Another gzip member follows.
    }
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

bool decodeGzip(std::string_view input, Output& output) {
  constexpr int gzipOrZlibHeader = 32;
  return inflateStream(input, MAX_WBITS + gzipOrZlibHeader, output);
}

/// Some servers leave out the zlib header.
bool decodeDeflate(std::string_view input, Output& output) {
  return decodeGzip(input, output) ||
         (output.bytes.view().empty() && !output.isTooLarge && inflateStream(input, -MAX_WBITS, output));
}

bool decodeBrotli(std::string_view input, Output& output) {
  const std::unique_ptr<BrotliDecoderState, void (*)(BrotliDecoderState*)> state(
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  const auto* next = reinterpret_cast<const uint8_t*>(input.data());
  size_t inputLeft = input.size();
  BrotliDecoderResult result = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;
  while (result == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT) {
    uint8_t* target = output.buffer.data();
    size_t outputLeft = output.buffer.size();
    result = BrotliDecoderDecompressStream(state.get(), &inputLeft, &next, &outputLeft, &target, nullptr);
    if (!output.flush(outputLeft)) {
      return false;
    }
  }
  return result == BROTLI_DECODER_RESULT_SUCCESS;
}

bool decodeZstd(std::string_view input, Output& output) {
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer source{input.data(), input.size(), 0};
  while (true) {
    ZSTD_outBuffer target{output.buffer.data(), output.buffer.size(), 0};
    const size_t result = ZSTD_decompressStream(context.get(), &target, &source);
    if (ZSTD_isError(result) != 0 || !output.flush(target.size - target.pos)) {
      return false;
    }
    if (source.pos == source.size && (result == 0 || target.pos < target.size)) {
      return result == 0;
    }
  }
}

auto findDecoder(std::string_view coding) -> bool (*)(std::string_view, Output&) {
  if (coding == "gzip" || coding == "x-gzip") {
    return decodeGzip;
  }
  return coding == "deflate" ? decodeDeflate : coding == "br" ? decodeBrotli : coding == "zstd" ? decodeZstd : nullptr;
}

} // namespace

DecompressionStatus decompressBody(Bytes& body, const std::vector<std::string>& codings, size_t maxSize) {
  constexpr size_t maxCodingCount = 5; // As in libcurl.
  if (codings.size() > maxCodingCount) {
    return DecompressionStatus::Corrupt;
  }
  for (const std::string& coding : std::views::reverse(codings)) {
    if (coding == "identity") {
      continue;
    }
    const auto decode = findDecoder(coding);
    if (decode == nullptr || body.view().empty()) {
      break;
    }
    Output output;
    output.maxSize = maxSize;
    if (!decode(body.view(), output)) {
      return output.isTooLarge ? DecompressionStatus::TooLarge : DecompressionStatus::Corrupt;
    }
    body.swap(output.bytes);
  }
  return body.view().size() > maxSize ? DecompressionStatus::TooLarge : DecompressionStatus::Ok;
}

} // namespace sigil::io
