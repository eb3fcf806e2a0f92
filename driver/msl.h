// Cross-compiles a module to the Metal Shading Language.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {

// The module's doubles must be emulated already. Throws a std::exception that names the cause.
std::string CrossCompileToMsl(std::span<const uint32_t> emulated_module, const MslOptions& options);

}  // namespace spirv_fix_f64
