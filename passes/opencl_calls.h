#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Respells a Vulkan module's OpenCL.std instructions as the calls on doubles that the later steps
// lower, and removes the set. Throws for an instruction that we have no function for.
bool TranslateOpenClCalls(Module& module);

}  // namespace spirv_fix_f64
