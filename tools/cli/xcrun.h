#pragma once

#include <string>

#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {

// Has Apple's compiler compile `source`, which fix() wrote with these options. Its messages go to
// standard error. Throws if it fails or is missing.
void CheckWithXcrun(const std::string& source, const MslOptions& options);

}  // namespace spirv_fix_f64
