#pragma once

#include "check/context.h"
#include "check/flow/label_table.h"

namespace sigilc::check {

/// Resolves the program's rules, and follows labelled data to each boundary to apply them.
void checkRules(Context& context, LabelTable& table);

} // namespace sigilc::check
