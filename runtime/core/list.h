// Lists: slices of a counted buffer with room at both ends.
#pragma once

#include "sigil/core/items.h"
#include "sigil/core/memory.h"
#include "sigil/core/show.h"

namespace sigil {
namespace detail {

/// The slots follow. Those from `begin` up to `end` hold items, which never change while the buffer is shared; a slice
/// that touches one of these edges may claim the free slot beyond it.
struct ListBuffer {
  std::uint32_t count;
  std::uint32_t capacity;
  std::uint32_t begin;
  std::uint32_t end;
};

/// A list without its type and ownership, which travels in two registers.
struct RawList {
  ListBuffer* buffer;
  std::uint32_t begin;
  std::uint32_t end;
};

// These consume the lists that they are given. `mayShare` allows extending a buffer that others hold too.
RawList makeRoomAtBack(RawList list, std::size_t extra, const ItemType& type, bool mayShare);
RawList makeRoomAtFront(RawList list, std::size_t extra, const ItemType& type, bool mayShare);
/// As `makeRoomAtBack`, unless the room that the list has is taken: its other holders may yet go, and spare the copy.
RawList offerRoomAtBack(RawList list, std::size_t extra, const ItemType& type);
RawList concatLists(RawList left, RawList right, const ItemType& type, bool mayShare);
/// The same items in a buffer that nobody else holds.
RawList unshareList(RawList list, const ItemType& type);
void destroyList(ListBuffer* buffer, const ItemType& type);
[[noreturn, gnu::cold]] void indexOutOfRange(Int index, Int size, Site site);

} // namespace detail

template <class T>
class List;

/// Borrowed: valid while the list that it came from is.
template <class T>
class ListView {
public:
  Int size() const { return high() - low(); }
  bool empty() const { return low() == high(); }
  const T* begin() const { return slot(low()); }
  const T* end() const { return slot(high()); }
  const T& operator[](Int index) const { return begin()[index]; }

  const T& at(Int index, Site site) const {
    if (static_cast<std::uint64_t>(index) >= static_cast<std::uint64_t>(size()))
      detail::indexOutOfRange(index, size(), site);
    return begin()[index];
  }

  /// Without the first `count` items, and only those. Neither checks `count`.
  ListView rest(Int count) const {
    ListView view = *this;
    view.bounds_ += count;
    return view;
  }
  ListView first(Int count) const {
    ListView view = *this;
    view.bounds_ -= static_cast<std::uint64_t>(size() - count) << 32;
    return view;
  }

private:
  friend class List<T>;

  std::uint32_t low() const { return static_cast<std::uint32_t>(bounds_); }
  std::uint32_t high() const { return bounds_ >> 32; }

  // Computed on integers because an empty list has no buffer.
  T* slot(std::size_t index) const {
    const auto slots = reinterpret_cast<std::uintptr_t>(buffer_) + sizeof(detail::ListBuffer);
    return __builtin_bit_cast(T*, slots + index * sizeof(T));
  }

  // The bytes of a RawList. Both bounds are one word, since loading them together after storing one alone would stall.
  detail::ListBuffer* buffer_ = nullptr;
  std::uint64_t bounds_ = 0;
};

template <class T>
class List : public ListView<T> {
  using View = ListView<T>;
  using View::bounds_, View::buffer_, View::high, View::low, View::slot;

public:
  List() = default;
  [[gnu::always_inline]] List(View view) : View(view) {
    if (buffer_ != nullptr)
      ++buffer_->count;
  }
  [[gnu::always_inline]] List(const List& other) : List(other.view()) {}
  [[gnu::always_inline]] List(List&& other) noexcept { point(other.release()); }
  List& operator=(const List& other) { return *this = List(other); }
  [[gnu::always_inline]] List& operator=(List&& other) noexcept {
    const View incoming = other.release();
    const List old(static_cast<List&&>(*this));
    point(incoming);
    return *this;
  }
  [[gnu::always_inline]] ~List() {
    if (buffer_ != nullptr && --buffer_->count == 0)
      detail::destroyList(buffer_, detail::itemType<T>);
  }

  View rest(Int count) const& { return View::rest(count); }
  List rest(Int count) && {
    point(View::rest(count));
    return static_cast<List&&>(*this);
  }
  View first(Int count) const& { return View::first(count); }
  List first(Int count) && {
    point(View::first(count));
    return static_cast<List&&>(*this);
  }

  /// Makes room for `total` items in all.
  void reserve(Int total) {
    if (total > this->size())
      point(detail::makeRoomAtBack(raw(), total - this->size(), detail::itemType<T>, !mayHoldItself<T>));
  }

  void offerRoom(Int extra) {
    if (buffer_ == nullptr || high() != buffer_->end || extra > buffer_->capacity - high())
      point(detail::offerRoomAtBack(raw(), extra, detail::itemType<T>));
  }

  [[gnu::always_inline]] void push(T item) {
    if (detail::unlikely(buffer_ == nullptr || !mayClaim(high() == buffer_->end) || high() == buffer_->capacity))
      point(detail::makeRoomAtBack(raw(), 1, detail::itemType<T>, !mayHoldItself<T>));
    pushReserved(static_cast<T&&>(item));
  }

