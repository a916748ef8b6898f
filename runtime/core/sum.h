// Sums that do not contain themselves, held in place.
#pragma once

#include "sigil/core/show.h"

namespace sigil {
namespace detail {

// Packs are expanded into arrays here, because clang refuses to fold more than 256 operands.
template <class V, class... Variants>
constexpr unsigned findVariant() {
  constexpr bool same[] = {__is_same(V, Variants)..., true};
  unsigned index = 0;
  while (!same[index])
    ++index;
  return index;
}

template <class V, class... Variants>
inline constexpr unsigned variantIndex = findVariant<V, Variants...>();

template <class V, class... Variants>
concept VariantOf = variantIndex<V, Variants...> < sizeof...(Variants);

template <std::size_t Count>
constexpr std::size_t largest(const std::size_t (&values)[Count]) {
  std::size_t result = 0;
  for (const std::size_t value : values)
    result = value > result ? value : result;
  return result;
}

template <class Action, class V, class... Arguments>
void runAction(Arguments... arguments) {
  Action::template run<V>(arguments...);
}

/// Calls `Action::run<V>(arguments...)` for the variant with the given index, if there is one.
template <class Action, class... Variants, class... Arguments>
[[gnu::always_inline]] inline void dispatch(unsigned tag, Arguments... arguments) {
  if constexpr (sizeof...(Variants) <= 8) {
    unsigned index = 0;
    static_cast<void>(((tag == index++ && (Action::template run<Variants>(arguments...), true)) || ...));
  } else {
    static constexpr void (*actions[])(Arguments...) = {runAction<Action, Variants, Arguments...>...};
    if (tag < sizeof...(Variants))
      actions[tag](arguments...);
  }
}

struct CopyVariant {
  template <class V>
  static void run(void* to, const void* from) {
    new (to) V(*static_cast<const V*>(from));
  }
};

struct DestroyVariant {
  template <class V>
  static void run(void* variant) {
    static_cast<V*>(variant)->~V();
  }
};

struct CompareVariants {
  template <class V, class S>
  static void run(const S* left, const S* right, bool* equal) {
    if constexpr (!__is_empty(V))
      *equal = left->template as<V>() == right->template as<V>();
  }
};

struct HashVariant {
  template <class V, class S>
  static void run(const S* sum, Hash* hash) {
    if constexpr (!__is_empty(V))
      *hash = mix(*hash) + hashOf(sum->template as<V>());
  }
};

struct ShowVariant {
  template <class V, class S>
  static void run(const S* sum, String* out) {
    show(*out, sum->template as<V>());
  }
};

/// Gives equality, hashing and printing to a sum `S` that has `tag()` and `as<V>()`.
template <class S, class... Variants>
struct SumOperations {
  friend bool operator==(const S& left, const S& right) {
    bool equal = left.tag() == right.tag();
    if (equal)
      dispatch<CompareVariants, Variants...>(left.tag(), &left, &right, &equal);
    return equal;
  }
  friend Hash hashOf(const S& sum) {
    Hash hash = sum.tag();
    dispatch<HashVariant, Variants...>(sum.tag(), &sum, &hash);
    return hash;
  }
  friend void show(String& out, const S& sum) { dispatch<ShowVariant, Variants...>(sum.tag(), &sum, &out); }
};

inline constexpr unsigned noVariant = ~0U;

/// A load that spans several recent stores stalls the processor, so the tag fills its word and moves go word by word.
/// `Piece` is Int if no variant holds anything else: g++ keeps that in registers, as it would no array of bytes.
template <std::size_t Size, std::size_t Alignment, class Piece>
struct SumBytes {
  using Word = std::conditional_t<Alignment == 8, std::uint64_t, std::uint32_t>;
  static constexpr std::size_t wordCount = (Size + sizeof(Word) - 1) / sizeof(Word);

  unsigned tag() const { return static_cast<unsigned>(tagWord); }
  bool hasTag(unsigned index) const { return tag() == index; }
  void setTag(unsigned index) { tagWord = index; }

  [[gnu::always_inline]] void takeOver(SumBytes& other) {
    static_assert(sizeof(Piece) == 1);
#pragma GCC unroll 8
    for (std::size_t at = 0; at < sizeof payload; at += sizeof(Word))
      __builtin_memcpy(payload + at, other.payload + at, sizeof(Word));
    tagWord = other.tagWord;
    other.tagWord = noVariant;
  }

  alignas(Word) Piece payload[wordCount * sizeof(Word) / sizeof(Piece)]{};
  Word tagWord = noVariant;
};

/// For a sum whose only variant of more than one word is a String, as in `Result[Int,String]`. The other variants keep
/// their tag in the String's second word, with a last byte that no String has.
template <unsigned TextIndex>
struct TextSumBytes {
  TextSumBytes() { setTag(noVariant); }

