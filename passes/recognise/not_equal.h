// CubeCL, DXC and naga write `!=` as OpFOrdNotEqual, which is false if an operand is NaN. In C it
// is true, and `x != x` is the usual test for NaN. Their languages cannot ask for the ordered form.
#pragma once

#include <vector>

#include "passes/recognise/calls.h"
#include "passes/recognise/producer.h"

namespace spirv_fix_f64 {

// Those on doubles, in the module's order.
std::vector<CallSite> FindOrderedNotEquals(const Module& module, Producer producer);

}  // namespace spirv_fix_f64
