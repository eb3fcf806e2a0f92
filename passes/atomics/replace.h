// Builds atomics on doubles from atomics on integers. It runs before the repair and the emulation,
// which then see only ordinary doubles.
#pragma once

#include <string_view>

#include "passes/choose/selection.h"

namespace spirv_fix_f64::atomics {

// How each note to the host begins. There is one if any atomic was replaced.
inline constexpr std::string_view kNote = "atomics on doubles now ";

// Whether the target lacks, in any memory, one of the atomics on doubles that are `used`.
bool LacksAny(const Request& request, const MemoryAtomics& used);

// Returns whether the module changed, and throws what it refuses.
bool Replace(spvtools::opt::IRContext& context, const Request& request);

}  // namespace spirv_fix_f64::atomics
