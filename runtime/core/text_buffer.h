// What the files that implement String share.
#pragma once

#include "sigil/core/text.h"

namespace sigil::detail {

inline constexpr std::size_t maxTextSize = INT32_MAX;

inline char* storageOf(TextBuffer* root) { return reinterpret_cast<char*>(root + 1); }

inline TextBuffer* rootOf(TextBuffer* buffer) { return buffer->capacity != 0 ? buffer : buffer->root; }

/// A root whose `size` bytes the caller fills in, with `room` after them.
TextBuffer* newText(std::size_t size, std::size_t room);

/// A copy of well-formed bytes whose UTF-16 length is known.
RawText copyText(std::string_view bytes, std::size_t length);

/// As `partOf`, when the length is known.
RawText sliceText(const String& text, std::string_view part, std::size_t length);

/// Below this many bytes, copying is cheaper than sharing.
inline constexpr std::size_t smallestWindow = 128;

/// To be called when a root's bytes change other than by growing at the end.
void forgetIndex(TextBuffer* root);

inline bool isHighSurrogate(Char unit) { return unit >= 0xD800 && unit < 0xDC00; }
inline bool isLowSurrogate(Char unit) { return unit >= 0xDC00 && unit < 0xE000; }
inline bool needsPair(Char character) { return character >= 0x10000; }
inline Char highSurrogateOf(Char character) { return 0xD800 + ((character - 0x10000) >> 10); }
inline Char lowSurrogateOf(Char character) { return 0xDC00 + (character & 0x3FF); }
inline Char joinSurrogates(Char high, Char low) { return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00); }

/// The first byte of every stored surrogate half, and of some Hangul.
inline constexpr char surrogateLead = '\xED';
inline constexpr std::size_t surrogateSize = 3;

} // namespace sigil::detail
