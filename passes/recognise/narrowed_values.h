// HLSL has no exp(double), so its compilers convert to float, and stay in float until a double is
// needed again: through nested calls, arithmetic and the splat of a scalar operand.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "ir/module.h"
#include "passes/recognise/restricted.h"

namespace spirv_fix_f64 {

// Each 32-bit float that is computed from a converted double by instructions that can be repeated
// on doubles, with a math instruction among those, or null if there is none.
using NarrowedValues = std::unordered_map<uint32_t, const Restricted*>;

NarrowedValues FindNarrowedValues(const Module& module);

}  // namespace spirv_fix_f64
