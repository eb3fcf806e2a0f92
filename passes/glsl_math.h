// The functions of the catalogue that GLSL.std.450 has.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <optional>

#include "numerics/catalogue.h"

namespace spirv_fix_f64 {

inline std::optional<size_t> FindMathRow(uint32_t number) {
  if (number < GLSLstd450Radians || number > GLSLstd450Log2) return std::nullopt;
  return number - GLSLstd450Radians;
}

}  // namespace spirv_fix_f64
