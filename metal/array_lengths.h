// Metal cannot size an array by a function constant, so SPIRV-Cross writes such a constant as a
// macro. But it misses one that reaches the length through a vector, as gl_WorkGroupSize.x does.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Replaces each constant part of a constant composite with that part. Throws if an array's length
// still depends on a composite.
void ExposeArrayLengths(Module& module);

}  // namespace spirv_fix_f64
