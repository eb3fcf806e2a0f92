// Drivers inline every call, and the time that they take grows faster than the result. This keeps
// that result small.
#pragma once

#include <cstdint>

#include "ir/module.h"
#include "passes/choose/target.h"

namespace spirv_fix_f64 {

// Whether the module, once repaired, will likely be too large to inline. A wrong guess costs only
// a little size or speed.
bool WillBeLarge(const Module& module, const Target& target);

// The functions from `first_own_id` on are ours. Returns whether any code has moved.
bool LimitInlining(spvtools::opt::IRContext& context, const Target& target, uint32_t first_own_id);

}  // namespace spirv_fix_f64
