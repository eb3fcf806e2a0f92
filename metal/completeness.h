// Where Metal lacks something, SPIRV-Cross often goes on, and writes a placeholder or GLSL. These
// throw instead, with the cause.
#pragma once

#include <string>

namespace spirv_fix_f64 {

void CheckComplete(const std::string& source);

// For each GLSL extension that SPIRV-Cross asked for while it wrote the source.
void CheckExtension(const std::string& extension);

}  // namespace spirv_fix_f64
