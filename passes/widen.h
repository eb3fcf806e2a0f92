#pragma once

#include "passes/choose/selection.h"

namespace spirv_fix_f64 {

// Repeats on doubles what led to each narrowed call, which then copies that result. The new math
// instructions are illegal, and still to be lowered. Returns whether there was any.
bool Widen(Module& module, const Request& request);

}  // namespace spirv_fix_f64
