// Tuples of two to eight members. The compiler generates wider ones.
#pragma once

#include "sigil/core/show.h"

namespace sigil {

template <class... Members>
struct Tuple;

template <class A, class B>
struct Tuple<A, B> {
  A _0;
  B _1;
};

template <class A, class B, class C>
struct Tuple<A, B, C> {
  A _0;
  B _1;
  C _2;
};

template <class A, class B, class C, class D>
struct Tuple<A, B, C, D> {
  A _0;
  B _1;
  C _2;
  D _3;
};

template <class A, class B, class C, class D, class E>
struct Tuple<A, B, C, D, E> {
  A _0;
  B _1;
  C _2;
  D _3;
  E _4;
};

template <class A, class B, class C, class D, class E, class F>
struct Tuple<A, B, C, D, E, F> {
  A _0;
  B _1;
  C _2;
  D _3;
  E _4;
  F _5;
};

template <class A, class B, class C, class D, class E, class F, class G>
struct Tuple<A, B, C, D, E, F, G> {
  A _0;
  B _1;
  C _2;
  D _3;
  E _4;
  F _5;
  G _6;
};

template <class A, class B, class C, class D, class E, class F, class G, class H>
struct Tuple<A, B, C, D, E, F, G, H> {
  A _0;
  B _1;
  C _2;
  D _3;
  E _4;
  F _5;
  G _6;
  H _7;
};

template <class... Members>
inline constexpr bool mayHoldItself<Tuple<Members...>> = (mayHoldItself<Members> || ...);

template <class... Members>
bool operator==(const Tuple<Members...>& left, const Tuple<Members...>& right) {
  const auto& [... leftMembers] = left;
  const auto& [... rightMembers] = right;
  return ((leftMembers == rightMembers) && ...);
}

template <class... Members>
Hash hashOf(const Tuple<Members...>& tuple) {
  const auto& [... members] = tuple;
  return combineHashes(hashOf(members)...);
}

template <class... Members>
void show(String& out, const Tuple<Members...>& tuple) {
  const auto& [... members] = tuple;
  showVariant(out, "", members...);
}

} // namespace sigil
