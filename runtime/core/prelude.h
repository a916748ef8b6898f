// The sums of the prelude, which natives and generated code share.
#pragma once

#include "sigil/core/sum.h"

namespace sigil {

template <class T>
struct Some {
  T _0;
  friend bool operator==(const Some& left, const Some& right) { return left._0 == right._0; }
  friend Hash hashOf(const Some& variant) { return hashOf(variant._0); }
  friend void show(String& out, const Some& variant) { showVariant(out, "Some", variant._0); }
};

struct None {
  friend void show(String& out, None) { showText(out, "None()"); }
};

template <class T>
struct Ok {
  T _0;
  friend bool operator==(const Ok& left, const Ok& right) { return left._0 == right._0; }
  friend Hash hashOf(const Ok& variant) { return hashOf(variant._0); }
  friend void show(String& out, const Ok& variant) { showVariant(out, "Ok", variant._0); }
};

template <class T>
struct Err {
  T _0;
  friend bool operator==(const Err& left, const Err& right) { return left._0 == right._0; }
  friend Hash hashOf(const Err& variant) { return hashOf(variant._0); }
  friend void show(String& out, const Err& variant) { showVariant(out, "Err", variant._0); }
};

struct Aborted {
  friend void show(String& out, Aborted) { showText(out, "Aborted()"); }
};

template <class T>
struct Failure {
  T _0;
  friend bool operator==(const Failure& left, const Failure& right) { return left._0 == right._0; }
  friend Hash hashOf(const Failure& variant) { return hashOf(variant._0); }
  friend void show(String& out, const Failure& variant) { showVariant(out, "Failure", variant._0); }
};

template <class T>
struct Success {
  T _0;
  friend bool operator==(const Success& left, const Success& right) { return left._0 == right._0; }
  friend Hash hashOf(const Success& variant) { return hashOf(variant._0); }
  friend void show(String& out, const Success& variant) { showVariant(out, "Success", variant._0); }
};

template <class T>
using Option = Sum<Some<T>, None>;
template <class T, class E>
using Result = Sum<Ok<T>, Err<E>>;
/// The bytes of a Result are those of its outcome, so a region's child writes its result straight into the list.
template <class T, class E>
using ConcurrentOutcome = Sum<Success<T>, Failure<E>, Aborted>;

template <class T>
inline constexpr bool mayHoldItself<Option<T>> = mayHoldItself<T>;
template <class T, class E>
inline constexpr bool mayHoldItself<Result<T, E>> = mayHoldItself<T> || mayHoldItself<E>;
template <class T, class E>
inline constexpr bool mayHoldItself<ConcurrentOutcome<T, E>> = mayHoldItself<T> || mayHoldItself<E>;

} // namespace sigil
