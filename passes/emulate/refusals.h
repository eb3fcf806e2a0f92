// What cannot be emulated, besides the instructions that have no rule.
#pragma once

#include "passes/emulate/emulated_module.h"

namespace spirv_fix_f64::emulate {

// Refuses OpenCL modules, and the types and variables that cannot hold words for the numbers.
void CheckDeclarations(const EmulatedModule& module);

// Refuses those that may use the numbers. The others are as right afterwards as before.
void CheckUnknownInstructions(const EmulatedModule& module);

}  // namespace spirv_fix_f64::emulate
