#pragma once

#include "syntax/ast.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace sigilc::syntax {

/// What a walk calls for each node, parents first and in source order. Any member may be left empty.
struct Visitor {
  llvm::function_ref<void(const Expr&)> expr{};
  llvm::function_ref<void(const Pattern&)> pattern{};
  llvm::function_ref<void(const Type&)> type{};
};

void walk(const Decl& decl, const Visitor& visitor);
void walk(const Expr& expr, const Visitor& visitor);
void walk(const Pattern& pattern, const Visitor& visitor);
void walk(const Type& type, const Visitor& visitor);

/// The name, if the expression is one without a module; else empty.
llvm::StringRef bareName(const Expr& expr);
/// Whether the expression is the literal `true` or `false` given.
bool isBool(const Expr& expr, bool value);
/// The call, if the expression is `name(…)`; else null.
const CallExpr* asCallTo(const Expr& expr, llvm::StringRef name);

} // namespace sigilc::syntax
