// Sums with hundreds of variants. Each use of a variant of Sum or BoxedSum costs the C++ compiler time for all the
// others; here a variant states its own index instead.
#pragma once

#include "sigil/core/box.h"

namespace sigil {

/// The type of a variant's static member `_index`.
template <class Whole>
struct VariantIndex {
  unsigned value;
};

/// The base of the generated type `Whole`, which can then be used as a BoxedSum can.
template <class Whole>
class WideSum {
public:
  WideSum() = default;

  template <class V>
    requires(__is_same(decltype(V::_index), const VariantIndex<Whole>))
  WideSum(V variant) : cell_(create<Cell<V>>(Header{1, V::_index.value, destroyCell<V>}, static_cast<V&&>(variant))) {}

  WideSum(const WideSum& other) : cell_(other.cell_) {
    if (cell_ != nullptr)
      ++header().count;
  }
  WideSum(WideSum&& other) noexcept : cell_(std::exchange(other.cell_, nullptr)) {}
  WideSum& operator=(WideSum other) noexcept {
    std::swap(cell_, other.cell_);
    return *this;
  }
  ~WideSum() {
    if (cell_ != nullptr && --header().count == 0)
      detail::destroyNested(cell_, header().destroy);
  }

  template <class V>
  static constexpr unsigned tagOf = V::_index.value;

  unsigned tag() const { return header().tag; }
  bool unique() const { return header().count == 1; }

  template <class V>
  bool is() const {
    return tag() == tagOf<V>;
  }
  template <class V>
  const V& as() const {
    return static_cast<const Cell<V>*>(cell_)->value;
  }
  template <class V>
  V& own() {
    if (!unique())
      *this = as<V>();
    return static_cast<Cell<V>*>(cell_)->value;
  }

private:
  struct Header {
    std::uint32_t count;
    std::uint32_t tag;
    detail::Destroy destroy;
  };
  template <class V>
  struct Cell {
    Header header;
    V value;
  };

  template <class V>
  static void destroyCell(void* cell) {
    destroy(static_cast<Cell<V>*>(cell));
  }
  Header& header() const { return *static_cast<Header*>(cell_); }

  void* cell_ = nullptr;
};

} // namespace sigil
