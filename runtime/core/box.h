// Counted cells: records and sums that are large or contain themselves.
#pragma once

#include "sigil/core/memory.h"
#include "sigil/core/sum.h"

namespace sigil {
namespace detail {

struct CellHeader {
  std::uint32_t count;
  std::uint32_t tag;
};

template <class T>
struct Cell {
  CellHeader header;
  T value;
};

template <class T>
[[gnu::always_inline]] inline CellHeader* newCell(T&& value, std::uint32_t tag) {
  return &(new (allocate(sizeof(Cell<T>))) Cell<T>{{1, tag}, static_cast<T&&>(value)})->header;
}

template <class T>
[[gnu::always_inline]] inline T& cellValue(void* cell) {
  return static_cast<Cell<T>*>(cell)->value;
}

/// Gives up one of several counts on `cell`, for a copy.
template <class T>
[[gnu::noinline]] CellHeader* cloneCell(CellHeader* cell) {
  --cell->count;
  return newCell<T>(T(cellValue<T>(cell)), cell->tag);
}

struct DestroyCell {
  template <class T>
  static void run(void* cell) {
    if constexpr (!__is_empty(T))
      destroyOutsideIn(static_cast<Cell<T>*>(cell));
  }
};

template <class... Types>
struct FieldTypes {};

/// One type for all small variants whose fields are of the same types.
template <class V>
auto layoutOf() {
  if constexpr (requires { V::_3; } || !requires { V::_0; })
    return FieldTypes<V*>();
  else if constexpr (requires { V::_2; })
    return FieldTypes<decltype(V::_0), decltype(V::_1), decltype(V::_2)>();
  else if constexpr (requires { V::_1; })
    return FieldTypes<decltype(V::_0), decltype(V::_1)>();
  else
    return FieldTypes<decltype(V::_0)>();
}

/// A bit for each variant that is laid out as V is; or none, if V is empty or not the first of them.
template <class V, class... Variants>
inline constexpr std::uint64_t variantsLike = [] {
  constexpr bool isAlike[] = {__is_same(decltype(layoutOf<V>()), decltype(layoutOf<Variants>()))...};
  std::uint64_t bits = 0;
  for (unsigned index = 0; index < sizeof...(Variants); ++index)
    bits |= std::uint64_t{isAlike[index]} << index;
  return !__is_empty(V) && __builtin_ctzll(bits) == variantIndex<V, Variants...> ? bits : 0;
}();

/// Frees the cell as a V, and returns true, if its variant is one of `Alike`. It is known to be one of `Possible`.
template <class V, std::uint64_t Alike, std::uint64_t Possible>
[[gnu::always_inline]] inline bool destroyIfAlike(CellHeader* cell) {
  if constexpr (Alike != 0) {
    if (Alike == Possible || (Alike >> cell->tag & 1) != 0) {
      DestroyCell::run<V>(cell);
      return true;
    }
  }
  return false;
}

/// Alike variants, such as the operators of a syntax tree, share their code. Telling them apart would be a branch that
/// the processor often gets wrong.
template <class... Variants>
[[gnu::always_inline]] inline void destroyVariantCell(CellHeader* cell) {
  if constexpr (sizeof...(Variants) <= 32) {
    constexpr std::uint64_t withCells = (variantsLike<Variants, Variants...> | ...);
    static_cast<void>((destroyIfAlike<Variants, variantsLike<Variants, Variants...>, withCells>(cell) || ...));
  } else {
    dispatch<DestroyCell, Variants...>(cell->tag, static_cast<void*>(cell));
  }
}

template <class V>
inline constexpr V emptyVariant{};

/// A variant of one Int, Bool or Char.
template <class V>
concept LoneNumber = std::is_integral_v<decltype(V::_0)> && sizeof(V) == sizeof(V::_0);

} // namespace detail

template <class Fields>
class Box {
public:
  Box() = default;
  Box(Fields&& fields) : cell_(detail::newCell<Fields>(static_cast<Fields&&>(fields), 0)) {}
  Box(const Fields& fields) : Box(Fields(fields)) {}
  [[gnu::always_inline]] Box(const Box& other) : cell_(other.cell_) {
    if (cell_ != nullptr)
      ++cell_->count;
  }
  [[gnu::always_inline]] Box(Box&& other) noexcept : cell_(other.cell_) { other.cell_ = nullptr; }
  Box& operator=(const Box& other) { return *this = Box(other); }
  Box& operator=(Box&& other) noexcept {
    detail::CellHeader* incoming = other.cell_;
    other.cell_ = nullptr;
    const Box old(static_cast<Box&&>(*this));
    cell_ = incoming;
    return *this;
  }
  [[gnu::always_inline]] ~Box() {
    if (cell_ != nullptr && --cell_->count == 0)
      destroyCell(cell_);
  }

  const Fields& operator*() const { return detail::cellValue<Fields>(cell_); }
  const Fields* operator->() const { return &**this; }
  bool unique() const { return cell_->count == 1; }

  Fields& own() {
    if (detail::unlikely(!unique()))
      cell_ = detail::cloneCell<Fields>(cell_);
    return detail::cellValue<Fields>(cell_);
  }

private:
  [[gnu::noinline]] static void destroyCell(void* cell) {
    detail::destroyNested(cell, [](void* dead) { destroyOutsideIn(static_cast<detail::Cell<Fields>*>(dead)); });
  }

