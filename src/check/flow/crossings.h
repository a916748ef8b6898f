#pragma once

#include "check/program.h"

namespace sigilc::check {

/// Whether values of this shape name a boundary: `§topology.LogSink` and its like.
bool isHandleType(const Type* shape);

/// Whether it is a library function that sends its arguments across the boundary that one of them names.
bool isCrossing(TypeStore& types, const Function& function);
/// The part of the arguments that names the boundary, or null if `expr` is no call of such a function.
const Expr* findCrossingHandle(TypeStore& types, const Expr& expr);

} // namespace sigilc::check
