// Execution modes, capabilities and decorations that speak of doubles.
#pragma once

#include <cstdint>

#include "numerics/softfloat/softfloat.h"
#include "passes/emulate/module_editor.h"

namespace spirv_fix_f64::emulate {

// Removes them, since a device without doubles supports none. Refuses a rounding mode other than
// to nearest.
void RemoveFloat64Controls(ModuleEditor& module);

// How `conversion` must round a double to `width` bits.
Rounding RoundingOf(ModuleEditor& module, const Instruction& conversion, uint32_t width);

}  // namespace spirv_fix_f64::emulate
