// CubeCL's formulas for hypot, cbrt and powi. Each must be there step for step, so a programmer's
// own way to the same function is left alone.
#pragma once

#include <optional>

#include "ir/module.h"
#include "numerics/catalogue.h"

namespace spirv_fix_f64 {

struct Power {
  // For powi it is kPow, and the second operand holds signed integers.
  MathFunction function;
  Ids operands;
};

std::optional<Power> RecogniseCubeClPower(const Module& module, const Instruction& site);

}  // namespace spirv_fix_f64
