// Making, joining and freeing strings.
#include "sigil/core/fault.h"
#include "sigil/core/memory.h"
#include "sigil/core/text_buffer.h"

#include <algorithm>
#include <cstring>

namespace sigil {
namespace detail {
namespace {

constexpr std::size_t shortCapacity = RawText::shortCapacity;

std::string_view bytesOf(const RawText& text) { return {text.data(), text.size()}; }
std::size_t lengthOf(RawText text) { return text.isLong() ? text.high << 1 >> 33 : shortLength(text); }

[[gnu::always_inline]] inline RawText shortText(std::string_view text) {
  return RawText::ofShort(text.data(), text.size());
}

RawText joinShortTexts(RawText left, RawText right) {
  const auto bits = [](RawText text) { return static_cast<__uint128_t>(text.high << 8 >> 8) << 64 | text.low; };
  const __uint128_t joined = bits(left) | bits(right) << 8 * left.size();
  return {static_cast<std::uint64_t>(joined),
          static_cast<std::uint64_t>(joined >> 64) | std::uint64_t{left.size() + right.size()} << 56};
}

std::uint32_t capacityFor(std::size_t size, std::size_t room) {
  if (size > maxTextSize)
    fatalFault(nullptr, "out of memory: a string would be longer than 2 GB");
  return static_cast<std::uint32_t>(std::min(sizeClass(size + room) * sizeStep, maxTextSize));
}

/// A root whose `size` bytes the caller fills in.
template <void* (*Allocate)(std::size_t) = allocate>
TextBuffer* newRoot(std::size_t frontRoom, std::size_t size, std::size_t backRoom) {
  const std::uint32_t capacity = capacityFor(size, frontRoom + backRoom);
  const auto begin = static_cast<std::uint32_t>(std::min<std::size_t>(frontRoom, capacity - size));
  auto* root = new (Allocate(sizeof(TextBuffer) + capacity))
      TextBuffer{1, capacity, begin, static_cast<std::uint32_t>(begin + size), nullptr, {nullptr}};
  root->index = nullptr;
  root->text = storageOf(root) + begin;
  return root;
}

TextBuffer* newWindow(TextBuffer* root, const char* text) {
  ++root->count;
  return new (allocate(sizeof(TextBuffer))) TextBuffer{1, 0, 0, 0, const_cast<char*>(text), {root}};
}

void drop(RawText text) { String::adopt(text); }

bool isUnique(TextBuffer* buffer) { return buffer->count == 1 && rootOf(buffer)->count == 1; }

/// Claims `extra` bytes after a long text, if they are free.
bool claimBack(RawText text, std::size_t extra) {
  TextBuffer* root = rootOf(text.buffer());
  const std::size_t end = text.data() + text.size() - storageOf(root);
  if (end + extra > root->capacity || (end != root->end && !isUnique(text.buffer())))
    return false;
  if (end != root->end)
    forgetIndex(root);
  root->end = static_cast<std::uint32_t>(end + extra);
  return true;
}

/// Claims `extra` bytes before a long text, if they are free.
bool claimFront(RawText text, std::size_t extra) {
  TextBuffer* root = rootOf(text.buffer());
  if (text.data() != storageOf(root) + root->begin || extra > root->begin)
    return false;
  forgetIndex(root);
  root->begin -= extra;
  return true;
}

/// Grows a large root that only `text` holds, which the system can often do without copying.
TextBuffer* growRoot(RawText text, std::size_t size) {
  TextBuffer* root = text.buffer();
  forgetIndex(root);
  const std::uint32_t capacity = capacityFor(size, size);
  root = static_cast<TextBuffer*>(reallocate(root, sizeof(TextBuffer) + root->capacity, sizeof(TextBuffer) + capacity));
  root->capacity = capacity;
  root->end = static_cast<std::uint32_t>(size);
  root->text = storageOf(root);
  return root;
}

/// A new root for both, with room on the side that seems to be growing, and what room the other side had.
TextBuffer* joinInNewRoot(const RawText& text, const RawText& tail) {
  const std::size_t size = text.size() + tail.size();
  std::size_t frontRoom = 0;
  std::size_t backRoom = size;
  if (tail.size() >= smallestWindow && tail.size() > 2 * text.size()) {
    frontRoom = size;
    backRoom = size / 2;
  } else if (text.isLong()) {
    frontRoom = std::min<std::size_t>(rootOf(text.buffer())->begin, size);
  }
  TextBuffer* root = newRoot(frontRoom, size, backRoom);
  std::memcpy(root->text, text.data(), text.size());
  std::memcpy(root->text + text.size(), tail.data(), tail.size());
  return root;
}

bool splitsPair(std::string_view left, std::string_view right) {
  return right.front() == surrogateLead && isLowSurrogate(codePointAt(right.data()).value) &&
         left.size() >= surrogateSize && left[left.size() - surrogateSize] == surrogateLead &&
         isHighSurrogate(codePointAt(&left[left.size() - surrogateSize]).value);
}

RawText appendAcrossPair(RawText text, RawText tail) {
  const std::string_view left = bytesOf(text).substr(0, text.size() - surrogateSize);
  const Char pair = joinSurrogates(codePointAt(left.data() + left.size()).value, codePointAt(tail.data()).value);
  String joined;
  if (left.size() > shortCapacity) {
    joined = String::adopt(RawText::ofBuffer(text.buffer(), left.size(), lengthOf(text) - 1));
  } else {
    joined = validText(left);
    drop(text);
  }
  return concat(std::move(joined), toText(pair), validText(bytesOf(tail).substr(surrogateSize))).release();
}

[[gnu::noinline]] RawText appendSlowly(RawText text, RawText tail) {
  if (tail.size() == 0)
    return text;
  if (text.size() == 0)
    return String::share(tail).release();
  if (splitsPair(bytesOf(text), bytesOf(tail))) {
    const String keptAlive = String::share(tail);
    return appendAcrossPair(text, tail);
  }
  const std::size_t size = text.size() + tail.size();
  if (size <= shortCapacity)
    return joinShortTexts(text, tail);

  const std::size_t length = lengthOf(text) + lengthOf(tail);
  TextBuffer* buffer = text.buffer();
  const bool ownTail = tail.isLong() && tail.buffer() == buffer;
  if (text.isLong() && !ownTail && claimBack(text, tail.size())) {
    std::memcpy(buffer->text + text.size(), tail.data(), tail.size());
  } else if (tail.isLong() && tail.size() > text.size() && claimFront(tail, text.size())) {
    buffer = newWindow(rootOf(tail.buffer()), tail.data() - text.size());
    std::memcpy(buffer->text, text.data(), text.size());
    drop(text);
  } else if (text.isLong() && !ownTail && buffer->count == 1 && buffer->capacity > largestPooled &&
             buffer->text == storageOf(buffer) && tail.size() <= text.size()) {
    buffer = growRoot(text, size);
    std::memcpy(buffer->text + text.size(), tail.data(), tail.size());
  } else {
    buffer = joinInNewRoot(text, tail);
    drop(text);
  }
  return RawText::ofBuffer(buffer, size, length);
}

/// The long literals that have been used, by address, in an open-addressed table.
class LiteralTable {
public:
  RawText get(const char* bytes, std::size_t size) {
    if (2 * used_ >= capacity_)
      grow();
    Entry& entry = find(bytes, size);
    if (entry.bytes == nullptr) {
      // Not from the pools: callers take longLiteral to change no memory, and may hold a free list in a register.
      TextBuffer* root = newRoot < ::operator new>(0, size, 0);
      std::memcpy(root->text, bytes, size);
      entry = {bytes, RawText::ofBuffer(root, size, countUnits({bytes, size}))};
      ++used_;
    }
    return entry.text;
  }

private:
  struct Entry {
    const char* bytes;
    RawText text;
  };

