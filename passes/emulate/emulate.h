#pragma once

#include <vector>

#include "passes/choose/selection.h"
#include "spirv-fix-f64/split_constant.h"

namespace spirv_fix_f64::emulate {

// Replaces every double with two 32-bit words. Returns whether the module declared Float64, and
// throws what cannot be emulated. `split_constants` may be null.
bool Emulate(spvtools::opt::IRContext& context, const Request& request,
             std::vector<SplitConstant>* split_constants);

}  // namespace spirv_fix_f64::emulate
