// Rewrites an entry point as a loop that holds one copy of each routine. Its size after inlining is
// then little more than that of its own code, and every result keeps its bits.
#pragma once

#include "passes/choose/target.h"
#include "passes/compact/call_graph.h"

namespace spirv_fix_f64::compact {

// Routines must be pure. Returns false, and leaves all functions as they were, where this would
// gain little or the kernel has something that the loop cannot hold.
bool Compact(Module& module, const CallGraph& graph, Instruction& entry_point,
             const Functions& can_be_routine, const Target& target);

}  // namespace spirv_fix_f64::compact
