// The lines that the command prints about a module, without the module's name.
#pragma once

#include <string>

#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {

// "shader.comp:12:5: Exp on doubles is illegal (%31 in main)"
std::string DescribeFinding(const Finding& finding);

// "fixed 3 instructions (2 Exp, 1 Log)"
std::string DescribeFix(const FixResult& result);

}  // namespace spirv_fix_f64
