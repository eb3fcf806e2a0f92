// CubeCL's approximations of expm1 and erf. It fuses their arithmetic or not, by version and by the
// code around them, so they are known by the values that they compute.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.h"
#include "numerics/catalogue.h"

namespace spirv_fix_f64 {

struct Fit {
  MathFunction function;
  uint32_t x;
};

std::optional<Fit> RecogniseCubeClFit(const Module& module, const Instruction& site);

}  // namespace spirv_fix_f64
