// Function values.
#pragma once

#include "sigil/core/memory.h"
#include "sigil/core/tuple.h"

namespace sigil {

template <class T>
class Task;

namespace detail {

struct Closure;

/// Equality and hashing for the closures of a type that the program compares.
struct ClosureIdentity {
  bool (*equals)(const Closure* left, const Closure* right);
  Hash (*hash)(const Closure* closure);
};

struct ClosureKind {
  Destroy destroy;
  const ClosureIdentity* identity;
};

/// The captures follow.
struct Closure {
  std::uint32_t count;
  bool suspends;          ///< Whether the code returns a Task.
  std::uint8_t plainSize; ///< Its size, if the captures need no destructor; that spares an indirect call.
  const ClosureKind* kind;
};

template <class T, bool InRegisters = __is_trivially_copyable(T) && sizeof(T) <= 2 * sizeof(void*)>
struct Passing {
  using Type = T;
};
template <class T>
struct Passing<T, false> {
  using Type = T&&;
};

template <class Returned, class... Arguments>
struct ClosureCode : ClosureKind {
  Returned (*call)(Closure*, typename Passing<Arguments>::Type...);
};

inline void destroyClosure(Closure* closure) {
  if (closure->plainSize != 0)
    deallocate(closure, closure->plainSize);
  else
    closure->kind->destroy(closure);
}

template <bool Suspends, class F, class Returned, class... Arguments>
struct ClosureOf : Closure {
  F function;

  static Returned call(Closure* closure, typename Passing<Arguments>::Type... arguments) {
    if constexpr (__is_empty(F))
      return F()(static_cast<Arguments&&>(arguments)...);
    else
      return static_cast<ClosureOf*>(closure)->function(static_cast<Arguments&&>(arguments)...);
  }

  static void release(void* closure) {
    destroyNested(closure, [](void* dead) { destroy(static_cast<ClosureOf*>(dead)); });
  }

  static const auto& getKey(const Closure* closure) { return static_cast<const ClosureOf*>(closure)->function.key; }
  static bool equals(const Closure* left, const Closure* right) { return getKey(left) == getKey(right); }
  static Hash hash(const Closure* closure) { return hashOf(getKey(closure)); }

  static constexpr const ClosureIdentity* getIdentity() {
    if constexpr (requires { &F::key; }) {
      static constexpr ClosureIdentity identity{equals, hash};
      return &identity;
    } else {
      return nullptr;
    }
  }

  static Closure* make(F&& function) {
    static constexpr ClosureCode<Returned, Arguments...> code{{__is_empty(F) ? nullptr : release, getIdentity()}, call};
    if constexpr (__is_empty(F)) {
      static Closure shared{1, Suspends, 0, &code};
      ++shared.count;
      return &shared;
    } else {
      constexpr std::uint8_t size =
          std::is_trivially_destructible_v<F> && sizeof(ClosureOf) < 256 ? sizeof(ClosureOf) : 0;
      return create<ClosureOf>(Closure{1, Suspends, size, &code}, static_cast<F&&>(function));
    }
  }
};

} // namespace detail

template <class Signature>
class Fn;

/// Arguments are passed by value, so that one that is moved in can still be updated in place.
template <class R, class... Arguments>
class Fn<R(Arguments...)> {
public:
  Fn() = default;

  template <class F>
    requires(!__is_same(F, Fn) && requires(const F& function) { function(std::declval<Arguments>()...); })
  Fn(F function) {
    if constexpr (__is_same(decltype(function(std::declval<Arguments>()...)), Task<R>))
      closure_ = detail::ClosureOf<true, F, Task<R>, Arguments...>::make(static_cast<F&&>(function));
    else
      closure_ = detail::ClosureOf<false, F, R, Arguments...>::make(static_cast<F&&>(function));
  }
  [[gnu::always_inline]] Fn(const Fn& other) : closure_(other.closure_) {
    if (closure_ != nullptr)
      ++closure_->count;
  }
  [[gnu::always_inline]] Fn(Fn&& other) noexcept : closure_(other.closure_) { other.closure_ = nullptr; }
  Fn& operator=(const Fn& other) { return *this = Fn(other); }
  Fn& operator=(Fn&& other) noexcept {
    detail::Closure* incoming = other.closure_;
    other.closure_ = nullptr;
    const Fn old(static_cast<Fn&&>(*this));
    closure_ = incoming;
    return *this;
  }
  [[gnu::always_inline]] ~Fn() {
    if (closure_ != nullptr && --closure_->count == 0)
      detail::destroyClosure(closure_);
  }

  /// False in the empty state.
  explicit operator bool() const { return closure_ != nullptr; }
  bool suspends() const { return closure_->suspends; }

  R operator()(Arguments... arguments) const { return code<R>()(closure_, static_cast<Arguments&&>(arguments)...); }
  Task<R> task(Arguments... arguments) const {
    return code<Task<R>>()(closure_, static_cast<Arguments&&>(arguments)...);
  }

  /// The runtime's own closures, such as those of a stream, have no key, and are compared by address.
  friend bool operator==(const Fn& left, const Fn& right) {
    const detail::ClosureKind* kind = left.closure_->kind;
    if (kind->identity == nullptr || kind != right.closure_->kind)
      return left.closure_ == right.closure_;
    return kind->identity->equals(left.closure_, right.closure_);
  }
  friend Hash hashOf(const Fn& function) {
    const detail::ClosureIdentity* identity = function.closure_->kind->identity;
    return identity != nullptr ? identity->hash(function.closure_) : reinterpret_cast<Hash>(function.closure_);
  }
  friend void show(String& out, const Fn&) { showText(out, "<function>"); }

private:
  template <class Returned>
  auto code() const {
    return static_cast<const detail::ClosureCode<Returned, Arguments...>*>(closure_->kind)->call;
  }

  detail::Closure* closure_ = nullptr;
};

template <class Signature>
inline constexpr bool mayHoldItself<Fn<Signature>> = true;

/// A resource and its disposer.
template <class T>
using Owned = Tuple<T, Fn<Unit()>>;

} // namespace sigil
