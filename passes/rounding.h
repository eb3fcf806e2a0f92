// The rounding modes that entry points ask for.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.h"
#include "numerics/softfloat/convert.h"

namespace spirv_fix_f64 {

// What the execution mode sets for floats of `width` bits, if that is not rounding to nearest.
std::optional<Rounding> DirectedRounding(const Instruction& mode, uint32_t width);

// Whether an entry point does that for this width, or with a width of 0 for any.
bool HasDirectedRounding(const Module& module, uint32_t width);

// Throws if one does for doubles, since emulated ones only round to nearest.
void RequireRoundingToNearest(const Module& module);

}  // namespace spirv_fix_f64
