#pragma once

#include <vector>

#include "passes/choose/selection.h"
#include "spirv-fix-f64/split_constant.h"

namespace spirv_fix_f64::emulate {

// Replaces every double with two 32-bit words. Returns whether the module declared Float64, and
// throws what cannot be emulated. `split_constants` may be null.
bool Emulate(spvtools::opt::IRContext& context, const Request& request,
             std::vector<SplitConstant>* split_constants);

// Does the same for 64-bit integers, after any emulation of doubles. That has then split no
// constant, since it turns them into 64-bit integers where a module has those.
bool EmulateIntegers(spvtools::opt::IRContext& context, Request request,
                     std::vector<SplitConstant>* split_constants);

// For a target with doubles: the same rules, for just the instructions that its driver may get
// wrong, and for math where it may not round to nearest. Returns whether there were any.
bool EmulateUnreliable(spvtools::opt::IRContext& context, const Request& request);

}  // namespace spirv_fix_f64::emulate
