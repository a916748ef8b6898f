#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <type_traits>
#include <utility>

namespace sigilc {

/// Holds nodes that live until the arena dies. It runs no destructors, so it refuses types that need one.
class Arena {
public:
  template <class T, class... Args>
  T* make(Args&&... args) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocator_.Allocate<T>()) T{std::forward<Args>(args)...};
  }

  /// Copies a vector, small vector or ArrayRef.
  template <class Items, class T = typename Items::value_type>
  llvm::ArrayRef<T> copy(const Items& items) {
    static_assert(std::is_trivially_destructible_v<T>);
    return items.empty() ? llvm::ArrayRef<T>() : llvm::ArrayRef<T>(items).copy(allocator_);
  }

  llvm::StringRef save(llvm::StringRef text) { return text.copy(allocator_); }

private:
  llvm::BumpPtrAllocator allocator_;
};

} // namespace sigilc
