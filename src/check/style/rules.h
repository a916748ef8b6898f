// The groups of rules behind checkCanonicalForm. All but the last read only the syntax tree.
#pragma once

#include "modules/modules.h"
#include "syntax/walk.h"

namespace sigilc::check {
struct Module;
struct Program;
} // namespace sigilc::check

namespace sigilc::style {

void checkLayout(const modules::Module& module, Diagnostics& diagnostics);
void checkOrder(const syntax::File& file, Diagnostics& diagnostics);
void checkNames(const modules::Module& module, Diagnostics& diagnostics);
void checkPlacement(const modules::Module& module, Diagnostics& diagnostics);
void checkUnusedDeclarations(const modules::Module& module, Diagnostics& diagnostics);
void checkRecursion(const syntax::File& file, Diagnostics& diagnostics);
void checkLibraryUse(const syntax::File& file, Diagnostics& diagnostics);
void checkTyped(const check::Program& program, const check::Module& module, Diagnostics& diagnostics);

/// Reports a function that spells out a list helper; false if it does not.
bool reportListHelperClone(const syntax::FunctionDecl& function, Diagnostics& diagnostics);

} // namespace sigilc::style
