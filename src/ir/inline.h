// Putting a function's body in place of a call.
#pragma once

#include "ir/ir.h"

namespace sigilc::ir {

/// Whether the function has just one Return, at its end.
bool runsStraight(const Function& function);

/// Whether `stmt` calls another function of at most `maxStatements`, which runs straight unless `stmt` is a Return.
bool mayInline(const Function& caller, const Stmt& stmt, std::size_t maxStatements);

/// The statements that do what `stmt` does, in new variables of the caller.
Block inlineCall(Function& caller, Stmt stmt);
/// Puts those statements in the place of `stmt`, and gives the first.
Block::iterator inlineCall(Function& caller, Block& block, Block::iterator stmt);

} // namespace sigilc::ir
