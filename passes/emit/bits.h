#pragma once

#include <cstdint>

#include "ir/words.h"
#include "numerics/catalogue.h"

namespace spirv_fix_f64 {

// Emits `function` of scalar integers, as an integer of `type`.
uint32_t EmitBits(BitFunction function, uint32_t type, const Ids& operands);

}  // namespace spirv_fix_f64
