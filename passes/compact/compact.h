// Rewrites an entry point as a loop that holds one copy of each routine. Its size after inlining is
// then little more than that of its own code, and every result keeps its bits.
#pragma once

#include <cstdint>

#include "ir/module.h"

namespace spirv_fix_f64::compact {

// The functions from `first_own_id` on are ours. Returns false, and leaves all functions as they
// were, where this would gain little or the kernel has something that the loop cannot hold.
bool Compact(Module& module, const Instruction& entry_point, uint32_t first_own_id);

}  // namespace spirv_fix_f64::compact
