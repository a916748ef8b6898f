// The passes over one module, in the order in which they run.
#pragma once

#include "check/context.h"

namespace sigilc::check {

/// Effect aliases, labels and types.
void declareTypes(Context& context, ModuleScope& scope);
void declareProtocols(Context& context, ModuleScope& scope);
/// The signatures of externs, constants, functions and tests.
void declareValues(Context& context, ModuleScope& scope, const syntax::File& file);
void checkConstraints(Context& context, const ModuleScope& scope);
void checkBodies(Context& context, const ModuleScope& scope);
void checkConstantCycles(Context& context, const Module& module);
/// Holds the functions that a protocol names to its transitions.
void checkTransitions(Context& context, const ModuleScope& scope);

/// The index of a state; an unknown one is reported.
unsigned stateNamed(Context& context, const Protocol& protocol, const syntax::Name& name);

} // namespace sigilc::check
