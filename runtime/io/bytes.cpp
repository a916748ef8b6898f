#include "sigil/io/bytes.h"

#include "sigil/core/machine.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace sigil::io {
namespace {

constexpr size_t pageSize = 4096;
using detail::hugePageSize;

} // namespace

void Bytes::reserve(size_t capacity) {
  capacity = std::min(capacity, maxTextBytes);
  void* grown = capacity > capacity_ ? std::realloc(data_, capacity) : nullptr;
  if (grown == nullptr) {
    return;
  }
  data_ = static_cast<char*>(grown);
  capacity_ = capacity;
  if (capacity >= hugePageSize) {
    // All of the block's pages, or the kernel splits the mapping and realloc can no longer move it.
    const size_t skew = reinterpret_cast<std::uintptr_t>(data_) % pageSize;
    ::madvise(data_ - skew, capacity + skew, MADV_HUGEPAGE);
  }
}

bool Bytes::expect(size_t byteCount) {
  if (byteCount <= maxTextBytes) {
    reserve(byteCount);
  }
  return byteCount <= maxTextBytes;
}

bool Bytes::add(std::string_view bytes) {
  const size_t size = size_ + bytes.size();
  if (size > capacity_) {
    reserve(std::max(size, 2 * capacity_));
  }
  if (size > capacity_) {
    return false;
  }
  std::copy(bytes.begin(), bytes.end(), data_ + size_);
  size_ = size;
  return true;
}

void Bytes::swap(Bytes& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
}

void Bytes::dropFront(size_t count) {
  if (count > 0) {
    size_ -= count;
    std::memmove(data_, data_ + count, size_);
  }
}

} // namespace sigil::io
