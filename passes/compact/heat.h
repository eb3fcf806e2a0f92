#pragma once

#include <cstdint>

#include "passes/compact/call_graph.h"

namespace spirv_fix_f64::compact {

// Whether `root` seems to spend much of its time in loops that weigh at most `largest_loop`. Those
// of our own functions, from `first_own_id` on, are short or rare.
bool DwellsInSmallLoops(const Module& module, const CallGraph& graph, uint32_t root,
                        const Weight& weight, double largest_loop, uint32_t first_own_id);

}  // namespace spirv_fix_f64::compact
