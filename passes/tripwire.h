#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// naga, through which wgpu loads SPIR-V, drops the marks that keep drivers from rearranging our
// arithmetic, and misreads some of our integer code. It refuses any expression of specialization
// constants, so this adds an unused one. Drivers ignore that.
void AddTripwireForNaga(Module& module);

}  // namespace spirv_fix_f64
