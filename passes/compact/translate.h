// Turns an entry point, and the functions that it calls, into a Program.
#pragma once

#include <cstdint>

#include "passes/compact/call_graph.h"
#include "passes/compact/leaves.h"
#include "passes/compact/program.h"

namespace spirv_fix_f64::compact {

// Throws CannotCompact.
void Translate(Module& module, const CallGraph& graph, Leaves& leaves, uint32_t entry_point,
               Program& program);

}  // namespace spirv_fix_f64::compact
