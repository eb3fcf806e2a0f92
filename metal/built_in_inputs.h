// CubeCL 0.11 gives a kernel its built-in inputs as the members of one block. SPIRV-Cross then
// declares none of them.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Gives each member a variable of its own. Throws if the block is used whole.
void SplitBuiltInInputs(Module& module);

}  // namespace spirv_fix_f64
