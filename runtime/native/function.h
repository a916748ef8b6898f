// Function values of a type that the program compares.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::function {

template <bool Suspends, class Key, class Function>
struct Keyed;

template <bool Suspends, class Key, class R, class... Arguments>
struct Keyed<Suspends, Key, Fn<R(Arguments...)>> {
  auto operator()(Arguments... arguments) const {
    if constexpr (Suspends)
      return function.task(std::move(arguments)...);
    else
      return function(std::move(arguments)...);
  }

  Fn<R(Arguments...)> function;
  Key key;
};

/// A function that behaves as `function`, and equals those with an equal key.
template <class Key, class Function>
Function attachKey(Key key, Function function) {
  if (function.suspends())
    return Keyed<true, Key, Function>{std::move(function), std::move(key)};
  return Keyed<false, Key, Function>{std::move(function), std::move(key)};
}

} // namespace sigil::function