  unsigned tag() const { return hasTag(TextIndex) ? TextIndex : static_cast<unsigned>(secondWord()); }
  bool hasTag(unsigned index) const {
    return index == TextIndex ? secondWord() >> 56 != mark >> 56 : secondWord() == (mark | index);
  }
  void setTag(unsigned index) {
    const std::uint64_t word = index == TextIndex ? 0 : mark | index;
    __builtin_memcpy(payload + 8, &word, 8);
  }

  [[gnu::always_inline]] void takeOver(TextSumBytes& other) {
    __builtin_memcpy(payload, other.payload, 8);
    __builtin_memcpy(payload + 8, other.payload + 8, 8);
    other.setTag(noVariant);
  }

  std::uint64_t secondWord() const { return load<std::uint64_t>(payload + 8); }

  static constexpr std::uint64_t mark = std::uint64_t{RawText::shortCapacity + 1} << 56;
  alignas(8) char payload[sizeof(String)]{};
};

template <class V>
concept LoneInt = sizeof(V) == sizeof(Int) && __is_same(decltype(V::_0), Int);

template <class V>
concept LoneString = sizeof(V) == sizeof(String) && __is_same(decltype(V::_0), String);

/// The index of the variant that `TextSumBytes` can be built around, if there is one.
template <class... Variants>
constexpr unsigned findTextVariant() {
  constexpr bool isText[] = {LoneString<Variants>...};
  constexpr bool isLarge[] = {(sizeof(Variants) > 8)...};
  unsigned found = noVariant;
  for (unsigned index = 0; index < sizeof...(Variants); ++index) {
    if (isLarge[index] && (found != noVariant || !isText[index]))
      return noVariant;
    found = isLarge[index] ? index : found;
  }
  return found;
}

template <class Bytes, bool NeedsCounting, class... Variants>
struct SumStorage {
  Bytes bytes;
};

template <class Bytes, class... Variants>
struct SumStorage<Bytes, true, Variants...> {
  SumStorage() = default;
  SumStorage(const SumStorage& other) {
    bytes.setTag(other.bytes.tag());
    dispatch<CopyVariant, Variants...>(other.bytes.tag(), static_cast<void*>(bytes.payload),
                                       static_cast<const void*>(other.bytes.payload));
  }
  SumStorage(SumStorage&& other) noexcept { bytes.takeOver(other.bytes); }
  SumStorage& operator=(const SumStorage& other) { return *this = SumStorage(other); }
  SumStorage& operator=(SumStorage&& other) noexcept {
    Bytes incoming;
    incoming.takeOver(other.bytes);
    const SumStorage old(static_cast<SumStorage&&>(*this));
    bytes.takeOver(incoming);
    return *this;
  }
  ~SumStorage() { dispatch<DestroyVariant, Variants...>(bytes.tag(), static_cast<void*>(bytes.payload)); }

  Bytes bytes;
};

} // namespace detail

template <class... Variants>
class Sum : public detail::SumOperations<Sum<Variants...>, Variants...> {
  static constexpr bool holdsInts =
      detail::largest({std::size_t{!__is_empty(Variants) && !detail::LoneInt<Variants>}...}) == 0 &&
      detail::largest({sizeof(Variants)...}) == sizeof(Int);

public:
  Sum() = default;

  template <detail::VariantOf<Variants...> V>
  Sum(V variant) {
    storage_.bytes.setTag(detail::variantIndex<V, Variants...>);
    if constexpr (holdsInts && !__is_empty(V))
      storage_.bytes.payload[0] = variant._0;
    else if constexpr (!__is_empty(V))
      new (storage_.bytes.payload) V(static_cast<V&&>(variant));
  }

  template <class V>
  static constexpr unsigned tagOf = detail::variantIndex<V, Variants...>;

  /// The position of the variant in `Variants`.
  unsigned tag() const { return storage_.bytes.tag(); }

  template <detail::VariantOf<Variants...> V>
  bool is() const {
    return storage_.bytes.hasTag(detail::variantIndex<V, Variants...>);
  }
  template <class V>
  std::conditional_t<holdsInts, V, const V&> as() const {
    if constexpr (!holdsInts)
      return *static_cast<const V*>(payload());
    else if constexpr (__is_empty(V))
      return {};
    else
      return {storage_.bytes.payload[0]};
  }
  template <class V>
    requires(!holdsInts)
  V& own() {
    return *static_cast<V*>(payload());
  }

  /// Where the variant's first field is.
  const void* payload() const { return storage_.bytes.payload; }
  void* payload() { return storage_.bytes.payload; }

private:
  static constexpr unsigned textIndex = detail::findTextVariant<Variants...>();
  using Piece = std::conditional_t<holdsInts, Int, unsigned char>;
  using Bytes = std::conditional_t<
      textIndex != detail::noVariant, detail::TextSumBytes<textIndex>,
      detail::SumBytes<detail::largest({sizeof(Variants)...}), detail::largest({alignof(Variants)...}), Piece>>;
  static constexpr bool needsCounting = detail::largest({std::size_t{!__is_trivially_copyable(Variants)}...}) != 0;

  detail::SumStorage<Bytes, needsCounting, Variants...> storage_;
};

} // namespace sigil
