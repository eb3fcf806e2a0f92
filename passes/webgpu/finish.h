// The last step for WebGPU, on a module whose doubles and 64-bit integers are emulated.
#pragma once

#include "source/opt/ir_context.h"

namespace spirv_fix_f64::webgpu {

// Leaves only what naga reads and WGSL can express, with the same results. Throws what it cannot.
void Finish(spvtools::opt::IRContext& context);

}  // namespace spirv_fix_f64::webgpu
