#pragma once

#include <span>

#include "tests/support/glsl_functions.h"

namespace spirv_fix_f64::test {

// The rows that a shader calls by their C names, through OpenCL.std.
inline constexpr std::span<const CatalogueRow> kCFunctions =
    std::span(kCatalogue).subspan(kGlslFunctions.size());

}  // namespace spirv_fix_f64::test
