// Unless a buffer is `coherent`, Metal shows what is written to it only to the writer's
// threadgroup.
#pragma once

#include <string>

namespace spirv_fix_f64 {

// Adds that qualifier to every pointer into device memory. It needs MSL 3.2. Older releases of
// SPIRV-Cross never write it, and newer ones only where a variable has the decoration.
std::string MakeBuffersCoherent(const std::string& source);

}  // namespace spirv_fix_f64
