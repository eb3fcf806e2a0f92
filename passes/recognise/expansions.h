// SPIR-V lacks functions such as log1p, sinpi, erf and hypot, so compilers expand them to formulas
// that lose digits. This finds those formulas, as each compiler and its optimizer leave them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "passes/recognise/calls.h"
#include "passes/recognise/producer.h"

namespace spirv_fix_f64 {

// What was meant: `scale` * f(`argument_scale` * the product of the call's operands).
struct Expansion {
  enum class Shape {
    // f is the call's function.
    kCall,
    // Only a constant was rounded to float: f(x) is x, or 1 / x.
    kProduct,
    kQuotient,
    // f is the call's function of its two operands. The second may hold signed integers.
    kCallOfTwo,
  };

  CallSite call;
  Shape shape = Shape::kCall;
  double scale = 1;
  double argument_scale = 1;
};

// In the module's order.
std::vector<Expansion> FindExpansions(const Module& module, Producer producer);

}  // namespace spirv_fix_f64
