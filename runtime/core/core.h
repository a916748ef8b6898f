// Everything that generated code needs for values.
#pragma once

#include "sigil/core/arithmetic.h"
#include "sigil/core/box.h"
#include "sigil/core/fn.h"
#include "sigil/core/list.h"
#include "sigil/core/map.h"
#include "sigil/core/output.h"
#include "sigil/core/prelude.h"
#include "sigil/core/program.h"
#include "sigil/core/range.h"
