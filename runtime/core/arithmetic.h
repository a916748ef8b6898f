// Checked arithmetic.
#pragma once

#include "sigil/core/fault.h"

namespace sigil {
namespace detail {

[[noreturn, gnu::cold]] void overflow(Site site);
[[noreturn, gnu::cold]] void divisionByZero(Site site);

} // namespace detail

[[gnu::always_inline]] inline Int add(Int left, Int right, Site site) {
  Int result = 0;
  if (__builtin_add_overflow(left, right, &result))
    detail::overflow(site);
  return result;
}

[[gnu::always_inline]] inline Int subtract(Int left, Int right, Site site) {
  Int result = 0;
  if (__builtin_sub_overflow(left, right, &result))
    detail::overflow(site);
  return result;
}

[[gnu::always_inline]] inline Int multiply(Int left, Int right, Site site) {
  Int result = 0;
  if (__builtin_mul_overflow(left, right, &result))
    detail::overflow(site);
  return result;
}

[[gnu::always_inline]] inline Int negate(Int value, Site site) { return subtract(0, value, site); }

[[gnu::always_inline]] inline Int divide(Int left, Int right, Site site) {
  if (right == 0)
    detail::divisionByZero(site);
  return right == -1 ? negate(left, site) : left / right;
}

[[gnu::always_inline]] inline Int remainder(Int left, Int right, Site site) {
  if (right == 0)
    detail::divisionByZero(site);
  return right == -1 ? 0 : left % right;
}

inline Float remainder(Float left, Float right) { return __builtin_fmod(left, right); }

} // namespace sigil
