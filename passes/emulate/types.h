// The declarations of types, once no code needs the old ones.
#pragma once

#include "passes/emulate/emulated_module.h"
#include "passes/emulate/layouts.h"

namespace spirv_fix_f64::emulate {

// Turns the numbers into words and their vectors and matrices into arrays, each under its old id,
// and points pointers at the memory types.
void ReplaceTypes(EmulatedModule& module, Layouts& layouts);

// Puts each declaration before its uses, merges the types that have become equal, and removes what
// emulation left unused.
void TidyDeclarations(EmulatedModule& module);

}  // namespace spirv_fix_f64::emulate
