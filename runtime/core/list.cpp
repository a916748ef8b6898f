#include "sigil/core/list.h"

#include "sigil/core/fault.h"
#include "sigil/core/prefault.h"

#include <algorithm>
#include <cstring>

namespace sigil::detail {
namespace {

constexpr std::size_t maxCapacity = UINT32_MAX;
constexpr std::size_t minimumRoom = 4;

std::size_t sizeOf(RawList list) { return list.end - list.begin; }
bool isUnique(RawList list) { return list.buffer != nullptr && list.buffer->count == 1; }

std::size_t blockSize(std::size_t capacity, const ItemType& type) {
  if (capacity > maxCapacity)
    fatalFault(nullptr, "out of memory: a list would have more than 4,294,967,295 items");
  return sizeof(ListBuffer) + capacity * type.size;
}

char* slot(ListBuffer* buffer, std::size_t index, const ItemType& type) {
  return reinterpret_cast<char*>(buffer + 1) + index * type.size;
}

void drop(RawList list, const ItemType& type) {
  if (list.buffer != nullptr && --list.buffer->count == 0)
    destroyList(list.buffer, type);
}

/// Frees the items that the only holder of a buffer can no longer see.
[[gnu::always_inline]] inline void trim(RawList list, const ItemType& type) {
  ListBuffer* buffer = list.buffer;
  if (type.destroy != nullptr && sizeOf(list) != buffer->end - buffer->begin) {
    type.destroy(slot(buffer, buffer->begin, type), list.begin - buffer->begin);
    type.destroy(slot(buffer, list.end, type), buffer->end - list.end);
  }
  buffer->begin = list.begin;
  buffer->end = list.end;
}

/// Consumes `list`, putting its items at `to`: moved if it was their only holder, and else copied.
[[gnu::always_inline]] inline void transfer(RawList list, char* to, const ItemType& type) {
  if (list.buffer == nullptr)
    return;
  const char* from = slot(list.buffer, list.begin, type);
  if (isUnique(list)) {
    trim(list, type);
    std::memcpy(to, from, sizeOf(list) * type.size);
    deallocate(list.buffer, blockSize(list.buffer->capacity, type));
  } else {
    copyItemsOf(type, to, from, sizeOf(list));
    --list.buffer->count;
  }
}

RawList listIn(void* block, std::size_t capacity, std::size_t begin, std::size_t end) {
  const auto first = static_cast<std::uint32_t>(begin);
  const auto last = static_cast<std::uint32_t>(end);
  return {new (block) ListBuffer{1, static_cast<std::uint32_t>(capacity), first, last}, first, last};
}

RawList relocate(RawList list, std::size_t frontRoom, std::size_t backRoom, const ItemType& type) {
  const std::size_t end = frontRoom + sizeOf(list);
  const std::size_t size = blockSize(end + backRoom, type);
  void* block = nullptr;
  if (size > largestPooled && isUnique(list) && list.begin == frontRoom) {
    trim(list, type);
    block = reallocate(list.buffer, blockSize(list.buffer->capacity, type), size);
  } else {
    block = allocate(size);
    transfer(list, slot(static_cast<ListBuffer*>(block), frontRoom, type), type);
  }
  return listIn(block, end + backRoom, frontRoom, end);
}

// Whether the slots beside a list are free and its to claim, once it has been trimmed.
bool hasBackRoom(RawList list, std::size_t extra, bool mayShare) {
  return list.buffer != nullptr && extra <= list.buffer->capacity - list.end &&
         (isUnique(list) || (mayShare && list.end == list.buffer->end));
}

bool hasFrontRoom(RawList list, std::size_t extra, bool mayShare) {
  return list.buffer != nullptr && extra <= list.begin &&
         (isUnique(list) || (mayShare && list.begin == list.buffer->begin));
}

RawList trimmedIfUnique(RawList list, const ItemType& type) {
  if (isUnique(list))
    trim(list, type);
  return list;
}

/// Doubling keeps growth amortised. Room at the other end is kept too, for lists that grow both ways.
std::size_t grownRoom(RawList list, std::size_t extra) { return std::max({extra, sizeOf(list), minimumRoom}); }

} // namespace

RawList makeRoomAtBack(RawList list, std::size_t extra, const ItemType& type, bool mayShare) {
  if (hasBackRoom(list, extra, mayShare))
    return trimmedIfUnique(list, type);
  const std::size_t room = grownRoom(list, extra);
  list = list.buffer == nullptr ? listIn(allocate(blockSize(room, type)), room, 0, 0)
                                : relocate(list, std::min<std::size_t>(list.buffer->begin, sizeOf(list)), room, type);
  prepareToFill(slot(list.buffer, list.end, type), extra * type.size, Writer::Quick);
  return list;
}

RawList makeRoomAtFront(RawList list, std::size_t extra, const ItemType& type, bool mayShare) {
  if (const std::size_t room = grownRoom(list, extra); list.buffer == nullptr)
    return listIn(allocate(blockSize(room, type)), room, room, room);
  if (hasFrontRoom(list, extra, mayShare))
    return trimmedIfUnique(list, type);
  const std::size_t backRoom = list.buffer->capacity - list.buffer->end;
  return relocate(list, grownRoom(list, extra), std::min(backRoom, sizeOf(list)), type);
}

RawList offerRoomAtBack(RawList list, std::size_t extra, const ItemType& type) {
  const bool ownsBack = list.buffer == nullptr || isUnique(list) || list.end == list.buffer->end;
  return ownsBack && extra > 0 ? makeRoomAtBack(list, extra, type, true) : list;
}

RawList concatLists(RawList left, RawList right, const ItemType& type, bool mayShare) {
  const std::size_t leftSize = sizeOf(left);
  const std::size_t rightSize = sizeOf(right);
  if (leftSize == 0 || rightSize == 0) {
    drop(rightSize == 0 ? right : left, type);
    return rightSize == 0 ? left : right;
  }
  if (left.buffer == right.buffer && left.end == right.begin) {
    --left.buffer->count;
    return {left.buffer, left.begin, right.end};
  }
  // The longer side is the accumulator. A shorter left with room wins if the right is of a like size or has no room.
  const bool backFits = hasBackRoom(left, rightSize, mayShare);
  if (leftSize >= rightSize || (backFits && (rightSize <= 4 * leftSize || !hasFrontRoom(right, leftSize, mayShare)))) {
    left = backFits ? trimmedIfUnique(left, type) : makeRoomAtBack(left, rightSize, type, mayShare);
    transfer(right, slot(left.buffer, left.end, type), type);
    left.buffer->end = left.end += rightSize;
    return left;
  }
  right = makeRoomAtFront(right, leftSize, type, mayShare);
  transfer(left, slot(right.buffer, right.begin - leftSize, type), type);
  right.buffer->begin = right.begin -= leftSize;
  return right;
}

RawList unshareList(RawList list, const ItemType& type) { return relocate(list, 0, 0, type); }

void destroyList(ListBuffer* buffer, const ItemType& type) {
  destroyItemsOf(type, slot(buffer, buffer->begin, type), buffer->end - buffer->begin);
  deallocate(buffer, sizeof(ListBuffer) + buffer->capacity * type.size);
}

} // namespace sigil::detail
