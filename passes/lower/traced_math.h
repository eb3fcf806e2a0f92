// The math algorithms on traced doubles, compiled once and apart from SPIRV-Tools' headers.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "passes/emit/traced.h"

namespace spirv_fix_f64 {

using TracedDouble = Value<Traced, double>;

struct MathCall {
  size_t row;
  TracedDouble x;
  TracedDouble y;
  // Any value of the same magnitude as x. The Pows of x, -x and |x| share their work through it.
  TracedDouble x_up_to_sign;
  // The instructions of the block that take the same value.
  std::vector<std::string_view> companions;
};

// Emits the shortest form that the operands and companions allow.
TracedDouble ExpandMath(const MathCall& call);

// Emits a call of the row's shared function.
TracedDouble CallMath(const MathCall& call);

}  // namespace spirv_fix_f64