  Entry& find(const char* bytes, std::size_t size) const {
    for (std::size_t place = mix(reinterpret_cast<std::uintptr_t>(bytes));; ++place) {
      Entry& entry = entries_[place & (capacity_ - 1)];
      if (entry.bytes == nullptr || (entry.bytes == bytes && entry.text.size() == size))
        return entry;
    }
  }

  [[gnu::noinline]] void grow() {
    const std::size_t oldCapacity = std::exchange(capacity_, std::max<std::size_t>(64, 2 * capacity_));
    Entry* old = std::exchange(entries_, new Entry[capacity_]());
    for (std::size_t index = 0; index < oldCapacity; ++index)
      if (old[index].bytes != nullptr)
        find(old[index].bytes, old[index].text.size()) = old[index];
    delete[] old;
  }

  Entry* entries_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t used_ = 0;
};

constinit LiteralTable literalTable;

} // namespace

RawText longLiteral(const char* bytes, std::size_t size) { return literalTable.get(bytes, size); }

RawText appendText(RawText text, RawText tail) {
  const bool shortAsciiTail = tail.isShortAscii();
  if (shortAsciiTail && text.isLong()) {
    TextBuffer* buffer = text.buffer();
    char* end = storageOf(buffer) + buffer->end;
    if (buffer->end + sizeof tail <= buffer->capacity && end == buffer->text + text.size()) {
      std::memcpy(end, &tail.low, sizeof tail.low);
      std::memcpy(end + sizeof tail.low, &tail.high, sizeof tail.high);
      const std::uint64_t added = tail.high >> 56;
      buffer->end += added;
      return {text.low, text.high + added + (added << 32)};
    }
  } else if (shortAsciiTail && text.size() + tail.size() <= shortCapacity) {
    return joinShortTexts(text, tail);
  }
  return appendSlowly(text, tail);
}

TextBuffer* newText(std::size_t size, std::size_t room) {
  capacityFor(size + room, 0); // Else the room might be cut short.
  return newRoot(0, size, room);
}

RawText copyText(std::string_view bytes, std::size_t length) {
  if (bytes.size() <= shortCapacity)
    return shortText(bytes);
  TextBuffer* root = newRoot(0, bytes.size(), 0);
  std::memcpy(root->text, bytes.data(), bytes.size());
  return RawText::ofBuffer(root, bytes.size(), length);
}

RawText sliceText(const String& text, std::string_view part, std::size_t length) {
  if (part.size() == text.byteSize())
    return String(text).release();
  // A small part must not keep a large text alive.
  if (part.size() < smallestWindow || part.size() < rootOf(text.raw().buffer())->capacity / 16)
    return copyText(part, length);
  return RawText::ofBuffer(newWindow(rootOf(text.raw().buffer()), part.data()), part.size(), length);
}

void destroyText(TextBuffer* buffer) {
  if (buffer->capacity != 0)
    forgetIndex(buffer);
  else if (--buffer->root->count == 0)
    destroyText(buffer->root);
  deallocate(buffer, sizeof(TextBuffer) + buffer->capacity);
}

} // namespace detail

String String::fromValid(const char* bytes, std::size_t size) {
  const std::string_view text(bytes, size);
  return adopt(size <= detail::shortCapacity ? detail::shortText(text) : detail::copyText(text, countUnits(text)));
}

String partOf(const String& text, std::string_view part) {
  if (part.size() <= detail::shortCapacity)
    return String::adopt(detail::shortText(part));
  if (text.isAscii())
    return String::adopt(detail::sliceText(text, part, part.size()));
  // Count whichever is less, the part or what is around it, so that trimming a long text stays cheap.
  const std::string_view whole = bytesOf(text);
  const std::size_t length =
      part.size() < whole.size() / 2
          ? countUnits(part)
          : text.length() - countUnits({whole.begin(), part.begin()}) - countUnits({part.end(), whole.end()});
  return String::adopt(detail::sliceText(text, part, length));
}

} // namespace sigil
