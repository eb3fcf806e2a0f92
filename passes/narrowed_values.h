// HLSL has no exp(double), so its compilers convert to float, and stay in float until a double is
// needed again: through nested calls, arithmetic and the splat of a scalar operand.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "passes/definitions.h"

namespace spirv_fix_f64 {

// Each 32-bit float that is computed from a converted double by instructions that can be repeated
// on doubles, with the name of a math call among those, or an empty name if there is none.
using NarrowedValues = std::unordered_map<uint32_t, std::string_view>;

NarrowedValues FindNarrowedValues(spvtools::opt::IRContext& context,
                                  const Definitions& definitions);

}  // namespace spirv_fix_f64
