#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// SPIRV-Cross, and so MoltenVK, prints a pure call where its one use stands, and reads the
// arguments there, even if a store has changed them meanwhile. A second use prevents that, so each
// result gets a copy that nothing reads.
void KeepCallsInPlace(Module& module);

}  // namespace spirv_fix_f64
