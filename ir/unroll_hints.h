#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// spirv-opt -O unrolls the loops whose control is exactly Unroll, and leaves the copies without
// their decorations; that cost an exp 289 ULP. This changes the control of each such loop that
// holds one of `decorated`, or calls a function that does.
void KeepSpirvOptFromUnrolling(Module& module, const Ids& decorated);

}  // namespace spirv_fix_f64
