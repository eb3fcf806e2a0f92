#pragma once

#include "spirv-fix-f64/passes.h"

namespace spirv_fix_f64 {

// The lowering pass as it runs before emulation, which has faster forms of the math instructions
// and so needs them left in place. Widened calls become such instructions.
spvtools::Optimizer::PassToken CreateLowerAllButMathPass(const LowerOptions& options);

}  // namespace spirv_fix_f64
