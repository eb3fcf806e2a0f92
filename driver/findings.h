#pragma once

#include <vector>

#include "driver/words.h"
#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {

// The passes' sites, with their places in the source. Throws if SPIRV-Tools cannot load the module.
std::vector<Finding> ListFindings(Words module);

}  // namespace spirv_fix_f64
