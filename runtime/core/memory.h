// Pools of small blocks by size. Only the program's own thread may use them.
#pragma once

#include "sigil/core/basics.h"

namespace sigil {
namespace detail {

inline constexpr std::size_t sizeStep = 8;
inline constexpr std::size_t largestPooled = 1024;

struct FreeBlock {
  FreeBlock* next;
};

struct Pools {
  /// Zero under a sanitizer, which then sees every block come and go.
  std::size_t limit;
  FreeBlock* free[largestPooled / sizeStep + 1];
};
extern Pools pools;

constexpr std::size_t sizeClass(std::size_t size) { return (size + sizeStep - 1) / sizeStep; }

[[gnu::returns_nonnull]] void* allocateSlowly(std::size_t size);
void deallocateSlowly(void* block);

using Destroy = void (*)(void*);

/// Destructors nest down to this address of the stack; below it, the rest of a structure is freed from a work list.
extern std::uintptr_t nestingFloor;
void destroyFromWorkList(void* object, Destroy destroy);
/// Runs `action` with the floor a little below the caller's frame.
void withRoomToNest(void (*action)());

/// Runs `destroy(object)`, now or before the outermost destructor returns, so that a long chain needs little stack.
[[gnu::always_inline]] inline void destroyNested(void* object, Destroy destroy) {
  if (unlikely(reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa()) < nestingFloor))
    destroyFromWorkList(object, destroy);
  else
    destroy(object);
}

} // namespace detail

/// Never null: running out is a fault. Aligned to 16 if `size`, which is not 0, is a multiple of 16, and else to 8.
[[gnu::returns_nonnull]] inline void* allocate(std::size_t size) {
  if (size <= detail::largestPooled) {
    detail::FreeBlock*& head = detail::pools.free[detail::sizeClass(size)];
    if (detail::FreeBlock* block = head; detail::likely(block != nullptr)) {
      head = block->next;
      return block;
    }
  }
  return detail::allocateSlowly(size);
}

/// `size` is the one that the block was allocated with.
inline void deallocate(void* block, std::size_t size) {
  if (detail::likely(size <= detail::largestPooled && size <= detail::pools.limit)) {
    detail::FreeBlock*& head = detail::pools.free[detail::sizeClass(size)];
    head = new (block) detail::FreeBlock{head};
  } else {
    detail::deallocateSlowly(block);
  }
}

/// Resizes a block, keeping its bytes.
[[gnu::returns_nonnull]] void* reallocate(void* block, std::size_t oldSize, std::size_t newSize);

/// `new` and `delete` on the pools.
template <class T, class... Arguments>
T* create(Arguments&&... arguments) {
  return new (allocate(sizeof(T))) T{static_cast<Arguments&&>(arguments)...};
}

template <class T>
void destroy(T* object) {
  object->~T();
  deallocate(object, sizeof(T));
}

/// As `destroy`, but frees the block before its parts. Building the same structure again then takes the same blocks in
/// the same order, and the last part is destroyed by a tail call.
template <class T>
[[gnu::always_inline]] inline void destroyOutsideIn(T* object) {
  if constexpr (sizeof(T) > 6 * sizeof(void*)) {
    destroy(object);
  } else {
    [[maybe_unused]] const T parts(static_cast<T&&>(*object));
    destroy(object);
  }
}

/// Whether the program was linked with AddressSanitizer or LeakSanitizer.
bool underSanitizer();

} // namespace sigil
