// The 20 math functions on software doubles, compiled once.
#pragma once

#include <cstddef>

#include "numerics/softfloat/soft_double.h"
#include "passes/emit/traced.h"

namespace spirv_fix_f64 {

// Emits a call of the shared function for this row of kMathFunctions, or a shorter form of Pow
// that a constant y allows. With an arity of 1, y is ignored.
SoftDouble<Traced> EmulatedMath(size_t row, SoftDouble<Traced> x, SoftDouble<Traced> y);

}  // namespace spirv_fix_f64
