// Where Metal lacks something, SPIRV-Cross often goes on, and writes a placeholder or GLSL. These
// throw instead, with the cause.
#pragma once

#include <spirv_msl.hpp>
#include <string>

namespace spirv_fix_f64 {

void CheckComplete(const std::string& source);

// Once `compiler` has written the source.
void CheckStage(const spirv_cross::CompilerMSL& compiler, const std::string& source);

// Before MSL 3.1 a buffer stands in for the image, and SPIRV-Cross indexes it by row and column
// alone.
void CheckImageAtomic(const spirv_cross::CompilerMSL& compiler, const spirv_cross::SPIRType& type);

// For each GLSL extension that SPIRV-Cross asked for while it wrote the source.
void CheckExtension(const std::string& extension);

}  // namespace spirv_fix_f64
