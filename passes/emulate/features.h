// The capabilities and extensions that a module has only for its doubles.
#pragma once

#include "passes/emulate/emulated_module.h"

namespace spirv_fix_f64::emulate {

// Removes them once all else is emulated, since a device without doubles may lack them too.
void RemoveFeaturesOfDoubles(EmulatedModule& module);

}  // namespace spirv_fix_f64::emulate
