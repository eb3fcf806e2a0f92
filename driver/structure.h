#pragma once

#include <string>

#include "driver/words.h"

namespace spirv_fix_f64 {

// What is wrong with the module's grammar or ids, or nothing. SPIRV-Tools' loader and analyses
// take these for granted, so this runs before them even when validation is skipped.
std::string FindStructuralError(Words module);

}  // namespace spirv_fix_f64