  detail::CellHeader* cell_ = nullptr;
};

template <class Fields>
bool operator==(const Box<Fields>& left, const Box<Fields>& right) {
  return *left == *right;
}

template <class Fields>
Hash hashOf(const Box<Fields>& box) {
  return hashOf(*box);
}

template <class Fields>
void show(String& out, const Box<Fields>& box) {
  show(out, *box);
}

/// One word. An empty variant is just its index. One of a number that is not huge is negative: the number, then the
/// index in the last byte. Any other is a pointer to a cell. With few variants the index is also in the pointer's low
/// bits, so that a match need not wait for memory.
template <class... Variants>
class BoxedSum : public detail::SumOperations<BoxedSum<Variants...>, Variants...> {
public:
  BoxedSum() = default;

  template <detail::VariantOf<Variants...> V>
  [[gnu::always_inline]] BoxedSum(V variant) {
    if constexpr (detail::LoneNumber<V>) {
      word_ = static_cast<std::uintptr_t>(variant._0) << 8 | tagOf<V> | std::uintptr_t{1} << 63;
      if (detail::likely(number() == variant._0))
        return;
    }
    if constexpr (__is_empty(V))
      word_ = tagOf<V>;
    else
      point<V>(detail::newCell<V>(static_cast<V&&>(variant), tagOf<V>));
  }
  [[gnu::always_inline]] BoxedSum(const BoxedSum& other) : word_(other.word_) {
    if (hasCell())
      ++cell()->count;
  }
  [[gnu::always_inline]] BoxedSum(BoxedSum&& other) noexcept : word_(other.word_) { other.word_ = 0; }
  BoxedSum& operator=(const BoxedSum& other) { return *this = BoxedSum(other); }
  [[gnu::always_inline]] BoxedSum& operator=(BoxedSum&& other) noexcept {
    const std::uintptr_t incoming = other.word_;
    other.word_ = 0;
    const BoxedSum old(static_cast<BoxedSum&&>(*this));
    word_ = incoming;
    return *this;
  }
  [[gnu::always_inline]] ~BoxedSum() {
    if (hasCell() && --cell()->count == 0)
      destroyCell(cell());
  }

  template <class V>
  static constexpr unsigned tagOf = detail::variantIndex<V, Variants...>;

  /// The position of the variant in `Variants`.
  unsigned tag() const {
    if constexpr (tagMask != 0)
      return word_ & tagMask;
    else
      return hasCell() ? cell()->tag : static_cast<std::uint8_t>(word_);
  }

  template <detail::VariantOf<Variants...> V>
  bool is() const {
    if constexpr (__is_empty(V))
      return word_ == tagOf<V>;
    else
      return tag() == tagOf<V>;
  }

  template <class V>
  const V& as() const {
    if constexpr (__is_empty(V))
      return detail::emptyVariant<V>;
    else
      return detail::cellValue<V>(cellOf<V>());
  }

  template <detail::LoneNumber V>
  V as() const {
    return detail::likely(!hasCell()) ? V{static_cast<decltype(V::_0)>(number())} : detail::cellValue<V>(cellOf<V>());
  }

  template <class V>
    requires(!detail::LoneNumber<V>)
  V& own() {
    if (detail::unlikely(cellOf<V>()->count != 1))
      point<V>(detail::cloneCell<V>(cellOf<V>()));
    return detail::cellValue<V>(cellOf<V>());
  }

  /// As `*this = take(child, *this)` for a field of this V, which is freed without a look at its tag.
  template <class V>
  [[gnu::always_inline]] void descend(const BoxedSum& child) {
    detail::CellHeader* parent = cellOf<V>();
    word_ = child.word_;
    if (parent->count == 1) {
      const_cast<BoxedSum&>(child).word_ = 0;
      detail::DestroyCell::run<V>(parent);
    } else {
      --parent->count;
      if (hasCell())
        ++cell()->count;
    }
  }

  bool unique() const { return hasCell() && cell()->count == 1; }

private:
  static_assert(sizeof...(Variants) <= 256);
  static constexpr std::uintptr_t tagMask = sizeof...(Variants) <= 8 ? 7 : 0;

  bool hasCell() const { return static_cast<std::intptr_t>(word_) >= std::intptr_t{sizeof...(Variants)}; }
  Int number() const { return static_cast<Int>(word_ << 1) >> 9; }
  detail::CellHeader* cell() const { return __builtin_bit_cast(detail::CellHeader*, word_ & ~tagMask); }
  template <class V>
  detail::CellHeader* cellOf() const {
    return __builtin_bit_cast(detail::CellHeader*, word_ - (tagOf<V> & tagMask));
  }
  template <class V>
  void point(detail::CellHeader* cell) {
    word_ = reinterpret_cast<std::uintptr_t>(cell) + (tagOf<V> & tagMask);
  }

  [[gnu::noinline]] static void destroyCell(void* cell) {
    detail::destroyNested(
        cell, [](void* dead) { detail::destroyVariantCell<Variants...>(static_cast<detail::CellHeader*>(dead)); });
  }

  std::uintptr_t word_ = 0;
};

/// A field of a value that is about to be dropped: moved out if nobody else holds any of the boxes around it.
template <class T, class... Owners>
[[gnu::always_inline]] inline T take(const T& field, const Owners&... boxes) {
  if ((boxes.unique() && ...))
    return static_cast<T&&>(const_cast<T&>(field));
  return field;
}

} // namespace sigil
