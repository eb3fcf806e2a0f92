#pragma once

#include "ir/module.h"
#include "passes/choose/selection.h"

namespace spirv_fix_f64 {

// Replaces the selected calls, and returns whether there were any. It leaves the legal instructions
// to emulation, and the math too if the target has no doubles that round to nearest.
bool Lower(Module& module, const Request& request);

}  // namespace spirv_fix_f64
