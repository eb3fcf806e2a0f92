// For tests and benchmarks that write a function of the catalogue as one instruction.
#pragma once

#include <span>

#include "numerics/catalogue.h"

namespace spirv_fix_f64::test {

// The rows that GLSL.std.450 has an instruction for, under the same name. They come first.
inline constexpr std::span<const CatalogueRow> kGlslFunctions =
    std::span(kCatalogue).first(IndexOf(MathFunction::kLog2) + 1);

}  // namespace spirv_fix_f64::test
