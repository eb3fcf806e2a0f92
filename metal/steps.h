// SPIRV-Cross steps a pointer rightly only if its stride is the size of a number or a vector, and
// its count is signed.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Makes each OpPtrAccessChain into a buffer such a step, or one over blocks of bytes.
void StepByStrides(Module& module);

}  // namespace spirv_fix_f64
