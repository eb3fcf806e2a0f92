// Drivers inline every call, and the time that they take grows faster than the result. This keeps
// that result small.
#pragma once

#include <cstdint>

#include "ir/module.h"
#include "passes/choose/target.h"

namespace spirv_fix_f64 {

// Whether the repaired module will likely be too large to inline. Its routines should then be few
// and plain, since each will stand only once.
bool WillBeCompacted(const Module& module, const Target& target);

// The functions from `first_own_id` on are ours.
void LimitInlining(spvtools::opt::IRContext& context, const Target& target, uint32_t first_own_id);

}  // namespace spirv_fix_f64
