// The rounding modes that entry points ask for.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.h"
#include "numerics/softfloat/convert.h"

namespace spirv_fix_f64 {

// What the execution mode sets for floats of `width` bits, if that is not rounding to nearest.
std::optional<Rounding> DirectedRounding(const Instruction& mode, uint32_t width);

// Throws if an entry point does that for doubles. The error bounds need rounding to nearest, and
// emulated doubles have no other.
void RequireRoundingToNearest(const Module& module);

}  // namespace spirv_fix_f64
