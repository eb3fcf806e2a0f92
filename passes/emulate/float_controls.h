// Execution modes and decorations that speak of doubles.
#pragma once

#include <cstdint>

#include "numerics/softfloat/softfloat.h"
#include "passes/emulate/emulated_module.h"

namespace spirv_fix_f64::emulate {

// Removes the modes, since a device without doubles supports none.
void RemoveFloat64Controls(EmulatedModule& module);

// RelaxedPrecision means nothing on a 64-bit number, but would cut its words to 16 bits.
void RemovePrecisionDecorations(EmulatedModule& module);

// How `conversion` must round a double to `width` bits.
Rounding RoundingOf(EmulatedModule& module, const Instruction& conversion, uint32_t width);

}  // namespace spirv_fix_f64::emulate
