// WGSL cannot name an instruction of OpenCL.std, so wgsl_source.h spells a call f(x, y) as
// mark() + x + y, which any compiler of WGSL takes, for vectors too. The constant in the mark's
// body tells f. A driver that gets such a sum as it is computes NaN.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/words.h"
#include "numerics/catalogue.h"

namespace spirv_fix_f64 {

// A whole number of 16 digits. Users may keep the WGSL that has it, so none may change.
double WgslMarkOf(MathFunction function);

// If not, WithWgslCalls() would change nothing.
bool MayHaveWgslMarks(Words module);

// Turns the sums into instructions of OpenCL.std. `module` has passed CheckStructure().
std::vector<uint32_t> WithWgslCalls(Words module);

}  // namespace spirv_fix_f64
