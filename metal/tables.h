// Apple's M1 and M2 compilers have crashed on function-local constant arrays read in loops.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Rewrites each array that only ever holds one constant to the form that SPIRV-Cross prints at
// program scope: a variable with an initializer, which is neither stored to nor passed to a call.
void HoistConstantTables(Module& module);

}  // namespace spirv_fix_f64