  /// Only after `reserve`, and while the list has not been copied since.
  [[gnu::always_inline]] void pushReserved(T item) {
    new (slot(high())) T(static_cast<T&&>(item));
    extend(1);
  }

  [[gnu::always_inline]] void pushFront(T item) {
    if (detail::unlikely(buffer_ == nullptr || !mayClaim(low() == buffer_->begin) || low() == 0))
      point(detail::makeRoomAtFront(raw(), 1, detail::itemType<T>, !mayHoldItself<T>));
    --bounds_;
    buffer_->begin = low();
    new (slot(low())) T(static_cast<T&&>(item));
  }

  /// Adds `count` items, each made from `value`.
  template <class Value>
  void pushRepeated(Int count, const Value& value) {
    if (count <= 0)
      return;
    reserve(this->size() + count);
    for (T *place = slot(high()), *end = place + count; place != end; ++place)
      new (place) T(value);
    extend(count);
  }

  void pushAll(List tail) {
    point(detail::concatLists(raw(), tail.raw(), detail::itemType<T>, !mayHoldItself<T>));
    tail.release();
  }

  /// The items, to be changed in place. They are copied first if the buffer is shared.
  T* own() {
    if (buffer_ != nullptr && buffer_->count != 1)
      point(detail::unshareList(raw(), detail::itemType<T>));
    return slot(low());
  }

  /// Moves `count` items, at least one, into a buffer of just that size.
  static List ofMoved(T* items, std::uint32_t count) {
    void* block = allocate(sizeof(detail::ListBuffer) + count * sizeof(T));
    List list;
    list.point(detail::RawList{new (block) detail::ListBuffer{1, count, 0, count}, 0, count});
    for (std::uint32_t index = 0; index < count; ++index)
      new (list.slot(index)) T(static_cast<T&&>(items[index]));
    return list;
  }

private:
  [[gnu::always_inline]] View view() const {
    View view;
    view.buffer_ = buffer_;
    view.bounds_ = bounds_;
    return view;
  }
  [[gnu::always_inline]] detail::RawList raw() const { return __builtin_bit_cast(detail::RawList, view()); }
  [[gnu::always_inline]] void point(View view) {
    buffer_ = view.buffer_;
    bounds_ = view.bounds_;
  }
  [[gnu::always_inline]] void point(detail::RawList raw) { point(__builtin_bit_cast(View, raw)); }
  [[gnu::always_inline]] View release() {
    const View held = view();
    point(View());
    return held;
  }
  [[gnu::always_inline]] void extend(std::uint64_t count) {
    bounds_ += count << 32;
    buffer_->end = high();
  }

  /// Whether the slot beside this slice may be written. Away from the buffer's edge it holds an item that was dropped.
  bool mayClaim(bool atEdge) const {
    if (detail::likely(atEdge))
      return !mayHoldItself<T> || buffer_->count == 1;
    return __is_trivially_copyable(T) && buffer_->count == 1;
  }
};

template <class T>
inline constexpr bool mayHoldItself<List<T>> = mayHoldItself<T>;

template <class T, std::size_t Count>
List<T> listOf(T (&&items)[Count]) {
  return List<T>::ofMoved(items, Count);
}

template <class T, class... Items>
List<T> listOf(Items&&... items) {
  if constexpr (sizeof...(Items) == 0) {
    return {};
  } else {
    T all[] = {T(static_cast<Items&&>(items))...};
    return List<T>::ofMoved(all, sizeof...(Items));
  }
}

/// An empty list with room for `model` and one more item, if that is little. A long one is better left to grow, since
/// it may be joined in place.
template <class T>
List<T> roomLike(const ListView<T>& model) {
  List<T> list;
  if (model.size() * sizeof(T) < detail::largestPooled)
    list.reserve(model.size() + 1);
  return list;
}

/// These two let a list be built right after the one that it will be joined to, which then takes constant time.
template <class T>
List<T> withRoom(List<T> list, Int count) {
  list.offerRoom(count);
  return list;
}

template <class T>
List<T> roomAfter(const ListView<T>& list) {
  return list.rest(list.size());
}

template <class T>
[[gnu::always_inline]] inline List<T> append(List<T> list, std::type_identity_t<T> item) {
  list.push(static_cast<T&&>(item));
  return list;
}

template <class T>
[[gnu::always_inline]] inline List<T> prepend(std::type_identity_t<T> item, List<T> list) {
  list.pushFront(static_cast<T&&>(item));
  return list;
}

template <class T>
List<T> concat(List<T> left, std::type_identity_t<List<T>> right) {
  left.pushAll(static_cast<List<T>&&>(right));
  return left;
}

template <class T>
bool operator==(const ListView<T>& left, const ListView<T>& right) {
  if (left.size() != right.size())
    return false;
  for (Int index = 0; index < left.size(); ++index)
    if (!(left[index] == right[index]))
      return false;
  return true;
}

template <class T>
Hash hashOf(const ListView<T>& list) {
  auto hash = static_cast<Hash>(list.size());
  for (const T& item : list)
    hash = detail::mix(hash) + hashOf(item);
  return hash;
}

template <class T>
void show(String& out, const ListView<T>& list) {
  showText(out, "[");
  for (Int index = 0; index < list.size(); ++index)
    showField(out, index == 0 ? "" : ",", list[index]);
  showText(out, "]");
}

} // namespace sigil
