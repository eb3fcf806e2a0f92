#pragma once

#include <string>

#include "ir/words.h"

namespace spirv_fix_f64 {

// Throws what is wrong with the module's grammar or ids. The passes, and those of SPIRV-Tools, take
// these for granted, so this runs even when validation is skipped. Returns what Parse() does.
std::string CheckStructure(Words module);

}  // namespace spirv_fix_f64
