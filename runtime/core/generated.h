// What only generated code needs: short names, literals, and silence about the Sigil program's own choices.
#pragma once

#include "sigil/core/core.h"
#include "sigil/core/wide_sum.h"

// Sigil allows endless recursion and `x=x`. The rest are false alarms about counted values and tagged unions.
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wunused-lambda-capture"
#else
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#ifdef __clang__
#define SIGIL_TOO_LARGE_TO_OPTIMISE [[clang::optnone]]
#else
#define SIGIL_TOO_LARGE_TO_OPTIMISE [[gnu::optimize("O0")]]
#endif

/// A place in a Sigil source, as faults name it.
#define SIGIL_SITE(file, line, column) file ":" #line ":" #column

namespace sigil {

/// A constant's value, which is never destroyed.
template <class T>
class Constant {
public:
  /// Out of line, so that the code which reads the constant stays small.
  template <class Compute>
  [[gnu::noinline]] explicit Constant(Compute compute) {
    new (bytes_) T(compute());
  }

  const T& operator*() const { return *static_cast<const T*>(static_cast<const void*>(bytes_)); }

private:
  alignas(T) unsigned char bytes_[sizeof(T)];
};

} // namespace sigil

namespace sigil::vocabulary {

using sigil::Aborted, sigil::ConcurrentOutcome, sigil::Failure, sigil::Success;
using sigil::Bool, sigil::Char, sigil::Float, sigil::Int, sigil::Never, sigil::Site, sigil::String, sigil::Unit;
using sigil::Box, sigil::BoxedSum, sigil::Fn, sigil::List, sigil::ListView, sigil::Map, sigil::Sum, sigil::Task;
using sigil::Err, sigil::None, sigil::Ok, sigil::Option, sigil::Result, sigil::Some, sigil::Tuple;
using sigil::literals::operator""_s;

} // namespace sigil::vocabulary
