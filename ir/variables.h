// Where a pass adds variables, and the code that sets them.
#pragma once

#include <cstdint>

#include "ir/module.h"

namespace spirv_fix_f64 {

// Throws if the function has no such instruction.
Instruction& FirstAfterVariables(Function& function);

// A Private boolean that starts out false, and that every entry point may use.
uint32_t DeclarePrivateFlag(Module& module);

}  // namespace spirv_fix_f64
