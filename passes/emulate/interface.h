// The global variables that the host and other stages see.
#pragma once

#include "passes/emulate/emulated_module.h"
#include "passes/emulate/memory.h"

namespace spirv_fix_f64::emulate {

// Gives uniform blocks and vertex inputs their layouts, and refuses inputs and outputs that would
// have to be interpolated or blended.
void AssignInterfaceLayouts(EmulatedModule& module, Memory& memory);

}  // namespace spirv_fix_f64::emulate
