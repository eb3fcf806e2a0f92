#pragma once

#include <vector>

#include "ir/words.h"
#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {

// The calls that the passes see, with their places in the source.
std::vector<Finding> ListFindings(Words words);

}  // namespace spirv_fix_f64
