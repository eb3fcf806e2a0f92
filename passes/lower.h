#pragma once

#include "ir/module.h"
#include "passes/choose/selection.h"

namespace spirv_fix_f64 {

// Replaces the selected calls, and returns whether there were any. For a target without doubles it
// leaves the math to emulation, which has faster forms of it than emulated doubles would give.
bool Lower(Module& module, const Request& request);

}  // namespace spirv_fix_f64
